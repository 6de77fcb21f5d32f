"""From the names that kubectl takes to the paths of resources, by discovery."""

from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import quote

from ...domain.json_types import Object
from ...domain.objects.paths import dig
from ...domain.objects.status import Status, failure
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
    verbs: tuple[str, ...]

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


def _in_aggregated(api_version: str, version: Object) -> Iterator[Served]:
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


def _versions_in(document: Object) -> Iterator[tuple[str, Object | None]]:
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


def _in_resource_list(document: Object) -> Iterator[Served]:
    entries = {entry["name"]: entry for entry in document.get("resources") or ()}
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
        self.unavailable: dict[str, ApiError] = {}  # by group version, at the last discovery

    def forget(self) -> None:
        self._all, self._found = [], {}

    def named(self, name: str, api_version: str | None) -> Served:
        """A plural, singular, kind or short name, which `.GROUP` or `.VERSION.GROUP` may follow."""
        if not isinstance(name, str):
            raise TypeError(f"a resource is a name such as 'pods', not {name!r}")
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
        return self._best((name, api_version), rank, missing, api_version)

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
        within = None if subresource not in (None, "status") else api_version
        return self._best((api_version, kind, subresource), rank, missing, within)

    def _best(
        self,
        key: tuple[str | None, ...],
        rank: Callable[[Served], int | None],
        missing: str,
        within: str | None,
    ) -> Served:
        """`within` is the one group version that can hold a match, if that is known."""
        if found := self._found.get(key):
            return found
        for known in self._ever_fresher(within):
            ranked = [(place, each) for each in known if (place := rank(each)) is not None]
            if ranked:
                found = self._found[key] = min(ranked, key=lambda pair: pair[0])[1]
                return found
        if not within and (down := self.unavailable.get("v1")):
            raise down
        if not within and self.unavailable:
            missing += f" (discovery failed for {', '.join(self.unavailable)})"
        raise ApiError(Status(404, "NotFound", missing).as_object())

    def _ever_fresher(self, within: str | None) -> Iterator[list[Served]]:
        yield self._all
        if within:
            yield self._read(within)
            return
        yield self.discover()
        # Last, since a server that is down may take long to say so.
        yield self.recover()

    def _get(self, path: str) -> Object:
        """A page that is not there lists nothing."""
        try:
            page = answer(self._api.send(Request("GET", path, headers={"Accept": _AGGREGATED})))
        except ApiError as error:
            if error.code != 404:
                raise
            return {}
        if not isinstance(page, dict):
            raise ApiError(
                failure(f"the answer at {path} is not that of a Kubernetes API").as_object()
            )
        return page

    def _read(self, api_version: str) -> list[Served]:
        return list(_in_resource_list(self._get(quote(prefix_of(api_version)))))

    def discover(self) -> list[Served]:
        """All that is served now. One broken group version does not hide the rest."""
        found: list[Served] = []
        unavailable = {}
        for root in ("/api", "/apis"):
            for api_version, entry in _versions_in(self._get(root)):
                try:
                    found += self._listed(api_version, entry)
                except ApiError as error:
                    unavailable[api_version] = error
        self._all, self.unavailable = found, unavailable
        return found

    def recover(self) -> list[Served]:
        """What the group versions that were unavailable serve, if they answer by themselves."""
        found: list[Served] = []
        unavailable = {}
        for api_version in self.unavailable:
            try:
                found += self._read(api_version)
            except ApiError as error:
                unavailable[api_version] = error
        self._all, self.unavailable = self._all + found, unavailable
        return found

    def _listed(self, api_version: str, entry: Object | None) -> list[Served]:
        if entry is None:
            return self._read(api_version)
        if entry.get("freshness") == "Stale" and not entry.get("resources"):
            raise ApiError(failure(f"the discovery of {api_version} is stale").as_object())
        return list(_in_aggregated(api_version, entry))
