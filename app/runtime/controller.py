"""A user's own controller."""

import inspect
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from functools import partial
from typing import Any, TypeAlias

from returns.result import Failure

from ...domain.codec.json import copy_json
from ...domain.controllers.retries import is_passing
from ...domain.json_types import Object
from ...domain.objects.labels import LabelSelector, parse_label_selector
from ...ports.kube_api import KubeApi, Request
from ..client.errors import ApiError
from ..client.resources import Resources
from ..client.verbs import Selector, selector_text
from ..log import logger
from . import kube
from .cache import Cache, Name, name_of
from .effects import Call
from .election import Election
from .loop import Reconciling
from .own_writes import OwnWrites
from .running import start
from .runtime import Runtime

Names: TypeAlias = Callable[[Object], Iterable[tuple[str, str]] | None]
Reconciler: TypeAlias = Callable[["Kube", str, str], Generator[Any, Any, Any] | float | None]

RESYNC = 10 * 3600


def _owner_uids(obj: Object) -> list[str]:
    return [owner["uid"] for owner in obj["metadata"].get("ownerReferences") or ()]


def _parsed(labels: Selector) -> LabelSelector:
    selector = parse_label_selector(selector_text(labels) or "")
    if isinstance(selector, Failure):
        raise ValueError(f"labels: {selector.failure()}")
    return selector.unwrap()


class Kube(kube.Kube):
    """What a reconciler is handed. Yield a verb's result to carry it out; read caches at once."""

    def __init__(
        self, runtime: Runtime, name: str, writes: OwnWrites, caches: Mapping[str, Cache]
    ) -> None:
        super().__init__(runtime, name, writes)
        self._caches = caches
        self._unyielded: dict[Call, None] = {}

    def _ask(self, function: Callable[[], object]) -> Call:
        call = Call(function)
        self._unyielded[call] = None
        return call

    def _cache_of(self, resource: str) -> Cache:
        for given, cache in self._caches.items():
            if resource == given or (cache.served and resource.lower() in cache.served.names):
                return cache
        raise ValueError(
            f"{resource!r} is not among what this controller watches "
            f"({', '.join(self._caches)}); watch it, or use `yield kube.get(…)`"
        )

    def cached(self, resource: str, name: str, *, namespace: str | None = None) -> Object | None:
        """A copy of a watched object as last seen, or None."""
        cache = self._cache_of(resource)
        scope = (namespace or "default") if cache.served and cache.served.namespaced else ""
        return copy_json(cache.get((scope, name)))

    def cached_list(
        self,
        resource: str,
        *,
        namespace: str | None = None,
        labels: Selector = None,
        owner: Object | None = None,
    ) -> list[Object]:
        """Copies of watched objects as last seen, by namespace and name."""
        cache, selector = self._cache_of(resource), _parsed(labels)
        scope = (namespace or None) if cache.served and cache.served.namespaced else None
        with self._runtime.turn():
            uid = owner and owner["metadata"]["uid"]
            found = cache.index(_owner_uids).get(uid) if uid else cache.objects(scope)
        wanted = [
            obj
            for obj in found
            if scope in (None, obj["metadata"].get("namespace"))
            and selector.matches(obj["metadata"].get("labels") or {})
        ]
        return copy_json(sorted(wanted, key=name_of))


def _resumed(steps: Generator[Any, Any, Any], answer: object) -> tuple[bool, object]:
    """Whether it has ended, and what it returned or yielded."""
    try:
        return False, steps.throw(answer) if isinstance(answer, Exception) else steps.send(answer)
    except StopIteration as end:
        return True, end.value


def _round(reconcile: Reconciler, kube: Kube, name: Name) -> Reconciling:
    """The user's code runs in calls, so that it holds up no watch and no renewal of the lease."""
    kube._unyielded.clear()
    outcome = yield Call(partial(reconcile, kube, *name))
    if isinstance(outcome, Generator):
        with closing(outcome) as steps:
            ended, outcome = yield Call(partial(_resumed, steps, None))
            while not ended:
                call = kube.send(outcome) if isinstance(outcome, Request) else outcome
                if not isinstance(call, Call):
                    raise TypeError(f"a reconciler yields a call such as kube.get(…), not {call!r}")
                kube._unyielded.pop(call, None)
                try:
                    answer = yield call
                except Exception as error:
                    answer = error
                ended, outcome = yield Call(partial(_resumed, steps, answer))
    if kube._unyielded:
        raise TypeError("a verb of `kube` does nothing without `yield`: write `yield kube.…`")
    if outcome is not None and (type(outcome) not in (int, float) or not outcome >= 0):
        raise TypeError(f"a reconciler returns seconds until its next round, not {outcome!r}")
    return outcome


