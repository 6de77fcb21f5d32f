"""From the names that kubectl takes to the paths of resources, by discovery."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

from ...domain.json_types import Json, Object
from ...domain.objects.status import Status
from ...domain.routing.target import prefix_of
from ...ports.kube_api import KubeApi, Request
from .errors import ApiError, answer

_AGGREGATED = (
    "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json"
)


class Served(NamedTuple):
    api_version: str
    plural: str
    kind: str
    namespaced: bool
    names: tuple[str, ...]  # in lower case; the short ones last
    subresources: dict[str, str]  # the kind of each

    def path(
        self, namespace: str | None, name: str | None = None, subresource: str | None = None
    ) -> str:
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
        *entry.get("shortNames", ()),
    )
    return Served(api_version, entry["name"], kind, entry["namespaced"], names, subresources)


def _in_aggregated(document: Object) -> Iterator[Served]:
    for group in document["items"]:
        for version in group.get("versions", ()):
            api_version = f"{group['metadata'].get('name', '')}/{version['version']}".lstrip("/")
            for each in version.get("resources", ()):
                entry = each | {
                    "name": each["resource"],
                    "singularName": each["singularResource"],
                    "kind": each["responseKind"]["kind"],
                    "namespaced": each["scope"] == "Namespaced",
                }
                below = each.get("subresources", ())
                kinds = {sub["subresource"]: sub["responseKind"]["kind"] for sub in below}
                yield _served(api_version, entry, kinds)


def _in_resource_list(document: Object) -> Iterator[Served]:
    entries = {entry["name"]: entry for entry in document["resources"]}
    for name, entry in entries.items():
        if "/" not in name:
            below = {
                k.partition("/")[2]: v["kind"]
                for k, v in entries.items()
                if k.startswith(f"{name}/")
            }
            yield _served(document["groupVersion"], entry, below)


class Resources:
    """Discovery is read once, and again whenever it does not know a name."""

    def __init__(self, api: KubeApi) -> None:
        self._api = api
        self._all: list[Served] = []
        self._found: dict[tuple[str | None, ...], Served] = {}

    def forget(self) -> None:
        self._all, self._found = [], {}

    def named(self, name: str, api_version: str | None) -> Served:
        """A plural, singular, kind or short name, which `.GROUP` or `.VERSION.GROUP` may follow."""
        bare, _, qualifier = name.lower().partition(".")

        def rank(served: Served) -> int | None:
            if bare not in served.names or api_version not in (None, served.api_version):
                return None
            group, _, version = served.api_version.rpartition("/")
            if qualifier in ("", group, f"{version}.{group}", version if not group else None):
                return int(bare not in served.names[:3])
            return 2 if group.startswith(f"{qualifier}.") else None

        within = f" in {api_version}" if api_version else ""
        missing = f'the server doesn\'t have a resource type "{name}"{within}'
        return self._best((name, api_version), rank, missing)

    def of_kind(self, api_version: str, kind: str, subresource: str | None = None) -> Served:
        """The resource that takes objects of a kind, itself or through a subresource."""

        def rank(served: Served) -> int | None:
            own = (served.api_version, served.kind) == (api_version, kind)
            if (
                subresource
                and subresource != "scale"
                and served.subresources.get(subresource) == kind
            ):
                return 0 if own else 1
            return 2 if own else None

        missing = f'no matches for kind "{kind}" in version "{api_version}"'
        return self._best((api_version, kind, subresource), rank, missing)

    def _best(
        self, key: tuple[str | None, ...], rank: Callable[[Served], int | None], missing: str
    ) -> Served:
        if found := self._found.get(key):
            return found
        for stale in (True, False):
            known = self._all if stale else list(self._discover())
            ranked = [(place, each) for each in known if (place := rank(each)) is not None]
            self._all = known
            if ranked:
                found = self._found[key] = min(ranked, key=lambda pair: pair[0])[1]
                return found
        raise ApiError(Status(404, "NotFound", missing).as_object())

    def _get(self, path: str) -> Json:
        return answer(self._api.send(Request("GET", path, headers={"Accept": _AGGREGATED})))

    def _discover(self) -> Iterator[Served]:
        for root in ("/api", "/apis"):
            document = self._get(root)
            if "items" in document:
                yield from _in_aggregated(document)
                continue
            grouped = (v["groupVersion"] for g in document.get("groups", ()) for v in g["versions"])
            for api_version in (*document.get("versions", ()), *grouped):
                with suppress(ApiError):  # one broken aggregated API must not hide the rest
                    yield from _in_resource_list(self._get(prefix_of(api_version)))
