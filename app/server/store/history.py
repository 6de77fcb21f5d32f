"""The recent changes of one resource. The store's lock guards it."""

from bisect import bisect_right
from typing import NamedTuple

from ....domain.objects.record import Record


class Change(NamedTuple):
    """`record` is the object at the change's revision: for a removal, its last state."""

    record: Record
    before: Record | None
    removed: bool = False


class Limits(NamedTuple):
    """At least half of either limit is always kept."""

    changes: int = 20_000
    size: int = 32 * 1024 * 1024


def _superseded_size(change: Change) -> int:
    """The bytes that only the history keeps alive."""
    return len(change.before.body) * (1 + change.removed) if change.before else 0


class History:
    def __init__(self, limits: Limits, horizon: int) -> None:
        self._limits = limits
        self._changes: list[Change] = []
        self._revisions: list[int] = []  # theirs, to search in
        self._size = 0
        self.horizon = horizon  # every change after this revision is still here
        self.latest = horizon

    def append(self, change: Change) -> None:
        self._changes.append(change)
        self._revisions.append(change.record.revision)
        self._size += _superseded_size(change)
        self.latest = change.record.revision
        if len(self._changes) > self._limits.changes or self._size > self._limits.size:
            self._forget_older_half()

    def _forget_older_half(self) -> None:
        count = 0
        while count < len(self._changes) - 1 and (
            len(self._changes) - count > self._limits.changes // 2
            or self._size > self._limits.size // 2
        ):
            self._size -= _superseded_size(self._changes[count])
            self.horizon = self._changes[count].record.revision
            count += 1
        del self._changes[:count], self._revisions[:count]

    def after(self, revision: int, most: int | None = None) -> list[Change]:
        start = bisect_right(self._revisions, revision)
        return self._changes[start : None if most is None else start + most]
