"""The current records of one resource. The store's lock guards it."""

from collections.abc import Iterable
from itertools import chain

from ....domain.objects.record import Record
from .listing import Listing
from .traits import Aspect, Grouping, Trait

_MOST_GROUPINGS = 8  # since each write keeps them all up to date


class Index:
    def __init__(self) -> None:
        self._spaces: dict[str, dict[str, Record]] = {}
        # Of a namespace, or under None of all. Each is made when first read, and kept from then on.
        self._listings: dict[str | None, Listing] = {}
        self._groupings: dict[Aspect, Grouping] = {}  # likewise, the last used last

    def __bool__(self) -> bool:
        return bool(self._spaces)

    def copy(self) -> "Index":
        twin = Index()
        twin._spaces = {namespace: space.copy() for namespace, space in self._spaces.items()}
        return twin

    def get(self, namespace: str, name: str) -> Record | None:
        space = self._spaces.get(namespace)
        return space.get(name) if space else None

    def put(self, record: Record) -> None:
        space = self._spaces.setdefault(record.namespace, {})
        for grouping in self._groupings.values():
            if record.name in space:
                grouping.remove(space[record.name])
            grouping.add(record)
        space[record.name] = record
        for scope in (record.namespace, None):
            if listing := self._listings.get(scope):
                listing.put(record)

    def remove(self, namespace: str, name: str) -> None:
        record = self._spaces[namespace].pop(name)
        if not self._spaces[namespace]:
            del self._spaces[namespace]
            self._listings.pop(namespace, None)
        for scope in (namespace, None):
            if listing := self._listings.get(scope):
                listing.remove(record)
        for grouping in self._groupings.values():
            grouping.remove(record)

    def scan(
        self, namespace: str | None, name: str | None, after: tuple[str, str], most: int | None
    ) -> tuple[list[Record], int]:
        """Up to `most` records that follow `after` in listing order, and how many follow in all."""
        if namespace is not None and namespace not in self._spaces:
            return [], 0
        if name is not None:
            named = (space[name] for space in self._within(namespace) if name in space)
            return Listing(named).scan(after, most)
        if namespace not in self._listings:
            self._listings[namespace] = Listing(self._records(namespace))
        return self._listings[namespace].scan(after, most)

    def having(self, namespace: str | None, trait: Trait, most: int) -> list[Record] | None:
        """The records that may have `trait`, in no order, or None if that could be over `most`."""
        aspect, value = trait
        grouping = self._groupings.pop(aspect, None) or Grouping(aspect, self._records(None))
        self._groupings[aspect] = grouping
        if len(self._groupings) > _MOST_GROUPINGS:
            del self._groupings[next(iter(self._groupings))]
        found = grouping.candidates(value, most)
        return found and [record for record in found if namespace in (None, record.namespace)]

    def _within(self, namespace: str | None) -> Iterable[dict[str, Record]]:
        return self._spaces.values() if namespace is None else [self._spaces[namespace]]

    def _records(self, namespace: str | None) -> Iterable[Record]:
        return chain.from_iterable(space.values() for space in self._within(namespace))
