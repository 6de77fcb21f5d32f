"""The current records of one resource, in listing order. The store's lock guards it."""

from bisect import bisect_left, bisect_right, insort

from ....domain.objects.record import Record, listing_order


class Index:
    def __init__(self) -> None:
        self._spaces: dict[str, dict[str, Record]] = {}
        # Sorted on the first listing of a namespace, and kept sorted from then on.
        self._names: dict[str, list[str]] = {}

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
        if record.name not in space and record.namespace in self._names:
            insort(self._names[record.namespace], record.name)
        space[record.name] = record

    def remove(self, namespace: str, name: str) -> None:
        del self._spaces[namespace][name]
        if not self._spaces[namespace]:
            del self._spaces[namespace]
            self._names.pop(namespace, None)
        elif names := self._names.get(namespace):
            del names[bisect_left(names, name)]

    def scan(
        self, namespace: str | None, after: tuple[str, str], most: int | None
    ) -> tuple[list[Record], int]:
        """Up to `most` records that follow `after` in listing order, and how many follow in all."""
        found: list[Record] = []
        total = 0
        for current in self._namespaces(namespace):
            key, space = listing_order(current, "")[0], self._spaces[current]
            if key < after[0]:
                continue
            if current not in self._names:
                self._names[current] = sorted(space)
            names = self._names[current]
            start = bisect_right(names, after[1]) if key == after[0] else 0
            total += len(names) - start
            end = None if most is None else start + most - len(found)
            found += map(space.__getitem__, names[start:end])
        return found, total

    def _namespaces(self, namespace: str | None) -> list[str]:
        if namespace is None:
            return sorted(self._spaces, key=lambda each: listing_order(each, ""))
        return [namespace] if namespace in self._spaces else []
