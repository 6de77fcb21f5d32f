"""Which changes concern a watcher, and how a write finds those watchers without asking the rest.

A watcher is filed under its namespace and under one value that every record of its selection has:
a name, or that of a label or field. A write looks up the values that its object had and has.
"""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from ....domain.objects.record import Record
from .history import Change
from .traits import UNKNOWN, Aspect, Trait

T = TypeVar("T")


class Sieve(NamedTuple):
    """A selector. A record of another layout may look different when read, so it always passes."""

    layout: str
    matches: Callable[[Record], bool]  # runs under the store's lock
    trait: Trait | None

    def passes(self, record: Record) -> bool:
        return record.layout != self.layout or self.matches(record)


class Interest(NamedTuple):
    namespace: str | None = None
    name: str | None = None
    sieve: Sieve | None = None

    def covers(self, change: Change) -> bool:
        namespace, name, sieve = self
        record, before = change.record, change.before
        if namespace is not None and namespace != record.namespace:
            return False
        if name is not None and name != record.name:
            return False
        return not sieve or sieve.passes(record) or bool(before and sieve.passes(before))


_Shelf = Aspect | None  # None goes by name
_Slot = tuple[str | None, object]  # a namespace and a value; None stands for any


def _place(interest: Interest) -> tuple[_Shelf, _Slot]:
    namespace, name, sieve = interest
    if name is None and sieve and sieve.trait:
        return sieve.trait.aspect, (namespace, sieve.trait.value)
    return None, (namespace, name)


def _values(shelf: _Shelf, change: Change) -> tuple[object, object]:
    """Those under which the change may concern somebody."""
    record, before, _ = change
    return (shelf.of(record), shelf.of(before or record)) if shelf else (None, record.name)


class Waiting(Generic[T]):
    """The watchers of one resource that have seen everything. The store's lock guards it."""

    def __init__(self) -> None:
        self._shelves: dict[_Shelf, dict[_Slot, dict[T, Interest]]] = {}

    def __bool__(self) -> bool:
        return bool(self._shelves)

    def add(self, watcher: T, interest: Interest) -> None:
        shelf, slot = _place(interest)
        self._shelves.setdefault(shelf, {}).setdefault(slot, {})[watcher] = interest

    def discard(self, watcher: T, interest: Interest) -> None:
        shelf, slot = _place(interest)
        if peers := self._shelves.get(shelf, {}).get(slot):
            peers.pop(watcher, None)
            self._tidy(shelf, slot)

    def take(self, change: Change) -> list[T]:
        """Those whom `change` concerns, who then wait no longer."""
        taken: list[T] = []
        spaces = None, change.record.namespace
        for shelf, slots in list(self._shelves.items()):
            values = _values(shelf, change)
            near = list(slots) if UNKNOWN in values else [(s, v) for v in values for s in spaces]
            for slot in near:
                if peers := slots.get(slot):
                    for watcher in [w for w, each in peers.items() if each.covers(change)]:
                        del peers[watcher]
                        taken.append(watcher)
                    self._tidy(shelf, slot)
        return taken

    def take_all(self) -> list[T]:
        shelves, self._shelves = self._shelves.values(), {}
        return [watcher for slots in shelves for peers in slots.values() for watcher in peers]

    def _tidy(self, shelf: _Shelf, slot: _Slot) -> None:
        slots = self._shelves[shelf]
        if not slots[slot]:
            del slots[slot]
        if not slots:
            del self._shelves[shelf]
