"""How OpenAPI names discovery's own pages, and the types that they answer with."""

import re
from typing import NamedTuple

from ..catalog.catalog import Catalog

_META = "io.k8s.apimachinery.pkg.apis.meta.v1"


class Page(NamedTuple):
    operation: str
    answer: str  # a name in the digest `pages`


def in_operation_id(group: str, version: str = "") -> str:
    words = re.split(r"[.-]", group.removesuffix(".k8s.io") or "core")
    return "".join(word.capitalize() for word in (*words, version))


def pages_of(catalog: Catalog) -> dict[str, Page]:
    """By path, those that have a document of their own. Custom groups have none."""
    groups = (each.rpartition("/")[0] for each in catalog.built_ins.api_versions)
    return {
        "/version": Page("getCodeVersion", "io.k8s.apimachinery.pkg.version.Info"),
        "/api": Page("getCoreAPIVersions", f"{_META}.APIVersions"),
        "/apis": Page("getAPIVersions", f"{_META}.APIGroupList"),
    } | {
        f"/apis/{group}": Page(f"get{in_operation_id(group)}APIGroup", f"{_META}.APIGroup")
        for group in groups
        if group
    }


def resources_page(api_version: str) -> Page:
    group, _, version = api_version.rpartition("/")
    return Page(f"get{in_operation_id(group, version)}APIResources", f"{_META}.APIResourceList")
