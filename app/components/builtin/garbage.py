"""The garbage collector.

Caches only say where to look. An object is deleted when the server says that its owners have gone,
and then only in the version that named them. An owner is let go when the server shows no dependent
that it must wait for.
"""

from typing import NamedTuple

from ....domain.catalog.discovery import Served
from ....domain.controllers import garbage
from ....domain.controllers.finalizers import finalizer_patch, finalizers_of
from ....domain.controllers.garbage import Ownership, Standing, owners_of, uid_of
from ....domain.controllers.owners import is_deleting
from ....domain.controllers.resource_types import EVENTS, resource_name
from ....domain.json_types import Object
from ....domain.kinds.apiextensions import DEFINITIONS
from ....domain.objects.metadata import FOREGROUND, ORPHAN
from ....domain.objects.names import path_segment
from ....domain.objects.paths import with_metadata
from ...runtime.cache import Name, name_of
from ...runtime.effects import Steps
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling, Retry
from ...runtime.runtime import Runtime
from . import lookups
from .inventory import UNSEEN, Inventory

_TELLING = ("ownerReferences", "finalizers", "deletionTimestamp")


class _Key(NamedTuple):
    kind: str
    name: Name
    uid: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


def _key(obj: Object) -> _Key:
    return _Key(obj["kind"], name_of(obj), uid_of(obj))


def _kind_of(reference: Object) -> tuple[str, str]:
    return reference["apiVersion"].rpartition("/")[0], reference["kind"]


