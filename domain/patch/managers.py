"""`metadata.managedFields`: who owns which fields, and how every write changes that.

A write takes the fields that it changes from all other managers, and a removed field is no one's.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from ..json_types import Json, Object
from ..objects.paths import with_metadata, without
from ..objects.wording import quote
from ..schema.erased import Erased, restored
from ..schema.shape import Shape
from . import field_set
from .field_set import FieldSet, difference, union, without_subtrees
from .fields import Changes, Unkeyed, compare

APPLY, UPDATE = "Apply", "Update"
_MOST_UPDATERS = 10
_SERVER_METADATA = (
    "name",
    "namespace",
    "creationTimestamp",
    "selfLink",
    "uid",
    "generation",
    "managedFields",
    "resourceVersion",
)
_NEVER_OWNED = field_set.of_paths(
    [["apiVersion"], ["kind"], ["metadata"], *(["metadata", key] for key in _SERVER_METADATA)]
)


class Manager(NamedTuple):
    name: str
    operation: str
    api_version: str  # empty for an applier, which stays one manager across versions
    subresource: str

    def __str__(self) -> str:
        through = f" with subresource {quote(self.subresource)}" if self.subresource else ""
        using = f" using {self.api_version}" if self.operation == UPDATE else ""
        return quote(self.name) + through + using


class Holding(NamedTuple):
    fields: FieldSet
    api_version: str
    time: str | None


Ledger: TypeAlias = dict[Manager, Holding]


class Writer(NamedTuple):
    """One write, as ownership sees it."""

    name: str
    api_version: str
    subresource: str
    now: str
    shape: Shape
    unowned: FieldSet
    # For a version that lays its fields out differently: its shape, and a way to convert to it.
    other_layout: Callable[[str], tuple[Shape, Callable[[Object], Object]] | None]

    def manager(self, operation: str, name: str | None = None) -> Manager:
        version = self.api_version if operation == UPDATE else ""
        return Manager(self.name if name is None else name, operation, version, self.subresource)

    def ownable(self, fields: FieldSet) -> FieldSet:
        return difference(without_subtrees(fields, self.unowned), _NEVER_OWNED)


def ledger_of(obj: Object) -> Ledger:
    """The ledger of an object whose entries the server wrote or has checked."""
    ledger = {}
    for entry in obj["metadata"].get("managedFields", ()):
        version, operation = entry["apiVersion"], entry["operation"]
        manager = Manager(
            entry.get("manager", ""),
            operation,
            version if operation == UPDATE else "",
            entry.get("subresource", ""),
        )
        ledger[manager] = Holding(entry.get("fieldsV1", {}), version, entry.get("time"))
    return ledger


def checked_entries(entries: Iterable[Object]) -> list[Object] | None:
    """Entries from a client with their sets in canonical form; None if one is unusable."""
    checked = []
    for entry in entries:
        fields = field_set.parse(entry.get("fieldsV1", {}))
        well_formed = entry.get("apiVersion") and entry.get("fieldsType") == "FieldsV1"
        if fields is None or not well_formed or entry.get("operation") not in (APPLY, UPDATE):
            return None
        checked.append(entry | {"fieldsV1": without(fields, ".")})
    return checked


def _entry_order(pair: tuple[Manager, Holding]) -> tuple[str, ...]:
    manager, held = pair
    return manager.operation, held.time or "", manager.name, held.api_version, manager.subresource


def with_ledger(obj: Object, ledger: Ledger) -> Object:
    entries = []
    for manager, held in sorted(ledger.items(), key=_entry_order):
        entry = {
            "manager": manager.name,
            "operation": manager.operation,
            "apiVersion": held.api_version,
            "time": held.time,
            "fieldsType": "FieldsV1",
            "fieldsV1": held.fields,
            "subresource": manager.subresource,
        }
        if held.fields:
            entries.append({key: value for key, value in entry.items() if value})
    return with_metadata(obj, managedFields=entries or None)


def _changes(writer: Writer, shape: Shape, before: Object, after: Object) -> Changes:
    written, removed = compare(shape, before, after)
    return Changes(writer.ownable(written), without_subtrees(removed, writer.unowned))


def changes_by_version(writer: Writer, live: Object, new: Object) -> Callable[[str], Changes]:
    """What a write changed, as a manager of any version sees it."""
    live, new = with_metadata(live, managedFields=None), with_metadata(new, managedFields=None)

    known = {writer.api_version: _changes(writer, writer.shape, live, new)}

    def in_version(api_version: str) -> Changes:
        if api_version not in known:
            layout = writer.other_layout(api_version)
            known[api_version] = (
                _changes(writer, layout[0], layout[1](live), layout[1](new))
                if layout
                else known[writer.api_version]
            )
        return known[api_version]

    return in_version


def after_losses(writer: Writer, ledger: Ledger, changes: Callable[[str], Changes]) -> Ledger:
    """Those who wrote through another group are forgotten altogether."""
    group, left = writer.api_version.rpartition("/")[0], {}
    for who, held in ledger.items():
        if held.api_version.rpartition("/")[0] == group:
            written, removed = changes(held.api_version)
            fields = difference(difference(held.fields, written), removed)
            left[who] = Holding(fields, held.api_version, held.time)
    return left


def record_update(writer: Writer, ledger: Ledger, live: Object, new: Object, name: str) -> Ledger:
    changes = changes_by_version(writer, live, new)
    ledger = after_losses(writer, ledger, changes)
    if written := changes(writer.api_version).written:
        manager = writer.manager(UPDATE, name)
        fields = union(ledger[manager].fields, written) if manager in ledger else written
        ledger[manager] = Holding(fields, writer.api_version, writer.now)
    return _with_few_updaters(ledger) if len(ledger) > _MOST_UPDATERS else ledger


def _with_few_updaters(ledger: Ledger) -> Ledger:
    """Fold the oldest updaters of each version into one, so that an object cannot grow forever."""
    ledger = {manager: held for manager, held in ledger.items() if held.fields}
    updaters = sorted((held.time or "", m) for m, held in ledger.items() if m.operation == UPDATE)
    count = len(updaters)
    oldest: dict[str, Manager] = {}
    for _, manager in updaters:
        if count <= _MOST_UPDATERS:
            break
        first = oldest.setdefault(manager.api_version, manager)
        bucket = Manager("ancient-changes", UPDATE, manager.api_version, "")
        if manager in (first, bucket):
            continue
        folded = ledger.pop(bucket if bucket in ledger else first)
        held = ledger.pop(manager)
        ledger[bucket] = held._replace(fields=union(folded.fields, held.fields))
        count -= 1
    return ledger


def track_update(
    writer: Writer, live: Object, new: Object, offered: Json, erased: Sequence[Erased] = ()
) -> Object:
    """`new` with the ownership that follows from a create, update or patch.

    `offered` is the `managedFields` that the client sent: usable entries replace the stored ones,
    and `[]` or `[{}]` clears them. A stored object with no entries is not tracked.
    """
    ledger = ledger_of(live)
    if offered is not None and not writer.subresource:
        if offered in ([], [{}]):
            ledger = {}
        elif offered != live["metadata"].get("managedFields") and (
            given := checked_entries(offered)
        ):
            ledger = ledger_of({"metadata": {"managedFields": given}})
    if not ledger and "uid" in live["metadata"]:
        return with_ledger(new, {})
    counted = erased and [each for each in erased if each.counts_as_a_change(writer.shape, new)]
    sent = restored(new, counted) if counted else new
    try:
        return with_ledger(new, record_update(writer, ledger, live, sent, writer.name))
    except Unkeyed:
        return with_ledger(new, {})


def same_but_for_times(new: Object, old: Object) -> bool:
    """Whether two objects have the same owners, whenever those last wrote."""

    def timeless(obj: Object) -> dict[Manager, tuple[FieldSet, str]]:
        return {manager: held[:2] for manager, held in ledger_of(obj).items()}

    after, before = (len(obj["metadata"].get("managedFields", ())) for obj in (new, old))
    return after == before and timeless(new) == timeless(old)
