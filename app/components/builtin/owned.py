"""Finding, adopting and releasing what a controller owns, and carrying out its plans."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from ....domain.controllers import owners
from ....domain.controllers.writes import Plan, Setback, Write
from ....domain.json_types import Object
from ....domain.objects.paths import dig
from ...client.errors import ApiError
from ...runtime.cache import Cache, Name, name_of
from ...runtime.effects import Call, Steps
from ...runtime.kube import Kube
from ...runtime.loop import Loop, Retry
from .rounds import tell, unless_gone, wake_at

_Key: TypeAlias = tuple[str, ...]
_Test: TypeAlias = Callable[[Object], bool]


def _claimants(obj: Object) -> list[_Key]:
    """An object is filed under its controller, or if it has none under each of its labels."""
    namespace = obj["metadata"]["namespace"]
    if controller := owners.controller_of(obj):
        return [(namespace, controller["uid"])]
    return [(namespace,), *((namespace, *label) for label in owners.labels_of(obj).items())]


def _sought(owner: Object) -> list[_Key]:
    """One key of `_claimants` that all the orphans that the owner selects have."""
    selector = owner["spec"].get("selector") or {}
    plain = selector if owner["kind"] == "ReplicationController" else selector.get("matchLabels")
    return [(owner["metadata"]["namespace"], *min((plain or {}).items(), default=()))]


def _resource(obj: Object) -> str:
    return f"{obj['kind']}.{obj['apiVersion'].rpartition('/')[0]}".rstrip(".")


def _is_alike(old: Object | None, new: Object) -> bool:
    return old is not None and _claimants(old) == _claimants(new)


def finder(cache: Cache, owner: Object) -> Callable[[str], Object | None]:
    """Looks a name up in the owner's namespace."""
    namespace = owner["metadata"]["namespace"]
    return lambda name: cache.get((namespace, name))


class Owned:
    """The objects of a cache, as their owners see them."""

    def __init__(self, cache: Cache) -> None:
        self._cache, self._index = cache, cache.index(_claimants)

    def wake(self, loop: Loop[Name], owner_cache: Cache, kind: str) -> None:
        """Queue an owner when its objects change, and when an orphan turns up that it selects."""
        seeking = owner_cache.index(_sought)

        def suitors(orphan: Object) -> Iterator[Object]:
            for key in _claimants(orphan):
                for owner in seeking.get(key):
                    if owners.selector_of(owner).matches(owners.labels_of(orphan)):
                        yield owner

        def changed(old: Object | None, new: Object | None) -> None:
            for obj in filter(None, (old, new)):
                if (controller := owners.controller_of(obj)) and controller["kind"] == kind:
                    loop.add(Name(obj["metadata"]["namespace"], controller["name"]))
            if new and not owners.controller_of(new) and not _is_alike(old, new):
                for owner in suitors(new):
                    loop.add(name_of(owner))

        self._cache.on_change(changed)

    def of(self, owner: Object) -> list[Object]:
        """Those that name the owner as their controller."""
        return self._index.get((owner["metadata"]["namespace"], owner["metadata"]["uid"]))

    def beside(self, obj: Object) -> list[Object]:
        """Those that have the same controller as `obj`, if it has one."""
        return self._index.get(_claimants(obj)[0]) if owners.controller_of(obj) else []

    def claim(
        self,
        kube: Kube,
        owner: Object,
        *,
        among: _Test | None = None,
        fits: _Test | None = None,
        finalizers: Sequence[str] = (),
    ) -> Steps[list[Object]]:
        """Adopt and release as `owners.claim` says, and give what the owner has then.

        Only objects that pass `among` are looked at. `finalizers` come and go with the ownership.
        """
        candidates = filter(among, self.of(owner) + self._index.get(_sought(owner)[0]))
        kept, orphans, strangers = owners.claim(owner, candidates, fits)
        for obj in strangers:
            yield from _patch(kube, obj, owners.release(owner, obj, finalizers))
        if orphans:
            yield from _require_alive(kube, owner)
        for obj in orphans:
            if adopted := (yield from _patch(kube, obj, owners.adoption(owner, obj, finalizers))):
                kept.append(adopted)
        return kept


def _require_alive(kube: Kube, owner: Object) -> Steps[None]:
    """The orphans may be the owner's own, set free by a deletion that its cache does not show."""
    namespace, name = name_of(owner)
    fresh = yield kube.get(_resource(owner), name, namespace=namespace)
    if fresh["metadata"]["uid"] != owner["metadata"]["uid"] or owners.is_deleting(fresh):
        raise Retry(f"{owner['kind']} {name} has been deleted, and adopts nothing")


def _patch(kube: Kube, obj: Object, patch: Object) -> Steps[Object | None]:
    namespace, name = name_of(obj)
    call = kube.patch(_resource(obj), name, patch, namespace=namespace, type="strategic")
    return unless_gone(call)


def _call(kube: Kube, write: Write) -> Call:
    obj = write.obj
    if write.verb == "create":
        return kube.create(obj)
    if write.verb == "delete":
        namespace, name = name_of(obj)
        return kube.delete(_resource(obj), name, namespace=namespace, uid=obj["metadata"]["uid"])
    return kube.update(obj, subresource="status" if write.verb == "status" else None)


def _is_namespace_ending(error: ApiError) -> bool:
    causes = dig(error.status, "details", "causes") or ()
    return any(cause.get("reason") == "NamespaceTerminating" for cause in causes)


def perform(
    kube: Kube,
    owner: Object,
    writes: Iterable[Write],
    report: Callable[[Setback], list[Write]] = lambda _: [],
) -> Steps[None]:
    """Write in order and record the Events. A refusal is raised after its `report` is written."""
    for write in writes:
        try:
            written = yield _call(kube, write)
        except ApiError as error:
            if write.verb == "delete" and error.code == 404:
                continue
            if _is_namespace_ending(error):
                return
            message = error.status.get("message", "")
            if error.code != 409:  # which says only that a cache is behind
                if write.failed:
                    yield from tell(kube, owner, [write.failed.filled(error=message)])
                yield from perform(kube, owner, report(Setback(write, message)))
            raise
        name = dig(written, "metadata", "name") or ""
        yield from tell(kube, owner, [note.filled(name=name) for note in write.done])


def carry_out(
    loop: Loop[Name],
    kube: Kube,
    owner: Object,
    plan: Plan,
    report: Callable[[Setback | None], list[Write]],
) -> Steps[None]:
    """Perform a plan, then write the status that `report` gives."""
    wake_at(loop, kube, name_of(owner), plan.wake_at)
    yield from perform(kube, owner, plan.writes, report)
    # What is made or deleted brings the owner back at once, with newer counts.
    if all(write.verb == "update" for write in plan.writes):
        yield from perform(kube, owner, report(None))
