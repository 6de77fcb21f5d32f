"""The value of one label or field, by which a selection's records and watchers are found."""

from collections.abc import Iterable
from typing import NamedTuple

from ....domain.objects.record import Record

UNKNOWN = object()


class Aspect(NamedTuple):
    layout: str
    key: str | int  # of a label, or the place of a selectable field

    def of(self, record: Record) -> object:
        """None if it is absent. A record of another layout may look different when it is read."""
        layout, key = self
        if record.layout != layout:
            return UNKNOWN
        return record.labels.get(key) if isinstance(key, str) else record.fields[key]


class Trait(NamedTuple):
    aspect: Aspect
    value: str


class Grouping:
    """Records by their value of one aspect. The store's lock guards it."""

    def __init__(self, aspect: Aspect, records: Iterable[Record]) -> None:
        self._aspect = aspect
        self._groups: dict[object, dict[int, Record]] = {}
        for record in records:
            self.add(record)

    def add(self, record: Record) -> None:
        if (value := self._aspect.of(record)) is not None:
            self._groups.setdefault(value, {})[id(record)] = record

    def remove(self, record: Record) -> None:
        if (value := self._aspect.of(record)) is not None:
            del self._groups[value][id(record)]
            if not self._groups[value]:
                del self._groups[value]

    def candidates(self, value: str, most: int) -> list[Record] | None:
        """Those that may have `value`, in no order, or None if there are more than `most`."""
        known, unknown = self._groups.get(value, {}), self._groups.get(UNKNOWN, {})
        return [*known.values(), *unknown.values()] if len(known) + len(unknown) <= most else None
