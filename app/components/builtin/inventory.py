"""The metadata of objects of every type, for the controllers that deal with them all.

Watching all types would be most of the cost of starting a cluster. So a type is followed only once
the server says that it is in use, or a controller asks for it. Under a server that does not say,
every type is followed.
"""

from collections.abc import Callable
from contextlib import closing
from functools import partial

from ....domain.catalog.discovery import Served
from ....domain.controllers.in_use import IN_USE_PATH
from ....domain.controllers.resource_types import EVENTS, ResourceTypes, resource_name
from ....domain.json_types import Object
from ....domain.kinds.apiextensions import DEFINITIONS
from ....ports.kube_api import Request, Response
from ...client.errors import ApiError
from ...client.resources import Resources
from ...runtime.cache import Cache, name_of
from ...runtime.effects import Call, Read, Steps, Wait
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime

# Told the resource, and the object before and after a change.
Handler = Callable[[str, Object | None, Object | None], object]

_DEFINING = (DEFINITIONS, "apiservices.apiregistration.k8s.io")
# Discovery may show a definition a moment later than a watch does.
_LAG = 0.05
_PAUSE = 0.1
_PATIENCE = 10.0
# When to look again at an object that no cache has shown, and whose end none might show.
UNSEEN = 60.0


class Inventory:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._api = runtime, runtime.api_for("informer")
        self.types = ResourceTypes()
        self.undiscovered: dict[str, ApiError] = {}
        self._wanted: dict[str, None] = {}
        self._wants_all = False
        self._caches: dict[str, Cache] = {}
        self._handlers: list[Handler] = []
        self._listeners: list[Callable[[], object]] = []
        self._begun = self._applied = 0  # discoveries, which may overtake each other
        self._loop = runtime.loop("discovery", self._rediscover)
        runtime.spawn("resources-in-use", self._hear())
        runtime.spawn("resources-in-code", self._await_installs())

    def on_change(self, handler: Handler) -> None:
        """To be called while setting up."""
        self._handlers.append(handler)

    def on_new_types(self, listener: Callable[[], object]) -> None:
        self._listeners.append(listener)

    def within(self, namespace: str) -> list[tuple[Served, Object]]:
        stored, caches = self.types.stored, self._caches.items()
        return [(stored[name], obj) for name, cache in caches for obj in cache.objects(namespace)]

    def get(self, resource: str, name: tuple[str, str]) -> Object | None:
        cache = self._caches.get(resource)
        return None if cache is None else cache.get(name)

    def has_seen(self, served: Served, obj: Object) -> bool:
        cached = self.get(resource_name(served), name_of(obj))
        return cached is not None and cached["metadata"].get("uid") == obj["metadata"].get("uid")

    def follow(self, served: Served) -> Steps[None]:
        """Afterwards the handlers hear of every change to this type, if it can be watched."""
        resource = resource_name(served)
        self._wanted[resource] = None
        self._start(resource)
        cache, deadline = self._caches.get(resource), self._runtime.uptime() + _PATIENCE
        while cache is not None and not (cache.synced or cache.error):
            if self._runtime.uptime() >= deadline:
                break
            yield Wait(cache.changed, deadline, owed=True)

    def discover(self) -> Steps[ResourceTypes]:
        """The types as they are now."""
        self._begun += 1
        number, resources = self._begun, Resources(self._api)
        found = ResourceTypes((yield Call(resources.discover)))
        if number > self._applied:
            self._applied, self.undiscovered = number, resources.unavailable
            if found.by_kind != self.types.by_kind:
                self._change_types(found)
        return self.types

    def _rediscover(self, _: Kube, __: str) -> Reconciling:
        yield from self.discover()
        return None

    def _change_types(self, types: ResourceTypes) -> None:
        self.types = types
        for resource in [each for each in self._caches if each not in types.stored]:
            self._runtime.drop(self._caches.pop(resource))
        for resource in types.stored:
            if resource in self._wanted or (self._wants_all and resource not in EVENTS):
                self._start(resource)
        for listener in self._listeners:
            listener()

    def _start(self, resource: str) -> None:
        served = self.types.stored.get(resource)
        if served and "watch" in served.verbs and resource not in self._caches:
            cache = self._caches[resource] = self._runtime.cache(served, metadata_only=True)
            cache.on_change(partial(self._changed, resource))

    def _changed(self, resource: str, old: Object | None, new: Object | None) -> None:
        if resource in _DEFINING:
            self._loop.add("types")
            self._loop.add("types", after=_LAG, owed=True)
        for handler in self._handlers:
            handler(resource, old, new)

    def _await_installs(self) -> Steps[None]:
        while True:
            yield Wait(self._runtime.types_changed)
            self._loop.add("types")

    def _hear(self) -> Steps[None]:
        yield from self._runtime.await_caches()
        self._loop.add("types")
        while True:
            response: Response = yield Call(partial(self._api.send, Request("GET", IN_USE_PATH)))
            if response.status == 404:
                self._wants_all = True
                self._change_types(self.types)
                return
            if stream := response.stream:
                with closing(stream):
                    while lines := (yield Read(stream)):
                        for resource in lines.decode().split():
                            self._note_use(resource)
            yield self._runtime.sleep(_PAUSE, owed=True)

    def _note_use(self, resource: str) -> None:
        if resource not in EVENTS:
            self._wanted[resource] = None
            self._start(resource)
            if resource not in self.types.stored:
                self._loop.add("types")
