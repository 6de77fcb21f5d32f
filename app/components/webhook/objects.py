"""An `ObjectReader` on watch caches: one for each kind, started when a policy first needs it."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager

from ....domain.json_types import Object
from ....domain.policy.lookups import first_match
from ....domain.policy.needs import Lookup, Unavailable
from ....ports.kube_api import KubeApi
from ...client.errors import ApiError
from ...client.resources import Resources, Served
from ...runtime.cache import Cache
from ...runtime.effects import Steps, Wait
from ...runtime.runtime import Runtime
from ..policy.objects import ClusterObjects


class CachedObjects:
    """While a cache is not filled, or its watch fails, `api` is asked in its place.

    `on_failure` is given the resource type of each cache that fails to start.
    """

    def __init__(
        self,
        runtime: Runtime,
        turn: Callable[[], AbstractContextManager[object]],
        api: KubeApi,
        on_failure: Callable[[str], object],
    ) -> None:
        self._runtime, self._turn = runtime, turn
        self._on_failure = on_failure
        self._resources = Resources(api)
        self._direct = ClusterObjects(api, self._resources.of_kind)
        self._caches: dict[tuple[str, str], Cache] = {}

    def is_namespaced(self, api_version: str, kind: str, /) -> bool:
        return self._served(api_version, kind).namespaced

    def find(self, lookup: Lookup, /) -> Object | None:
        served = self._served(lookup.api_version, lookup.kind)
        if "watch" not in served.verbs:
            return self._direct.find(lookup)
        with self._turn():
            cache = self.cache(served)
            if not cache.synced or cache.error:
                candidates = None
            elif lookup.name:
                return cache.get((lookup.namespace, lookup.name))
            else:
                candidates = _candidates(cache, lookup)
        return self._direct.find(lookup) if candidates is None else first_match(lookup, candidates)

    def cache(self, served: Served) -> Cache:
        """Needs the runtime's turn."""
        key = served.api_version, served.kind
        if key not in self._caches:
            cache = self._caches[key] = self._runtime.cache(served, api_version=served.api_version)
            self._runtime.spawn(f"start-{served.plural}", self._count_failures(cache, served))
        return self._caches[key]

    def _served(self, api_version: str, kind: str) -> Served:
        cache = self._caches.get((api_version, kind))
        if cache is not None and (error := cache.error) and error.code == 404:
            self._resources.forget()  # Its definition has been deleted.
        try:
            return self._resources.of_kind(api_version, kind)
        except ApiError as refusal:
            self._on_failure(_resource_type(api_version, kind))
            raise Unavailable(str(refusal)) from None

    def _count_failures(self, cache: Cache, served: Served) -> Steps[None]:
        while not cache.synced:
            yield Wait(cache.changed)
            if cache.error:
                self._on_failure(_resource_type(served.api_version, served.kind))


def _candidates(cache: Cache, lookup: Lookup) -> list[Object]:
    """A selector that demands one value of a label need not look at every object."""
    for key, operator, values in lookup.selector.requirements:
        if operator in ("=", "==", "in") and len(values) == 1:
            return cache.index(_labels).get((lookup.namespace, key, *values))
    return cache.objects(lookup.namespace or None)


def _labels(obj: Object) -> Iterable[tuple[str, ...]]:
    """Each label within the object's namespace, and within all of them."""
    metadata = obj["metadata"]
    places = dict.fromkeys(("", metadata.get("namespace", "")))
    return [(place, *label) for label in (metadata.get("labels") or {}).items() for place in places]


def _resource_type(api_version: str, kind: str) -> str:
    return f"{api_version if '/' in api_version else '/' + api_version}/{kind}"
