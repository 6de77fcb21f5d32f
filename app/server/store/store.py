"""The store: one counter of revisions over all resources, and compare-and-swap on each object.

Its lock is held only while indexes are read or changed. A watcher is a cursor into the history.
It is woken once when something concerns it and costs writers nothing until it has caught up, so a
slow or forgotten one holds no memory: it falls off the history.
"""

from collections.abc import Callable, Iterable
from operator import attrgetter
from threading import Lock
from typing import NamedTuple

from ....domain.objects.record import Record
from ..refusal import Refused
from .history import Change, History, Limits
from .index import Index
from .interest import Interest, Waiting
from .traits import Trait

_START = ("", "")
_BATCH = 256
_FEW = 200  # records, which are read through as quickly as they are looked up


class Stale(Exception):
    """The object is no longer what the writer read."""


class NotStored(Refused):
    """The journal did not take a change, so nothing has changed."""


class Forgotten(Exception):
    """The history no longer reaches back to a revision."""

    def __init__(self, revision: int, horizon: int) -> None:
        super().__init__(f"too old resource version: {revision} ({horizon})")


class Page(NamedTuple):
    records: list[Record]
    revision: int
    remaining: int


class Collection:
    def __init__(self, records: Iterable[Record], limits: Limits, horizon: int) -> None:
        self.index = Index()
        newest = horizon
        for record in records:
            self.index.put(record)
            newest = max(newest, record.revision)
        self.history = History(limits, newest)
        self.waiting: Waiting[Cursor] = Waiting()
        self.epoch = 0  # a watcher ends with the epoch in which it began


class Cursor:
    """One watcher's place in the history of a resource."""

    def __init__(
        self, collection: Collection, interest: Interest, revision: int, wake: Callable[[], None]
    ) -> None:
        self.collection, self.interest, self.wake = collection, interest, wake
        self.revision, self.epoch = revision, collection.epoch
        self.is_waiting = False


