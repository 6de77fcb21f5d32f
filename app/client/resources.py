"""From the names that kubectl takes to the paths of resources, by discovery."""

from collections.abc import Callable, Iterator
from urllib.parse import quote

from ...domain.catalog.discovery import (
    AGGREGATED,
    ROOTS,
    in_aggregated,
    in_resource_list,
    versions_in,
)
from ...domain.catalog.discovery import Served as Served
from ...domain.catalog.discovery import path_of as path_of
from ...domain.json_types import Object
from ...domain.objects.status import Status, failure
from ...domain.routing.target import prefix_of
from ...ports.kube_api import KubeApi, Request
from .errors import ApiError, answer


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
            page = answer(self._api.send(Request("GET", path, headers={"Accept": AGGREGATED})))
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
        return list(in_resource_list(self._get(quote(prefix_of(api_version)))))

    def discover(self) -> list[Served]:
        """All that is served now. One broken group version does not hide the rest."""
        found: list[Served] = []
        unavailable = {}
        for root in ROOTS:
            for api_version, entry in versions_in(self._get(root)):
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
        return list(in_aggregated(api_version, entry))
