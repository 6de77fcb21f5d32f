"""What discovery documents say, in the aggregated form and in the older one."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from ..json_types import Object
from ..objects.paths import dig
from ..routing.target import prefix_of

ROOTS = ("/api", "/apis")
AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json"


class Served(NamedTuple):
    api_version: str
    plural: str
    kind: str
    namespaced: bool
    names: tuple[str, ...]  # in lower case; the short ones last
    subresources: dict[str, str]  # the kind of each
    verbs: tuple[str, ...]

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def version(self) -> str:
        return self.api_version.rpartition("/")[2]

    def path(
        self, namespace: str | None, name: str | None = None, subresource: str | None = None
    ) -> str:
        if not isinstance(namespace, str | None):
            raise TypeError(f"a namespace is given by its name, not {namespace!r}")
        scope = namespace if self.namespaced else None
        return path_of(self.api_version, self.plural, scope, name, subresource)


def path_of(api_version: str, plural: str, namespace: str | None, *below: str | None) -> str:
    scope = ("namespaces", namespace) if namespace else ()
    parts = [quote(part, safe="") for part in (*scope, plural, *below) if part]
    return "/".join([prefix_of(api_version), *parts])


def _served(api_version: str, entry: Object, subresources: dict[str, str]) -> Served:
    kind = entry["kind"]
    names = (
        entry["name"],
        entry.get("singularName") or "",
        kind.lower(),
        *(entry.get("shortNames") or ()),
    )
    verbs = tuple(entry.get("verbs") or ())
    return Served(api_version, entry["name"], kind, entry["namespaced"], names, subresources, verbs)


def in_aggregated(api_version: str, version: Object) -> Iterator[Served]:
    for each in version.get("resources") or ():
        # An entry that only holds subresources has no kind.
        if kind := dig(each, "responseKind", "kind"):
            entry = each | {
                "name": each["resource"],
                "singularName": each.get("singularResource"),
                "kind": kind,
                "namespaced": each.get("scope") == "Namespaced",
            }
            below = each.get("subresources") or ()
            kinds = {sub["subresource"]: dig(sub, "responseKind", "kind") or "" for sub in below}
            yield _served(api_version, entry, kinds)


def versions_in(document: Object) -> Iterator[tuple[str, Object | None]]:
    """Each group version, with its aggregated entry if there is one."""
    for group in document.get("items") or ():
        for version in group.get("versions") or ():
            yield (
                f"{dig(group, 'metadata', 'name') or ''}/{version['version']}".lstrip("/"),
                version,
            )
    yield from ((version, None) for version in document.get("versions") or ())
    for group in document.get("groups") or ():
        yield from ((version["groupVersion"], None) for version in group.get("versions") or ())


def in_resource_list(document: Object) -> Iterator[Served]:
    entries = {entry["name"]: entry for entry in document.get("resources") or ()}
    for name, entry in entries.items():
        if "/" not in name:
            below = {
                k.partition("/")[2]: v["kind"]
                for k, v in entries.items()
                if k.startswith(f"{name}/")
            }
            yield _served(document["groupVersion"], entry, below)
