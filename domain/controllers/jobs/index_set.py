"""Sets of completion indexes, held as intervals because a Job may have billions."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

import attrs

from ...kinds.batch.indexes import parse_indexes


@attrs.frozen
class IndexSet:
    intervals: tuple[range, ...] = ()  # ascending, with a gap after each

    @classmethod
    def parse(cls, text: str | None, completions: int) -> "IndexSet":
        """The indexes in `text` that a Job of this size still has."""
        intervals = parse_indexes(text or "", 2**63).value_or([])
        return _joined(range(each.start, min(each.stop, completions)) for each in intervals)

    def adding(self, indexes: Iterable[int]) -> "IndexSet":
        return _joined((*self.intervals, *(range(index, index + 1) for index in indexes)))

    def missing(self, completions: int) -> Iterator[int]:
        start = 0
        for interval in self.intervals:
            yield from range(start, min(interval.start, completions))
            start = interval.stop
        yield from range(start, completions)

    def __or__(self, other: "IndexSet") -> "IndexSet":
        return _joined(self.intervals + other.intervals)

    def __contains__(self, index: int) -> bool:
        after = bisect_right(self.intervals, index, key=lambda interval: interval.start)
        return after > 0 and index in self.intervals[after - 1]

    def __len__(self) -> int:
        return sum(map(len, self.intervals))

    def __str__(self) -> str:
        return ",".join(
            f"{each[0]}-{each[-1]}" if len(each) > 2 else ",".join(map(str, each))
            for each in self.intervals
        )


def _joined(intervals: Iterable[range]) -> IndexSet:
    joined: list[range] = []
    for interval in sorted(filter(None, intervals), key=lambda each: each.start):
        if joined and interval.start <= joined[-1].stop:
            joined[-1] = range(joined[-1].start, max(joined[-1].stop, interval.stop))
        else:
            joined.append(interval)
    return IndexSet(tuple(joined))
