"""A store whose changes go to a journal before anybody sees them.

Writers take turns at the journal under a lock of their own, so readers never wait for a disk. What
the journal held is decoded when its resource is first used, and not before its type is served.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from threading import Lock, local
from typing import TYPE_CHECKING

import orjson

from ....domain.kinds.apiextensions import DEFINITIONS
from ....domain.objects import status
from ....domain.objects.field_errors import invalid
from ....domain.objects.record import Record
from ....ports.journal import Change, File, Files, Journal, Key
from ...log import logger
from ..catalog.resource_type import ResourceType
from ..refusal import Refused
from .bulk import collector_paused
from .origin import CLUSTER, Origin, Startup, key_of, resource_of
from .revival import revive
from .store import Collection, NotStored, Stale, Store

if TYPE_CHECKING:
    from ..plane import Plane

_HYBRID, _SIGNING_KEY = Key("", "", "", "hybrid"), Key("", "", "", "signing-key")
_MOST_PROBLEMS_SHOWN = 10
UNSAFE_NAME = "may not contain '\\' or NUL"


def is_unsafe(name: str) -> bool:
    return "\\" in name or "\0" in name


def _as_bytes(body: bytes | str) -> bytes:
    return body.encode() if isinstance(body, str) else bytes(body)


def _unserved(entries: Mapping[Key, bytes | File]) -> Iterator[Record]:
    """The objects of a type that is not served. They meet its schema when they are read."""
    for key, entry in entries.items():
        try:
            yield revive((), key, entry, [])
        except ValueError as error:
            logger().warning("left out of the fork: %s", error)


class DurableStore(Store):
    @collector_paused()
    def __init__(self, plane: "Plane", journal: Journal) -> None:
        snapshot = journal.load()
        self._catalog, self._journal = plane.catalog, journal
        self._writing, self._thread = Lock(), local()
        self._is_open = True
        self.has_failed = False  # then a follow-up may be owed
        self._damaged: dict[str, dict[tuple[str, str], str]] = {}
        self._dormant: dict[str, dict[Key, bytes | File]] = {}
        self._unsaved: dict[Key, bytes | None] = {}

        entries = snapshot.entries
        files = entries.files if isinstance(entries, Files) else {}
        self._reported = set(entries.problems if isinstance(entries, Files) else ())
        for problem in sorted(self._reported):
            logger().warning("%s", problem)
        if not isinstance(entries, Files):  # a database driver may give tuples, text or views
            entries = {Key(*key): _as_bytes(body) for key, body in entries.items()}
        for key, entry in (files or entries).items():
            if key.plural:
                self._dormant.setdefault(resource_of(key), {})[key] = entry
        self.written = set(self._dormant)  # the resources that the journal has had a part in
        self._edited = {key for key, file in files.items() if file.is_foreign}
        self._was_hybrid = _HYBRID in (files or entries)
        # Nobody has checked that these exist.
        unchecked = entries if self._was_hybrid else self._edited
        self.named_namespaces = sorted({key.namespace for key in unchecked} - {""})
        self._signing_key = entries.get(_SIGNING_KEY)

        self._startup = Startup(self._catalog.built_ins.schemas.digest("startup"))
        is_known = CLUSTER in (files or entries)
        before = Origin.decode(entries) if is_known else Origin(plane.new_uid(), plane.now())
        self._origin = self._startup.reopened(before, files or entries, snapshot.revision)
        self.written.update(map(resource_of, before.changed | before.deleted))
        revision = max(snapshot.revision, self._startup.last_revision(self._origin))
        super().__init__(self._records, revision, horizon=revision if snapshot.revision else 0)
        is_on_record = is_known and revision == snapshot.revision
        self._note_origin(self._origin, before.notes() if is_on_record else {})

    def _versions(self, resource: str) -> Sequence[ResourceType]:
        plural, _, group = resource.partition(".")
        built_ins = self._catalog.built_ins
        names = [name for name in built_ins.api_versions if name.rpartition("/")[0] == group]
        served = filter(None, map(built_ins.group_version, names))
        found = [each.types[plural] for each in served if plural in each.types]
        return found or [each.without_functions() for each in self._catalog.defined(resource)]

    def _collection(self, resource: str) -> Collection:
        if resource not in self._dormant:
            return super()._collection(resource)
        if not self._versions(resource) and not self._is_being_undefined(resource):
            return Collection((), self._limits, 0)
        with collector_paused():
            collection = super()._collection(resource)
        self._dormant.pop(resource, None)
        return collection

    def occupied(self) -> list[str]:
        return [*self._dormant.copy(), *super().occupied()]

    def _is_being_undefined(self, resource: str) -> bool:
        """Its objects must go with a definition, even one that serves no version."""
        definition = self.get(DEFINITIONS, "", resource)
        return bool(definition and "deletionTimestamp" in orjson.loads(definition.body)["metadata"])

    def _records(self, resource: str) -> Iterator[Record]:
        versions, problems = self._versions(resource), list[str]()
        for obj, revision in self._startup.implicit(self._origin, resource):
            type_ = next(each for each in versions if each.api_version == obj["apiVersion"])
            yield type_.draft(obj).at(revision)
        for key, entry in self._dormant.get(resource, {}).items():
            try:
                yield revive(versions, key, entry, problems)
            except ValueError as error:
                self._damaged.setdefault(resource, {})[key.namespace, key.name] = str(error)
                problems.append(str(error))
        for problem in problems:
            if problem not in self._reported:
                logger().warning("%s", problem)

    def damage(self, resource: str, namespace: str, name: str) -> str | None:
        self._collection(resource)
        return self._damaged.get(resource, {}).get((namespace, name))

    def was_edited(self, resource: str, namespace: str, name: str) -> bool:
        return key_of(resource, namespace, name) in self._edited

    def left_out(self, resource: str, namespace: str | None) -> list[str]:
        self._collection(resource)
        damaged = self._damaged.get(resource, {})
        problems = [text for key, text in damaged.items() if namespace in (None, key[0])]
        return [f"left out: {problem}" for problem in problems[:_MOST_PROBLEMS_SHOWN]]

    def _commit(
        self, resource: str, expected: Record | None, draft: Record, removed: bool
    ) -> Record:
        key = key_of(resource, draft.namespace, draft.name)
        if expected is None and is_unsafe(key.name):
            error = invalid("metadata.name", key.name, UNSAFE_NAME)
            raise Refused(
                status.invalid(self._versions(resource)[0].kind_subject, key.name, [error])
            )
        if damage := self.damage(resource, key.namespace, key.name):
            raise NotStored(status.internal_error(damage))
        with self._writing:
            if self.get(resource, key.namespace, key.name) is not expected:
                raise Stale
            revision = self.revision + 1
            self._record(Change(key, revision, None if removed else draft.at(revision).body))
            self.written.add(resource)
            return super()._commit(resource, expected, draft, removed)

    def mark_and_remove(self, resource: str, expected: Record, marked: Record) -> Record:
        """Watchers see two changes, but the journal gets one, so no crash can part them."""
        key = key_of(resource, expected.namespace, expected.name)
        with self._writing:
            if self.get(resource, key.namespace, key.name) is not expected:
                raise Stale
            self._record(Change(key, self.revision + 2, None))
            self.written.add(resource)
            marked = super()._commit(resource, expected, marked, removed=False)
            return super()._commit(resource, marked, marked, removed=True)

    def _record(self, change: Change) -> None:
        if not self._is_open:
            raise NotStored(status.unavailable("the cluster has been closed"))
        try:
            self._save_notes()
            if change.key in self._startup.numbers:
                warning = self._record_startup_object(change)
            else:
                warning = self._journal.record(change)
        except Exception as error:
            self.has_failed = True
            why = f"the change could not be stored: {str(error) or repr(error)}"
            logger().error("%s: %s", "/".join(filter(None, change.key)), why)
            raise NotStored(status.internal_error(why)) from error
        if warning and isinstance(warning, str):
            logger().warning("%s", warning)
            vars(self._thread).setdefault("warnings", []).append(warning)

    def _record_startup_object(self, change: Change) -> str | None:
        """In each case one entry decides, and the next opening puts the other right."""
        origin, key, warning = self._origin, frozenset([change.key]), None
        if change.body is None:
            after = origin._replace(changed=origin.changed - key, deleted=origin.deleted | key)
            is_journaled = change.key in origin.changed
            revision = self.revision if is_journaled else change.revision
            self._journal.record(Change(CLUSTER, revision, after.notes()[CLUSTER]))
            try:
                warning = self._journal.record(change) if is_journaled else None
            except Exception:
                self._note({CLUSTER: origin.notes()[CLUSTER]})
                raise
            self._note_origin(after, {CLUSTER: after.notes()[CLUSTER]}, change.revision)
        else:
            after = origin._replace(changed=origin.changed | key, deleted=origin.deleted - key)
            warning = self._journal.record(change)
            self._note_origin(after, origin.notes(), change.revision)
        self._origin = after
        return warning

    def _note_origin(self, origin: Origin, saved: dict[Key, bytes], revision: int = 0) -> None:
        notes = origin.notes().items()
        self._note({key: body for key, body in notes if body != saved.get(key)}, revision)

    def note_hybrid(self, is_hybrid: bool) -> None:
        """Whether objects may lie in namespaces that another cluster holds."""
        with self._writing:
            if is_hybrid != self._was_hybrid:
                self._was_hybrid = is_hybrid
                self._note({_HYBRID: b"{}" if is_hybrid else None})

    def _note(self, notes: Mapping[Key, bytes | None], revision: int = 0) -> None:
        """A store that cannot be written to is still read, so this may wait for a later write."""
        self._unsaved.update(notes)
        with suppress(Exception):
            self._save_notes(revision)

    def _save_notes(self, revision: int = 0) -> None:
        for key, body in list(self._unsaved.items()):
            self._journal.record(Change(key, revision or self.revision, body))
            del self._unsaved[key]

    def take_warnings(self) -> list[str]:
        """What the journal has said of this thread's writes."""
        return vars(self._thread).pop("warnings", [])

    def signing_key(self, fresh: bytes) -> bytes:
        with self._writing:
            if self._signing_key is None:
                self._signing_key = orjson.dumps({"key": fresh.hex()})
                if self._is_open:
                    self._note({_SIGNING_KEY: self._signing_key})
        return bytes.fromhex(orjson.loads(self._signing_key)["key"])

    def fork(self) -> Store:
        # What is read later would depend on what this store has done by then.
        for resource in [*self._catalog.built_ins.schemas.digest("startup"), *self._dormant]:
            self._collection(resource)
        twin = super().fork()
        twin._initial = lambda _: ()
        for resource, entries in self._dormant.copy().items():
            twin._collections[resource] = Collection(
                _unserved(entries), self._limits, self._horizon
            )
        twin._key = self.signing_key(b"") if self._signing_key else None
        return twin

    def close(self) -> None:
        with self._writing:
            self._is_open = False
        super().close()