def _controllers_in(main: Cache, obj: Object) -> Iterable[Name]:
    for owner in obj["metadata"].get("ownerReferences") or ():
        if (served := main.served) and owner.get("controller") and owner["kind"] == served.kind:
            namespace = obj["metadata"].get("namespace", "") if served.namespaced else ""
            yield Name(namespace, owner["name"])


def _mapped(names: Names, obj: Object) -> list[Name]:
    found = list(names(copy_json(obj)) or ())
    if not all(isinstance(each, tuple | list) and len(each) == 2 for each in found):
        raise TypeError(f"a function in watches gives (namespace, name) pairs, not {found!r}")
    return [Name(namespace or "", name) for namespace, name in found]


class Controller:
    """Calls `reconcile(kube, namespace, name)` whenever an object of `resource` may need work.

    That is when it changes, or an object of `owns` that it controls, or one for which a function
    in `watches` gives its namespace and name. A resource with None there is only cached.
    """

    def __init__(
        self,
        resource: str,
        reconcile: Reconciler,
        *,
        owns: str | Iterable[str] = (),
        watches: Mapping[str, Names | None] | None = None,
        namespace: str | None = None,
        labels: Selector = None,
        name: str | None = None,
        workers: int = 1,
        resync: float | None = RESYNC,
        lease: str | None = None,
    ) -> None:
        is_async = inspect.iscoroutinefunction(reconcile) or inspect.isasyncgenfunction(reconcile)
        if not callable(reconcile) or is_async:
            raise TypeError(f"a Controller needs a function that is not async, not {reconcile!r}")
        self._owns = (owns,) if isinstance(owns, str) else tuple(owns)
        if not isinstance(watches, Mapping | None):
            raise TypeError(f"watches is a dict of resource to function or None, not {watches!r}")
        self._watches = dict(watches or {})
        for each in (resource, *self._owns, *self._watches):
            if not each or not isinstance(each, str):
                raise TypeError(f"a resource is a name such as 'pods', not {each!r}")
        for names in self._watches.values():
            if names is not None and not callable(names):
                raise TypeError(f"watches gives each resource a function or None, not {names!r}")
        if not isinstance(workers, int) or workers < 1:
            raise ValueError(f"workers is a number from 1, not {workers!r}")
        if resync is not None and not (isinstance(resync, int | float) and resync > 0):
            raise ValueError(f"resync is a number of seconds above 0, or None, not {resync!r}")
        _parsed(labels)
        self._resource, self._reconcile, self._namespace = resource, reconcile, namespace
        self._labels, self._workers, self._resync = selector_text(labels), workers, resync
        self._name = name or f"{resource.partition('.')[0].lower()}-controller"
        self._election = None if lease is None else Election.of(lease)

    def _install(self, api: KubeApi, plane: object) -> Callable[[], object]:
        resources = Resources(api)
        try:
            for each in (self._resource, *self._owns, *self._watches):
                resources.named(each, None)
        except ApiError as error:
            if not is_passing(error.code):
                raise
        return start(api, self._name, self._set_up, election=self._election).stop

    def _logged_round(self, reconcile: Reconciler, kube: Kube, name: Name) -> Reconciling:
        try:
            return (yield from _round(reconcile, kube, name))
        except ApiError as error:
            # The loop keeps quiet about a 404, but no late cache explains one that names no object.
            if error.code == 404 and not error.status.get("details"):
                logger().warning("%s: %s: %s", self._name, name, error)
            raise

    def _set_up(self, runtime: Runtime) -> None:
        others = (*self._owns, *self._watches)
        caches = {each: runtime.cache(each, namespace=self._namespace) for each in others}
        main = runtime.cache(self._resource, namespace=self._namespace, labels=self._labels)
        loop = runtime.loop(
            self._name,
            partial(self._logged_round, self._reconcile),
            workers=self._workers,
            resync=self._resync,
            make_kube=partial(Kube, caches=caches | {self._resource: main}),
        )
        loop.watch(main)
        for each in self._owns:
            loop.watch(caches[each], partial(_controllers_in, main))
        for each, names in self._watches.items():
            if names:
                loop.watch(caches[each], partial(_mapped, names))
