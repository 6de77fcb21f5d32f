"""Empties a namespace that is being deleted, and then lets it go."""

from ....domain.catalog.discovery import Served
from ....domain.controllers.namespaces import Sweep, awaits_emptying, finalized, with_conditions
from ....domain.controllers.owners import is_deleting
from ....domain.controllers.resource_types import EVENTS, resource_name
from ....domain.json_types import Object
from ....domain.objects.times import format_time
from ...client.errors import ApiError
from ...runtime.cache import name_of
from ...runtime.effects import Steps
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime
from . import lookups
from .inventory import UNSEEN, Inventory

_REMEMBERED = 1024


class _Sweeper:
    def __init__(self, runtime: Runtime) -> None:
        self._inventory = runtime.shared(Inventory)
        self._namespaces, self._pods = runtime.cache("namespaces"), runtime.cache("pods")
        self._loop = runtime.loop("namespace-controller", self._reconcile)
        self._emptied: dict[str, None] = {}
        self._namespaces.on_change(self._namespace_changed)
        self._inventory.on_change(self._content_changed)

    def _namespace_changed(self, old: Object | None, new: Object | None) -> None:
        if new and awaits_emptying(new) and not (old and awaits_emptying(old)):
            self._loop.add(name_of(new).name)
        elif new and not old:
            self._emptied.pop(name_of(new).name, None)

    def _content_changed(self, _: str, old: Object | None, new: Object | None) -> None:
        name = name_of(new or old or {}).namespace
        namespace = self._namespaces.get(("", name))
        if (namespace and awaits_emptying(namespace)) or (not old and name in self._emptied):
            self._loop.add(name)

    def _reconcile(self, kube: Kube, name: str) -> Reconciling:
        seen = self._inventory.within(name) if name in self._emptied else []
        # The cache may still show a namespace whose name another has taken.
        namespace = yield from lookups.current(kube, "namespaces", ("", name))
        if namespace and awaits_emptying(namespace):
            return (yield from self._empty(kube, namespace))
        if namespace is None or is_deleting(namespace):
            # A create that was admitted before the deletion may be stored after the last look.
            for served, obj in seen:
                yield from lookups.delete_as_seen(kube, served, obj)
        return None

    def _empty(self, kube: Kube, namespace: Object) -> Reconciling:
        """Pods go first, so that none runs without its network policies and the like.

        As in Kubernetes 1.34, the conditions do not count the pods that are being waited for.
        """
        name = name_of(namespace).name
        cached = self._pods.objects(name)
        if cached and all(map(is_deleting, cached)):
            yield from _report(kube, namespace, Sweep())
            return None
        types = (yield from self._inventory.discover()).within(name)
        undiscovered, errors = self._inventory.undiscovered, list[ApiError]()
        first = [each for each in types if resource_name(each) == "pods"]
        pods = yield from self._delete(kube, first, name, errors)
        then = [] if pods or errors else [each for each in types if each not in first]
        others = yield from self._delete(kube, then, name, errors)
        unread = {group: _message(error) for group, error in undiscovered.items()}
        sweep = Sweep(others, list(map(_message, errors)), unread)
        namespace = yield from _report(kube, namespace, sweep)
        if failures := [*errors, *undiscovered.values()]:
            raise failures[0]
        remaining = [(served, obj) for served, held in (*pods, *others) for obj in held]
        if not remaining:
            self._remember(name)
            yield kube.update(finalized(namespace), subresource="finalize")
        return None if all(self._inventory.has_seen(*each) for each in remaining) else UNSEEN

    def _delete(
        self, kube: Kube, types: list[Served], namespace: str, errors: list[ApiError]
    ) -> Steps[list[tuple[Served, list[Object]]]]:
        """Gives what remains. A type that fails adds to `errors`, and holds up no other."""
        remaining = []
        for served in types:
            try:
                objects = yield from lookups.metadata_in(kube, served, namespace)
                if objects and resource_name(served) not in EVENTS:
                    yield from self._inventory.follow(served)
                if not all(map(is_deleting, objects)):
                    yield from lookups.delete_all(kube, served, namespace, objects)
                    objects = yield from lookups.metadata_in(kube, served, namespace)
                if objects:
                    remaining.append((served, objects))
            except ApiError as error:
                if error.code not in (404, 405):
                    errors.append(error)
        return remaining

    def _remember(self, namespace: str) -> None:
        self._emptied[namespace] = None
        if len(self._emptied) > _REMEMBERED:
            del self._emptied[next(iter(self._emptied))]


def _message(error: ApiError) -> str:
    return str(error.status.get("message", ""))


def _report(kube: Kube, namespace: Object, sweep: Sweep) -> Steps[Object]:
    reported = with_conditions(namespace, sweep, format_time(kube.now()))
    if reported != namespace:
        reported = yield kube.update(reported, subresource="status")
    return reported


def set_up(runtime: Runtime) -> None:
    _Sweeper(runtime)