class Store:
    def __init__(
        self,
        initial: Callable[[str], Iterable[Record]] = lambda _: (),
        revision: int = 1,
        limits: Limits = Limits(),  # noqa: B008 - immutable
        horizon: int = 0,
    ) -> None:
        """`initial` gives a resource's first records when it is first used, up to `revision`.

        What happened up to `horizon` is not known.
        """
        self._initial, self._limits, self._horizon = initial, limits, horizon
        self._collections: dict[str, Collection] = {}
        self._lock = Lock()
        self._closed = False
        self._key: bytes | None = None
        self.revision = revision

    def _collection(self, resource: str) -> Collection:
        found = self._collections.get(resource)
        if found is None:
            fresh = Collection(self._initial(resource), self._limits, self._horizon)
            with self._lock:
                found = self._collections.setdefault(resource, fresh)
        return found

    def get(self, resource: str, namespace: str, name: str) -> Record | None:
        return self._collection(resource).index.get(namespace, name)

    def has_any(self, resource: str) -> bool:
        return bool(self._collection(resource).index)

    def occupied(self) -> list[str]:
        """The resources that may hold more than a new cluster does. None is loaded for this."""
        return [name for name, each in self._collections.copy().items() if each.index]

    def last_change(self, resource: str) -> int:
        return self._collection(resource).history.latest

    def swap(self, resource: str, expected: Record | None, draft: Record) -> Record:
        """Store `draft` at the next revision if the object is still `expected`."""
        return self._commit(resource, expected, draft, removed=False)

    def remove(self, resource: str, expected: Record) -> Record:
        """Returns the object's last state, at the revision of its removal."""
        return self._commit(resource, expected, expected, removed=True)

    def mark_and_remove(self, resource: str, expected: Record, marked: Record) -> Record:
        return self.remove(resource, self.swap(resource, expected, marked))

    def damage(self, resource: str, namespace: str, name: str) -> str | None:
        """Why a journal's entry of this name could not be read. It is not among the records."""
        return None

    def was_edited(self, resource: str, namespace: str, name: str) -> bool:
        """Whether its file, when the store was opened, held text that the cluster did not write."""
        return False

    def signing_key(self, fresh: bytes) -> bytes:
        """The key that tokens were signed with before a restart or a fork, or else `fresh`."""
        with self._lock:
            key = self._key = self._key or fresh
        return key

    def fork(self) -> "Store":
        """A store in memory that shares these records, and none of their history."""
        with self._lock:
            twin = Store(self._initial, self.revision, self._limits, self._horizon)
            twin._key = self._key
            for resource, collection in self._collections.items():
                copy = twin._collections[resource] = Collection(
                    (), self._limits, collection.history.latest
                )
                copy.index = collection.index.copy()
        return twin

    def _commit(
        self, resource: str, expected: Record | None, draft: Record, removed: bool
    ) -> Record:
        collection, namespace, name = self._collection(resource), draft.namespace, draft.name
        woken: list[Cursor] = []
        with self._lock:
            if collection.index.get(namespace, name) is not expected:
                raise Stale
            record = draft.at(self.revision + 1)
            if removed:
                collection.index.remove(namespace, name)
            else:
                collection.index.put(record)
            change = Change(record, expected, removed)
            collection.history.append(change)
            if collection.waiting:
                woken = collection.waiting.take(change)
                self._stop_waiting(woken)
            self.revision = record.revision
        for cursor in woken:
            cursor.wake()
        return record

    def _stop_waiting(self, cursors: Iterable[Cursor]) -> None:
        """While they waited nothing concerned them, so they have seen everything up to now."""
        for cursor in cursors:
            cursor.is_waiting, cursor.revision = False, max(cursor.revision, self.revision)

    def page(
        self,
        resource: str,
        namespace: str | None = None,
        *,
        name: str | None = None,
        revision: int | None = None,
        after: tuple[str, str] = _START,
        most: int | None = None,
    ) -> Page:
        """Records as they were at `revision`, in listing order. Raises `Forgotten`."""
        collection, wanted = self._collection(resource), Interest(namespace, name)
        with self._lock:
            revision = self.revision if revision is None else revision
            if revision < collection.history.horizon:
                raise Forgotten(revision, collection.history.horizon)
            # For each object that has changed since, its first change and whether it exists now.
            since = {
                change.record.order: change
                for change in reversed(collection.history.after(revision))
                if wanted.covers(change) and change.record.order > after
            }
            spare = None if most is None else most + len(since)
            records, total = collection.index.scan(namespace, name, after, spare)
            total -= sum(collection.index.get(*c.record[:2]) is not None for c in since.values())
        if since:
            restored = [change.before for change in since.values() if change.before]
            records = [record for record in records if record.order not in since] + restored
            records = sorted(records, key=attrgetter("order"))[:most]
            total += len(restored)
        return Page(records, revision, total - len(records))

    def shortlist(
        self, resource: str, namespace: str | None, trait: Trait, most: int | None
    ) -> Page | None:
        """Every current record that may have `trait`, if they are no more than `most`.

        None means that `page` is the quicker way to them.
        """
        index = self._collection(resource).index
        with self._lock:
            _, total = index.scan(namespace, None, _START, 0)
            worthwhile = total // 2 if most is None else min(most, total // 2)
            found = index.having(namespace, trait, worthwhile) if total > _FEW else None
            revision = self.revision
        return None if found is None else Page(sorted(found, key=attrgetter("order")), revision, 0)

    def changes_after(self, revision: int) -> dict[int, tuple[str, Change]]:
        """Of all resources, as far as their histories reach, by revision."""
        with self._lock:
            return {
                change.record.revision: (resource, change)
                for resource, collection in self._collections.items()
                for change in collection.history.after(revision)
            }

    def follow(
        self, resource: str, interest: Interest, revision: int, wake: Callable[[], None]
    ) -> Cursor:
        """A cursor over the changes after `revision`. `wake` is called when `advance` has news."""
        return Cursor(self._collection(resource), interest, revision, wake)

    def advance(self, cursor: Cursor) -> list[Change] | None:
        """The next changes for `cursor`: none yet, or None at its end. Raises `Forgotten`."""
        collection = cursor.collection
        while True:
            with self._lock:
                if cursor.is_waiting:
                    cursor.revision = max(cursor.revision, self.revision)
                    return []
                if cursor.revision < collection.history.horizon:
                    raise Forgotten(cursor.revision, collection.history.horizon)
                changes = collection.history.after(cursor.revision, _BATCH)
                if not changes:
                    if self._closed or cursor.epoch != collection.epoch:
                        return None
                    cursor.is_waiting = True
                    collection.waiting.add(cursor, cursor.interest)
                    cursor.revision = max(cursor.revision, self.revision)
                    return []
                cursor.revision = changes[-1].record.revision
            if followed := list(filter(cursor.interest.covers, changes)):
                return followed

    def release(self, cursor: Cursor) -> None:
        with self._lock:
            cursor.collection.waiting.discard(cursor, cursor.interest)

    def end_watches(self, resource: str) -> None:
        """Each watcher of `resource` ends once it has read what has happened."""
        if (collection := self._collections.get(resource)) is None:
            return
        with self._lock:
            collection.epoch += 1
            woken = collection.waiting.take_all()
            self._stop_waiting(woken)
        for cursor in woken:
            cursor.wake()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            resources = list(self._collections)
        for resource in resources:
            self.end_watches(resource)