class _Collector:
    def __init__(self, runtime: Runtime) -> None:
        self._inventory, self._graph = runtime.shared(Inventory), Ownership()
        self._loop = runtime.loop("garbage-collector-controller", self._reconcile)
        self._puzzled: dict[_Key, None] = {}  # those with an owner of a kind that is not served
        self._resources: dict[tuple[str, str], str] = {}  # of each kind that ever was served
        self._undefined: set[str] = set()  # the definitions that were seen to be deleted
        # By the UID of an owner, while it is named: the places where it has been found missing,
        # and, if it is waiting, the UIDs that had dependents when the server was asked.
        self._missing: dict[str, set[tuple[object, ...]]] = {}
        self._parents: dict[str, set[str]] = {}
        self._inventory.on_change(self._changed)
        self._inventory.on_new_types(self._types_changed)

    def _types_changed(self) -> None:
        for resource, served in self._inventory.types.stored.items():
            self._resources[served.group, served.kind] = resource
        self._ask_puzzled_again()

    def _ask_puzzled_again(self) -> None:
        for key in self._puzzled:
            self._loop.add(key)

    def _changed(self, resource: str, old: Object | None, new: Object | None) -> None:
        obj = new or old
        if obj is None or resource in EVENTS or "uid" not in obj["metadata"]:
            return
        graph = self._graph
        graph.update(old, new)
        if old and new and all(old["metadata"].get(k) == new["metadata"].get(k) for k in _TELLING):
            return
        if new is None or garbage.is_waiting(new):
            for dependent in graph.dependents(uid_of(obj)):
                self._loop.add(_key(dependent))
        if new is None:
            self._puzzled.pop(_key(obj), None)
            if resource == DEFINITIONS:
                self._undefined.add(obj["metadata"]["name"])
                self._ask_puzzled_again()
        elif garbage.is_waiting(new) or garbage.is_orphaning(new) or self._is_in_doubt(new):
            self._loop.add(_key(new))
        for reference in owners_of(old) if old else ():
            if (owner := graph.objects.get(reference["uid"])) and garbage.is_waiting(owner):
                self._loop.add(_key(owner))
            if not graph.is_named(reference["uid"]):
                self._missing.pop(reference["uid"], None)
                self._parents.pop(reference["uid"], None)

    def _seems_present(self, reference: Object, obj: Object) -> bool:
        cached = self._graph.objects.get(reference["uid"])
        return garbage.standing(cached, reference, obj) is Standing.PRESENT

    def _is_in_doubt(self, obj: Object) -> bool:
        return not is_deleting(obj) and not all(self._seems_present(r, obj) for r in owners_of(obj))

    def _reconcile(self, kube: Kube, key: _Key) -> Reconciling:
        self._puzzled.pop(key, None)
        obj = self._graph.objects.get(key.uid)
        if obj is None:
            return None
        if garbage.is_orphaning(obj):
            return (yield from self._release(kube, obj, ORPHAN))
        if garbage.is_waiting(obj) and not self._graph.blocker(obj):
            return (yield from self._release(kube, obj, FOREGROUND))
        return (yield from self._collect(kube, obj)) if self._is_in_doubt(obj) else None

    def _type_of(self, obj: Object) -> Served:
        if served := self._inventory.types.of(obj):
            return served
        raise Retry(f"{obj['kind']} is no longer served in {obj['apiVersion']}")

    def _patch(self, kube: Kube, obj: Object, merge_patch: Object) -> Steps[None]:
        return lookups.patch(kube, self._type_of(obj), obj, merge_patch)

    def _survey(self, kube: Kube, namespace: str) -> Steps[Ownership]:
        """Everything that an object of this namespace, or of none, could own."""
        objects: list[Object] = []
        for served in (yield from self._inventory.discover()).within(namespace):
            if "watch" in served.verbs and resource_name(served) not in EVENTS:
                objects += yield from lookups.metadata_in(kube, served, namespace)
        return Ownership(obj for obj in objects if "uid" in obj["metadata"])

    def _release(self, kube: Kube, seen: Object, finalizer: str) -> Reconciling:
        actual = yield from self._survey(kube, name_of(seen).namespace)
        owner = actual.objects.get(uid_of(seen))
        if owner is None or finalizer not in finalizers_of(owner):
            return None
        if finalizer == ORPHAN:
            for obj in actual.dependents(uid_of(owner)):
                yield from self._patch(kube, obj, garbage.disowning(obj, [uid_of(owner)]))
        elif actual.blocker(owner):
            return UNSEEN
        yield from self._patch(kube, owner, finalizer_patch(owner, finalizer, wanted=False))
        return None

    def _collect(self, kube: Kube, obj: Object) -> Reconciling:
        owners: dict[str, Standing] = {}
        has_dependents = self._graph.is_named(uid_of(obj))
        for reference in owners_of(obj):
            found = yield from self._standing(kube, reference, obj)
            if found is None:
                self._puzzled[_key(obj)] = None
                return None
            owners[reference["uid"]] = found
            if found is Standing.WAITING and not has_dependents:
                has_dependents = uid_of(obj) in (yield from self._parents_under(kube, reference))
        fate = garbage.fate(obj, owners, has_dependents=has_dependents)
        if isinstance(fate, garbage.Delete):
            yield from lookups.delete_as_seen(kube, self._type_of(obj), obj, fate.propagation)
        elif fate:
            yield from self._patch(kube, obj, garbage.disowning(obj, fate.uids))
        return UNSEEN if fate is None and self._is_in_doubt(obj) else None

    def _parents_under(self, kube: Kube, waiting: Object) -> Steps[set[str]]:
        """The owner must outlast its dependents' dependents too, which no cache may show yet."""
        uid = waiting["uid"]
        if (parents := self._parents.get(uid)) is None:
            owner = self._graph.objects.get(uid)
            actual = yield from self._survey(kube, name_of(owner).namespace if owner else "")
            parents = set(filter(actual.is_named, actual.objects))
            if self._graph.is_named(uid):
                self._parents[uid] = parents
        return parents

    def _standing(self, kube: Kube, reference: Object, obj: Object) -> Steps[Standing | None]:
        """None if there is no telling."""
        uid, name, namespace = reference["uid"], reference["name"], name_of(obj).namespace
        place = reference["apiVersion"], reference["kind"], namespace, name
        if place in self._missing.get(uid, ()):
            return Standing.ABSENT
        served = self._inventory.types.of(reference)
        if served is None:
            return Standing.ABSENT if (yield from self._is_undefined(kube, reference)) else None
        known = self._graph.objects.get(uid)
        is_elsewhere = known is not None and name_of(known).namespace not in ("", namespace)
        if is_elsewhere or (served.namespaced and not namespace):
            why = garbage.why_out_of_reach(reference, namespace)
            about = with_metadata(obj, resourceVersion=None)
            yield kube.event(about, "OwnerRefInvalidNamespace", why, warning=True)
        if (served.namespaced and not namespace) or "get" not in served.verbs or path_segment(name):
            return None
        yield from self._inventory.follow(served)
        owner = yield from lookups.metadata_of(kube, served, namespace, name)
        found = garbage.standing(owner, reference, obj)
        if found is Standing.ABSENT and self._graph.is_named(uid):
            self._missing.setdefault(uid, set()).add(place)
        return found

    def _is_undefined(self, kube: Kube, reference: Object) -> Steps[bool]:
        """Whether the kind's definition has been deleted, and with it every object of the kind."""
        resource = self._resources.get(_kind_of(reference), "")
        if resource not in self._undefined:
            return False
        return (yield from lookups.current(kube, DEFINITIONS, ("", resource))) is None


def set_up(runtime: Runtime) -> None:
    _Collector(runtime)
