"""Garbage collection: who owns what, and what becomes of an object whose owners go.

An owner is deleted in one of three ways. In the background it goes at once, and its dependents
follow. In the foreground it waits, under a finalizer, for the dependents that block it. When it
orphans them, it waits until they no longer name it.
"""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import NamedTuple

from ..json_types import Object
from ..objects.metadata import FOREGROUND, ORPHAN
from .finalizers import finalizers_of
from .owners import is_deleting


class Standing(Enum):
    """Of an owner."""

    PRESENT = "present"
    WAITING = "waiting for its dependents"
    ABSENT = "absent"


class Delete(NamedTuple):
    propagation: str


class Disown(NamedTuple):
    uids: list[str]


def uid_of(obj: Object) -> str:
    uid: str = obj["metadata"]["uid"]
    return uid


def owners_of(obj: Object) -> list[Object]:
    return obj["metadata"].get("ownerReferences") or []


def is_waiting(obj: Object) -> bool:
    return is_deleting(obj) and FOREGROUND in finalizers_of(obj)


def is_orphaning(obj: Object) -> bool:
    return is_deleting(obj) and ORPHAN in finalizers_of(obj)


def is_owner(candidate: Object, reference: Object, dependent: Object) -> bool:
    """A reference is to the dependent's own namespace, or to no namespace."""
    metadata = candidate["metadata"]
    return bool(
        (metadata.get("uid"), metadata["name"]) == (reference["uid"], reference["name"])
        and candidate["kind"] == reference["kind"]
        and metadata.get("namespace") in (None, dependent["metadata"].get("namespace"))
    )


def standing(candidate: Object | None, reference: Object, dependent: Object) -> Standing:
    if candidate is None or not is_owner(candidate, reference, dependent):
        return Standing.ABSENT
    return Standing.WAITING if is_waiting(candidate) else Standing.PRESENT


def why_out_of_reach(reference: Object, namespace: str) -> str:
    """For an owner that is in another namespace than its dependent."""
    kind, name, uid = (reference[key] for key in ("kind", "name", "uid"))
    owner = f"{reference['apiVersion']}/{kind}, namespace: {namespace}, name: {name}, uid: {uid}"
    return f'ownerRef [{owner}] does not exist in namespace "{namespace}"'


def fate(
    obj: Object, owners: Mapping[str, Standing], *, has_dependents: bool
) -> Delete | Disown | None:
    """For an object that is not being deleted, given each of its owners by UID."""
    leaving = [uid for uid, owner in owners.items() if owner is not Standing.PRESENT]
    if not leaving:
        return None
    if len(leaving) < len(owners):
        return Disown(leaving)
    if has_dependents and Standing.WAITING in owners.values():
        return Delete("Foreground")
    if ORPHAN in finalizers_of(obj):
        return Delete("Orphan")
    return Delete("Foreground" if FOREGROUND in finalizers_of(obj) else "Background")


def disowning(obj: Object, uids: list[str]) -> Object:
    """A merge patch, for this version of the object alone."""
    kept = [each for each in owners_of(obj) if each["uid"] not in uids]
    version = obj["metadata"]["resourceVersion"]
    return {"metadata": {"resourceVersion": version, "ownerReferences": kept or None}}


class Ownership:
    """Objects by UID, and by the UIDs that they name as owners."""

    def __init__(self, objects: Iterable[Object] = ()) -> None:
        self.objects: dict[str, Object] = {}
        self._dependents: dict[str, dict[str, Object]] = {}
        for obj in objects:
            self.update(None, obj)

    def update(self, old: Object | None, new: Object | None) -> None:
        if old is not None:
            self.objects.pop(uid_of(old), None)
            for owner in owners_of(old):
                siblings = self._dependents.get(owner["uid"], {})
                siblings.pop(uid_of(old), None)
                if not siblings:
                    self._dependents.pop(owner["uid"], None)
        if new is not None:
            self.objects[uid_of(new)] = new
            for owner in owners_of(new):
                self._dependents.setdefault(owner["uid"], {})[uid_of(new)] = new

    def is_named(self, uid: str) -> bool:
        return uid in self._dependents

    def dependents(self, uid: str) -> Iterable[Object]:
        return self._dependents.get(uid, {}).values()

    def blocker(self, owner: Object) -> Object | None:
        """A dependent that `owner` must wait for. One that is waiting for `owner` is none."""
        return next((o for o in self._blocking(owner) if not self._waits_for(o, owner)), None)

    def _blocking(self, owner: Object) -> Iterator[Object]:
        for obj in self.dependents(uid_of(owner)):
            if any(r.get("blockOwnerDeletion") and is_owner(owner, r, obj) for r in owners_of(obj)):
                yield obj

    def _waits_for(self, first: Object, last: Object) -> bool:
        seen, pending = set(), [first]
        while pending:
            obj = pending.pop()
            if uid_of(obj) == uid_of(last):
                return True
            if uid_of(obj) not in seen and is_waiting(obj):
                seen.add(uid_of(obj))
                pending += self._blocking(obj)
        return False
