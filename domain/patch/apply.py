"""Server-side apply.

The applier comes to own exactly what its configuration states. Changing a field that another
manager owns is a conflict, and a field that the applier no longer states is removed unless someone
else owns it too.
"""

from collections.abc import Iterator

from returns.result import Failure, Result, Success

from ..codec.json import decode_json, encode_json
from ..json_types import Json, Object
from ..objects import status
from ..objects.excess import MOST_LISTED
from ..objects.metadata import ANNOTATIONS_LIMIT, annotations_size
from ..objects.paths import dig, put, same, with_metadata, without
from ..objects.status import Status
from ..objects.times import parse_moment
from ..objects.wording import escape_markup
from .apply_merge import merge, misfits, prune
from .field_set import FieldSet, describe, difference, intersection, members, union, union_of
from .fields import Unkeyed, compare, stated_fields
from .managers import (
    APPLY,
    Holding,
    Manager,
    Writer,
    after_losses,
    changes_by_version,
    ledger_of,
    record_update,
    with_ledger,
)

_LAST_APPLIED = ("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")
_KUBECTL = "kubectl"


def apply(
    writer: Writer, blank: Object, live: Object, config: Object, *, force: bool
) -> Result[Object, Status]:
    """Merge `config` into `live`, which is `blank` when the object does not exist yet."""
    is_untracked = "uid" in live["metadata"] and "managedFields" not in live["metadata"]
    if is_untracked and (problem := next(_unkeyed(writer, live), None)):
        why = f"failed to convert new object ({title(live)}) to smd typed: {problem}"
        return Failure(status.failure(f"failed to create manager for existing fields: {why}"))
    entries = dig(config, "metadata", "managedFields")
    if type(entries) is list and all(_is_readable(writer, entry) for entry in entries):
        return Failure(status.bad_request("metadata.managedFields must be nil"))
    if problems := misfits(writer.shape, config):
        listed = problems[0] if len(problems) == 1 else "\n  ".join(["errors:", *problems])
        return Failure(
            status.failure(f"failed to create typed patch object ({title(config)}): {listed}")
        )
    try:
        applied = _apply(writer, blank, live, config, force)
    except Unkeyed as problem:
        message = f"failed to create typed live object ({title(live)}): {problem}"
        return Failure(status.failure(message))
    if any(entry and not _is_readable(writer, entry) for entry in entries or ()):
        # They stay in, for the reader to refuse.
        return applied.map(lambda obj: with_metadata(obj, managedFields=entries))
    return applied


def _is_readable(writer: Writer, entry: Json) -> bool:
    """The real server overlooks a configuration's `managedFields` if it cannot read them."""
    alone = {"metadata": {"managedFields": [entry]}}
    if type(entry) is not dict or any("expected" in why for why in misfits(writer.shape, alone)):
        return False
    return entry.get("time") is None or parse_moment(str(entry["time"])) is not None


def _unkeyed(writer: Writer, obj: Object) -> Iterator[str]:
    return (problem for problem in misfits(writer.shape, obj) if "associative list" in problem)


def title(obj: Object) -> str:
    group, _, version = obj["apiVersion"].rpartition("/")
    namespace, name = (dig(obj, "metadata", key) or "" for key in ("namespace", "name"))
    return f"{namespace}/{name}; {group}/{version}, Kind={obj['kind']}"


def _apply(
    writer: Writer, blank: Object, live: Object, config: Object, force: bool
) -> Result[Object, Status]:
    ledger = ledger_of(live)
    if not ledger and "uid" in live["metadata"]:
        ledger = record_update(writer, {}, blank, live, "before-first-apply")
    applier = writer.manager(APPLY)
    before = ledger.pop(applier, None)
    stated = stated_fields(writer.shape, config)

    merged = merge(writer.shape, live, config)
    if before is not None:
        owned = union_of([stated, *(_as_here(writer, live, held) for held in ledger.values())])
        released = _as_here(writer, live, before)
        # The name is stated and never released, so metadata itself always stays.
        merged = prune(writer.shape, merged, released, {"f:metadata": {}} | owned)
    merged = {**merged, "metadata": merged.get("metadata") or {}}

    changes = changes_by_version(writer, live, merged)
    conflicts = {
        manager: contested
        for manager, held in ledger.items()
        if (contested := intersection(changes(held.api_version).written, held.fields))
    }
    if conflicts and writer.name == _KUBECTL:
        own = _applied_client_side(writer, live)
        conflicts = {
            who: rest for who, fields in conflicts.items() if (rest := difference(fields, own))
        }
    if conflicts and not force:
        return Failure(_conflict(conflicts))

    after = after_losses(writer, ledger, changes)
    time = writer.now if not same(merged, live) else before.time if before else None
    after[applier] = Holding(writer.ownable(stated), writer.api_version, time)
    if writer.name == _KUBECTL and dig(merged, *_LAST_APPLIED):
        merged = _with_last_applied(merged, config)
    return Success(with_ledger(merged, after))


def _as_here(writer: Writer, live: Object, held: Holding) -> FieldSet:
    """A holding's fields in the writer's version: what goes when they are removed in their own."""
    if held.api_version == writer.api_version:
        return held.fields
    there, back = writer.other_layout(held.api_version), writer.other_layout(writer.api_version)
    if there is None or back is None:
        return held.fields
    (shape, convert), fields = there, without(held.fields, "f:metadata")
    converted = convert(live)
    rest = difference(stated_fields(shape, converted), fields)
    bare = prune(shape, converted, fields, rest)
    removed = compare(writer.shape, live, back[1](bare)).removed
    return union(without(removed, "f:metadata"), difference(held.fields, fields))


def _applied_client_side(writer: Writer, live: Object) -> FieldSet:
    """The fields that still hold what `kubectl apply` gave them: kubectl may take those over."""
    document = decode_json((dig(live, *_LAST_APPLIED) or "").encode()).value_or(None)
    last = document.value if document else None
    if dig(last, "apiVersion") != writer.api_version or misfits(writer.shape, last):
        return {}
    written, removed = compare(writer.shape, last, with_metadata(live, managedFields=None))
    return difference(difference(stated_fields(writer.shape, last), written), removed)


def _with_last_applied(merged: Object, config: Object) -> Object:
    """Keep the annotation current, so that going back to client-side apply stays safe."""
    text = escape_markup(encode_json(put(config, _LAST_APPLIED, None)).decode()) + "\n"
    updated = put(merged, _LAST_APPLIED, text)
    annotations = {key: value or "" for key, value in updated["metadata"]["annotations"].items()}
    fits = annotations_size(annotations) <= ANNOTATIONS_LIMIT
    return updated if fits else put(merged, _LAST_APPLIED, None)


def _conflict(conflicts: dict[Manager, FieldSet]) -> Status:
    every = [(who, path) for who in sorted(conflicts) for path in members(conflicts[who])]
    paths: dict[Manager, list[str]] = {}
    for who, steps in every[:MOST_LISTED]:
        paths.setdefault(who, []).append(describe(steps))
    causes = [
        {"reason": "FieldManagerConflict", "message": f"conflict with {manager}", "field": path}
        for manager, contested in paths.items()
        for path in contested
    ]
    if len(causes) == 1:
        summary = f"1 conflict: {causes[0]['message']}: {causes[0]['field']}"
    else:
        blocks = ("\n- ".join([f"conflicts with {who}:", *each]) for who, each in paths.items())
        summary = f"{len(every)} conflicts: " + "\n".join(blocks)
    return Status(409, "Conflict", f"Apply failed with {summary}", {"causes": causes})
