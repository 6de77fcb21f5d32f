"""Records in listing order, in short runs, so that neither a write nor a page moves them all."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from ....domain.objects.record import Record

_RUN = 1024


def _key(record: Record) -> str:
    """Sorts as `record.order` does, and is smaller and quicker to compare."""
    return f"{record.namespace}/{record.name}"


class Listing:
    def __init__(self, records: Iterable[Record], run: int = _RUN) -> None:
        ordered = sorted(records, key=_key)
        self._longest = 2 * run
        self._records = [ordered[at : at + run] for at in range(0, len(ordered), run)] or [[]]
        self._keys = [list(map(_key, each)) for each in self._records]
        # Each parts two runs: a key that is less belongs to the first.
        self._bounds = [keys[0] for keys in self._keys[1:]]

    def put(self, record: Record) -> None:
        key = _key(record)
        run = bisect_right(self._bounds, key)
        keys, records = self._keys[run], self._records[run]
        at = bisect_left(keys, key)
        if at < len(keys) and keys[at] == key:
            records[at] = record
            return
        keys.insert(at, key)
        records.insert(at, record)
        if len(keys) >= self._longest:
            half = len(keys) // 2
            self._keys[run : run + 1] = keys[:half], keys[half:]
            self._records[run : run + 1] = records[:half], records[half:]
            self._bounds.insert(run, keys[half])

    def remove(self, record: Record) -> None:
        key = _key(record)
        run = bisect_right(self._bounds, key)
        at = bisect_left(self._keys[run], key)
        del self._keys[run][at], self._records[run][at]
        if self._bounds and not self._keys[run]:
            del self._keys[run], self._records[run], self._bounds[max(run - 1, 0)]

    def scan(self, after: tuple[str, str], most: int | None) -> tuple[list[Record], int]:
        """Up to `most` records that follow `after`, and how many follow in all."""
        key = "".join(after)
        run = bisect_right(self._bounds, key)
        start, runs = bisect_right(self._keys[run], key), self._records[run:]
        total = sum(map(len, runs)) - start
        wanted = total if most is None else min(most, total)
        found: list[Record] = []
        for records in runs:
            found += records[start : start + wanted - len(found)]
            if len(found) == wanted:
                break
            start = 0
        return found, total
