"""DELETE, of one object or of a collection."""

from typing import NamedTuple

import orjson
from attrs import evolve
from returns.result import Failure

from ....domain.json_types import Object
from ....domain.objects import status
from ....domain.objects.deletion import Outcome, plan_deletion, with_propagation
from ....domain.objects.paths import with_metadata, without
from ....domain.objects.record import Record, encode_object
from ....domain.objects.wording import quote
from ....domain.routing.options import DeleteOptions, delete_options, delete_options_in_query
from ....domain.schema.reading import read
from ....ports.kube_api import Response
from ..admission import chain
from ..admission.attempt import DELETE, Attempt
from ..call import Call
from ..keepers.keeper import keeper_of
from ..refusal import Refused, or_refuse
from ..replies import body_reply, check_view, list_reply, plain_reply
from ..retries import tries
from ..store.store import Stale
from .bodies import decode_body
from .reads import select

_PRECONDITIONS = (
    ("uid", "UID", "deleted and then recreated"),
    ("resourceVersion", "ResourceVersion", "modified"),
)
_NO_OPTIONS = delete_options({}).unwrap()


class Deleted(NamedTuple):
    object: Object  # its last state
    removed: bool


def _options(call: Call) -> DeleteOptions:
    if not call.request.body:
        if not call.query:
            return _NO_OPTIONS
        return or_refuse(delete_options_in_query(call.query).bind(delete_options))
    type_ = call.plane.catalog.built_ins.kind("meta.k8s.io/v1", "DeleteOptions")
    document = decode_body(call, type_)
    reading = document.bind(lambda decoded: read(type_.reader, decoded.value or {}))
    if isinstance(reading, Failure):
        raise Refused(status.failure(reading.failure()))
    given = reading.unwrap().object
    if (kind := given.get("kind", type_.kind)) != type_.kind:
        raise Refused(
            status.failure(f'no kind {quote(kind)} is registered for version "meta.k8s.io/v1"')
        )
    return or_refuse(delete_options(without(given, "apiVersion", "kind")))


def delete(call: Call) -> Response:
    options = _options(call)
    obj, removed = delete_object(call, options)
    if not removed or call.type.rules.returns_deleted:
        accepted = not removed and options.given.get("orphanDependents") is False
        return body_reply(call, encode_object(obj), 202 if accepted else 200)
    details = call.type.subject.details(call.name) | {"uid": obj["metadata"]["uid"]}
    success = {"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Success"}
    return plain_reply(call, orjson.dumps(success | {"details": details}))


def delete_collection(call: Call) -> Response:
    options = _options(call)
    check_view(call.format, listing=True)
    records, metadata = select(call)
    for record in records:
        try:
            one = evolve(call, namespace=record.namespace, name=record.name, in_bulk=True)
            delete_object(one, options)
        except Refused as refusal:
            if refusal.status.code != 404:
                raise
    return list_reply(call, records, metadata)


def delete_object(call: Call, options: DeleteOptions, *, admit: bool = True) -> Deleted:
    """An eviction has been admitted as what it is, and is not admitted again as a delete."""
    type_ = call.type
    for _ in tries(call.plane):
        record = call.plane.store.get(type_.collection, call.namespace, call.name)
        old = type_.load(record) if record else None
        attempt = Attempt(call, DELETE, type_, {}, old, options.dry_run, options.given)
        if record is None or old is None:
            raise Refused(status.not_found(type_.subject, call.name))
        check_preconditions(call, options, old)
        outcome = _plan(call, options, old)
        if admit:
            _admit(attempt, outcome)
        if options.dry_run:
            return Deleted(outcome.marked or old, outcome.removed)
        try:
            return _carry_out(call, record, old, outcome)
        except Stale:
            continue
    raise Refused(status.conflict(type_.subject, call.name))


def _admit(attempt: Attempt, outcome: Outcome) -> None:
    """Admission is shown the options as the server has filled them in."""
    rules, filled = attempt.type.rules, {}
    if rules.grace and outcome.marked:
        filled["gracePeriodSeconds"] = outcome.marked["metadata"]["deletionGracePeriodSeconds"]
    if rules.terminate and attempt.old:
        uid = attempt.old["metadata"]["uid"]
        filled["preconditions"] = attempt.options.get("preconditions", {}) | {"uid": uid}
    if filled:
        attempt = attempt._replace(options={**attempt.options, **filled})
    chain.mutate(attempt)
    chain.validate(attempt)


def check_preconditions(call: Call, options: DeleteOptions, obj: Object) -> None:
    for key, label, cause in _PRECONDITIONS:
        found = obj["metadata"][key]
        if (wanted := options.preconditions.get(key, found)) != found:
            if call.type.rules.terminate:
                why = f"{label} in precondition: {wanted}, {label} in object meta: {found}"
                why = f"Precondition failed: {why}"
                raise Refused(status.conflict(call.type.subject, call.name, why))
            why = (
                f"the {label} in the precondition ({wanted}) does not match the {label} in record "
                f"({found}). The object might have been {cause}"
            )
            raise Refused(status.conflict(call.type.kind_subject, call.name, why))


def _plan(call: Call, options: DeleteOptions, obj: Object) -> Outcome:
    rules = call.type.rules
    orphans = rules.orphans_by_default is not None
    if rules.orphans_by_default and options.policy is None:
        call.warnings.append(rules.orphans_by_default)
    unorphaned = options.given.get("orphanDependents") is False
    policy = rules.unorphaned_policy if unorphaned else options.policy

    def propagate(obj: Object) -> Object:
        return (
            with_propagation(obj, policy, orphans_by_default=orphans) if rules.propagates else obj
        )

    if rules.terminate and "deletionTimestamp" not in obj["metadata"]:
        occasion = call.occasion()
        marked = with_metadata(propagate(obj), deletionTimestamp=occasion.now)
        marked = rules.terminate(marked, occasion)
        lingers = marked["metadata"].get("finalizers") or (rules.held and rules.held(marked))
        return Outcome(marked, removed=not lingers)
    if rules.held and rules.held(obj):
        return Outcome(None, removed=False)
    return plan_deletion(obj, call.plane.clock.now(), options.grace, rules.grace, propagate)


def _carry_out(call: Call, record: Record, old: Object, outcome: Outcome) -> Deleted:
    type_, store = call.type, call.plane.store
    keeper, latest = keeper_of(call.plane, type_), record
    if outcome.marked is not None and outcome.marked != old:
        write = store.mark_and_remove if outcome.removed else store.swap
        latest = write(type_.collection, record, type_.draft(outcome.marked))
    elif outcome.removed:
        latest = store.remove(type_.collection, latest)
    if latest is not record:
        keeper.stored(record, None if outcome.removed else latest)
    return Deleted(
        with_metadata(outcome.marked or old, resourceVersion=str(latest.revision)), outcome.removed
    )
