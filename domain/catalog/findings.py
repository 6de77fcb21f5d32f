"""What a reading of a cluster found, and what it ought to have found."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from attrs import field, frozen
from returns.result import Failure, Result, Success

from ..json_types import Json, Object
from ..objects.paths import dig
from ..objects.status import Status, failure, unavailable
from .discovery import Served, in_aggregated, in_resource_list, versions_in
from .openapi import kinds_of

_MALFORMED = failure("the answer is no discovery document")
# An aggregated API may send any JSON, and one test of each member would hide the parsers' work.
_OF_ODD_JSON = (AttributeError, LookupError, TypeError)


class Document(NamedTuple):
    definitions: Object
    etag: str = ""


@frozen
class Findings:
    served: Mapping[str, Sequence[Served]] = field(factory=dict)  # by group version, in order
    documents: Mapping[str, Document] = field(factory=dict)  # of OpenAPI, by path
    failures: Mapping[str, str] = field(factory=dict)  # why, by group version or path

    @property
    def resources(self) -> list[Served]:
        return [served for group_version in self.served.values() for served in group_version]


def group_versions(root: Json) -> Result[dict[str, Object | None], Status]:
    """Those that `/api` or `/apis` lists, each with its aggregated entry if there is one."""
    try:
        found = dict(versions_in(root))
        is_known = bool(root.keys() & {"items", "versions", "groups", "kind"})
    except _OF_ODD_JSON:
        return Failure(_MALFORMED)
    return Success(found) if is_known and _are_text(found) else Failure(_MALFORMED)


def in_entry(api_version: str, entry: Object) -> Result[list[Served], Status]:
    if entry.get("freshness") == "Stale":
        return Failure(unavailable("its server does not answer the cluster"))
    return _checked(in_aggregated(api_version, entry))


def in_page(api_version: str, page: Json) -> Result[list[Served], Status]:
    if not isinstance(page, dict) or "resources" not in page:
        return Failure(_MALFORMED)
    return _checked(in_resource_list(page | {"groupVersion": api_version}))


def _checked(parsing: Iterator[Served]) -> Result[list[Served], Status]:
    try:
        found = list(parsing)
    except _OF_ODD_JSON:
        return Failure(_MALFORMED)
    is_sound = all(_are_text((served.plural, *served.verbs)) for served in found)
    return Success(found) if is_sound else Failure(_MALFORMED)


def _are_text(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)


def awaited_definitions(found: Findings, definitions: Iterable[Object]) -> dict[str, str]:
    """By name, the established CRDs of which discovery or OpenAPI does not know yet."""
    discovered = {(each.group, each.version, each.plural) for each in found.resources}
    described = {
        gvk
        for document in found.documents.values()
        for definition in document.definitions.values()
        for gvk in kinds_of(definition)
    }
    awaited = {}
    for definition in definitions:
        if _condition(definition, "Established").get("status") != "True":
            continue
        spec, names = definition["spec"], definition["status"]["acceptedNames"]
        for version in (each["name"] for each in spec["versions"] if each.get("served")):
            if (spec["group"], version, names["plural"]) not in discovered:
                awaited[definition["metadata"]["name"]] = f"{version} is not in discovery yet"
            elif (spec["group"], version, names["kind"]) not in described:
                awaited[definition["metadata"]["name"]] = f"{version} is not in OpenAPI yet"
    return awaited


def awaited_services(found: Findings, api_services: Iterable[Object]) -> dict[str, str]:
    """By group version, the aggregated APIs that gave no resources, and what their status says."""
    awaited = {}
    for api_service in api_services:
        spec = api_service["spec"]
        api_version = f"{spec.get('group', '')}/{spec['version']}".lstrip("/")
        if spec.get("service") and (
            api_version in found.failures or api_version not in found.served
        ):
            available = _condition(api_service, "Available")
            if available.get("status") == "False":
                awaited[api_version] = f"{available.get('reason')}: {available.get('message')}"
            else:
                awaited[api_version] = found.failures.get(api_version, "it is not in discovery yet")
    return awaited


def _condition(obj: Object, type_: str) -> Object:
    return next((c for c in dig(obj, "status", "conditions") or () if c["type"] == type_), {})
