"""Carries out the plans of the nodes' controllers."""

from collections.abc import Callable, Iterable, Sequence

from ....domain.controllers.nodes.moves import Move
from ....domain.controllers.writes import Note
from ....domain.json_types import Object
from ...client.errors import ApiError
from ...runtime.cache import Cache, Name, name_of
from ...runtime.effects import Call, Steps
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling


def node_of(pod: Object) -> tuple[str, ...]:
    """For an index of pods."""
    name = pod["spec"].get("nodeName")
    return (name,) if name else ()


def in_cluster(cache: Cache) -> Callable[[str], Object | None]:
    """Finds objects that have no namespace."""
    return lambda name: cache.get(("", name))


def fetch(kube: Kube, kind: str, name: Name) -> Steps[Object | None]:
    """Ask the server itself, before something is given up for lack of an object."""
    try:
        return (yield kube.get(kind, name.name, namespace=name.namespace or None))
    except ApiError as error:
        if error.code != 404:
            raise
    return None


def tell(kube: Kube, about: Object, notes: Iterable[Note]) -> Steps[None]:
    for note in notes:
        yield kube.event(about, note.reason, note.message, warning=note.type == "Warning")


def write(kube: Kube, move: Move) -> Call:
    obj = move.obj
    if move.verb == "create":
        return kube.create(obj)
    if move.verb in ("update", "status"):
        return kube.update(obj, subresource="status" if move.verb == "status" else None)
    namespace, name = name_of(obj)
    return kube.delete(
        obj["kind"],
        name,
        namespace=namespace or None,
        uid=obj["metadata"]["uid"],
        grace_period=0 if move.verb == "remove" else None,
    )


class Mover:
    """Makes one controller's moves on the objects of a cache, and never repeats a complaint."""

    def __init__(self, cache: Cache) -> None:
        self._told: dict[str, Sequence[Note]] = {}
        cache.on_change(self._forget)

    def _forget(self, old: Object | None, new: Object | None) -> None:
        if old and not new:
            self._told.pop(old["metadata"]["uid"], None)

    def make(self, kube: Kube, about: Object, move: Move) -> Reconciling:
        uid = about["metadata"]["uid"]
        told = self._told.pop(uid, ())
        if move.complaints:
            self._told[uid] = move.complaints
        yield from tell(kube, about, [each for each in move.complaints if each not in told])
        if move.verb:
            yield write(kube, move)
            yield from tell(kube, about, move.notes)
        return None if move.wake_at is None else move.wake_at - kube.now()
