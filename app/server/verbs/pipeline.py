"""The one way in which objects are created and changed.

A proposal goes through mutating admission, the kind's preparation and validation, and validating
admission, and is then swapped in for the record that it started from. If another writer came
first, it all runs again. No lock is held meanwhile, and nothing is stored until the swap.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import orjson

from ....domain.json_types import Object
from ....domain.kinds import preparation
from ....domain.objects import status
from ....domain.objects.deletion import is_released
from ....domain.objects.excess import first_few
from ....domain.objects.field_errors import EXCUSED, FieldError, invalid
from ....domain.objects.identity import SUFFIX_BYTES, generated_name
from ....domain.objects.metadata import without_repeated_owners
from ....domain.objects.paths import carry, same, with_metadata
from ....domain.objects.record import Record, encode_object
from ....domain.patch.managers import same_but_for_times
from ....domain.routing.list_options import parse_revision
from ....domain.routing.options import WriteOptions
from ....domain.schema.erased import Erased, restored
from ..access.gate import require
from ..admission import chain
from ..admission.attempt import CREATE, UPDATE, Attempt
from ..call import Call
from ..keepers.keeper import keeper_of
from ..plane import MAX_BODY
from ..refusal import Refused, or_refuse
from ..retries import tries
from ..store.store import Stale
from .bodies import Proposal
from .views import View, view_of

_MOST_GENERATED_NAMES = 8


class Written(NamedTuple):
    body: bytes  # the object as the client is to see it
    created: bool = False


def create(call: Call, options: WriteOptions, sent: Proposal) -> Written:
    """The object is well typed and in the call's namespace, and its ownership has been recorded."""
    attempt = Attempt(call, CREATE, call.type, sent.object, None, options.dry_run, options.given)
    obj = _admitted(attempt)
    metadata = obj["metadata"]
    prefix = None if metadata.get("name") else metadata.get("generateName")
    for _ in range(_MOST_GENERATED_NAMES if prefix else 1):
        if prefix:
            obj = with_metadata(
                obj, name=generated_name(prefix, call.plane.entropy.take(SUFFIX_BYTES))
            )
        try:
            return _insert(attempt.about(obj), sent.erased)
        except Stale:
            continue
    name = obj["metadata"]["name"]
    existing = call.plane.find(call.type.collection, name, call.namespace)
    terminating = existing is not None and "deletionTimestamp" in existing["metadata"]
    raise Refused(status.already_exists(call.type.subject, name, terminating=terminating))


def update(
    call: Call,
    options: WriteOptions,
    propose: Callable[[Object], Proposal],
    *,
    may_create: bool = False,
) -> Written:
    """`propose` goes from what the client would read to what it wants, with ownership recorded.

    If there is no object and one may be created, it starts from the blank one.
    """
    type_, store, view = call.type, call.plane.store, view_of(call)
    for _ in tries(call.plane):
        record = store.get(type_.collection, call.namespace, call.name)
        try:
            if record is not None:
                return _replace(view, options, record, propose)
            if not may_create:
                raise Refused(status.not_found(type_.subject, call.name))
            sent = propose(type_.blank)
            obj = with_metadata(sent.object, resourceVersion=None)
            attempt = Attempt(call, CREATE, type_, obj, None, options.dry_run, options.given)
            return _insert(attempt.about(_admitted(attempt)), sent.erased)
        except Stale:
            continue
    raise Refused(status.conflict(type_.subject, call.name))


def _admitted(attempt: Attempt) -> Object:
    obj = chain.mutate(attempt)
    metadata, repeated = without_repeated_owners(obj["metadata"])
    if repeated:
        attempt.call.warnings.append(
            ".metadata.ownerReferences contains duplicate entries; API server dedups owner "
            "references in 1.20+, and may reject such requests as early as 1.24; please fix your "
            f"requests; duplicate UID(s) observed: {', '.join(repeated)}"
        )
    return in_namespace(attempt.call, {**obj, "metadata": metadata} if repeated else obj)


def in_namespace(call: Call, obj: Object) -> Object:
    given = obj["metadata"].get("namespace", "")
    if given == call.namespace:
        return obj
    if given and call.namespace:
        message = (
            "the namespace of the provided object does not match the namespace sent on the request"
        )
        raise Refused(status.bad_request(message))
    return with_metadata(obj, namespace=call.namespace or None)


def _insert(attempt: Attempt, erased: Sequence[Erased]) -> Written:
    call, type_ = attempt.call, attempt.call.type
    plane, rules, occasion = call.plane, type_.rules, call.occasion()
    obj = with_metadata(attempt.object, uid=plane.new_uid(), creationTimestamp=occasion.now)
    keeper = keeper_of(plane, type_)
    with keeper.reserve(attempt.about(obj)) as obj:
        blank = type_.blank if "status" in type_.subresources else None
        call.warnings += rules.early_warnings(obj)
        obj = preparation.prepare_create(rules, obj, blank, occasion)
        name = obj["metadata"].get("name", "")
        judged = restored(obj, preparation.told_apart(rules, erased)) if erased else obj
        errors = preparation.create_errors(rules, judged, namespaced=type_.namespaced)
        if errors := errors + keeper.errors(obj, None):
            raise Refused(status.invalid(type_.subject_of(obj), name, errors))
        call.warnings += first_few(rules.warnings(obj, None))
        if call.name:  # it was let in as an update or a patch
            require(call, "create")
        attempt = attempt.about(obj)
        chain.validate(attempt)
        whole = rules.read_back(obj)
        if attempt.dry_run:
            with chain.within_quota(attempt):
                if plane.store.get(type_.collection, call.namespace, name):
                    raise Stale
            if damage := plane.store.damage(type_.collection, call.namespace, name):
                raise Refused(status.internal_error(damage))
            return Written(encode_object(type_.as_if_stored(whole)), created=True)
        if (given := obj["metadata"].get("resourceVersion")) and parse_revision(given).value_or(0):
            raise Refused(
                status.failure("resourceVersion should not be set on objects to be created")
            )
        draft = _storable(call, type_.draft(whole))
        if whole is not obj:
            draft = draft._replace(lacks_defaults=True)
        with chain.within_quota(attempt):
            record = plane.store.swap(type_.collection, None, draft)
    keeper.stored(None, record)
    return Written(type_.present(record).body, created=True)


def _replace(
    view: View, options: WriteOptions, record: Record, propose: Callable[[Object], Proposal]
) -> Written:
    call, type_ = view.call, view.call.type
    rules, facet = type_.rules, type_.facet(call.subresource)
    old = type_.load(record)
    shown = view.show(old)
    sent = propose(shown)
    attempt = Attempt(call, UPDATE, view.type, sent.object, shown, options.dry_run, options.given)
    new = _at_revision(call, view.absorb(_admitted(attempt), old), record.revision)
    keeper = keeper_of(call.plane, type_)
    whole = Attempt(call, UPDATE, type_, new, old, options.dry_run, options.given)
    with keeper.reserve(whole) as new:
        erased = sent.erased and preparation.told_apart(rules, sent.erased)
        has_status = "status" in type_.subresources
        new = preparation.prepare_update(
            rules, facet, restored(new, erased), old, call.occasion(), has_status=has_status
        )
        found = preparation.update_errors(rules, facet, new, old, namespaced=type_.namespaced)
        new = type_.reader(new, []) if erased else new
        errors = found and _unexcused(call, found)
        if errors := errors + keeper.errors(new, old):
            raise Refused(status.invalid(type_.subject_of(new), call.name, errors))
        call.warnings += first_few((facet or rules).warnings(new, old))
        chain.validate(_as_validated(view, attempt.about(view.show(new))))
        released = is_released(new, old) and not (rules.held and rules.held(new))
        is_current = record.layout == type_.stored_type.layout and not record.lacks_defaults
        if not released and is_current and _is_unchanged(new, old):
            return Written(encode_object(view.for_client(old)))
        with chain.within_quota(attempt._replace(object=new, old=old)):
            if options.dry_run:
                return Written(encode_object(view.for_client(type_.as_if_stored(new))))
            stored = _store(call, record, None if released else new)
    if stored is not record:
        keeper.stored(record, stored)
    if stored is not None and view.type is type_:
        return Written(type_.present(stored).body)
    return Written(encode_object(view.for_client(type_.load(stored) if stored else new)))


def _unexcused(call: Call, found: list[FieldError]) -> list[FieldError]:
    """The others become warnings."""
    call.warnings += [str(error) for error in found if error.reason == EXCUSED]
    return [error for error in found if error.reason != EXCUSED]


def _as_validated(view: View, attempt: Attempt) -> Attempt:
    """Validating admission is not shown who owns a `Scale`."""
    if view.type is view.call.type or attempt.old is None:
        return attempt
    new, old = (with_metadata(obj, managedFields=None) for obj in (attempt.object, attempt.old))
    return attempt._replace(object=new, old=old)


def _store(call: Call, record: Record, new: Object | None) -> Record | None:
    store, type_ = call.plane.store, call.type
    if new is None:
        store.remove(type_.collection, record)
        return None
    draft = _converted(call, record, new) if type_.rules.conversion else type_.draft(new)
    if not record.lacks_defaults and draft.at(record.revision).body == record.body:
        return record
    return store.swap(type_.collection, record, _storable(call, draft))


def _storable(call: Call, draft: Record) -> Record:
    """etcd takes half of what a request may hold. Built-in kinds go there as smaller protobuf.

    A program that sets its own limit, or defines its own type, has no etcd to be true to.
    """
    type_, limit = call.type, call.plane.max_body
    is_json = type_.definition or type_.group == "apiextensions.k8s.io"
    if is_json and limit == MAX_BODY and not type_.in_code:
        limit //= 2
    if len(draft.body) > limit:
        # The real server tries once more without the record of ownership.
        bare = with_metadata(orjson.loads(draft.body), managedFields=None)
        draft = type_.stored_type.draft(bare)
    if len(draft.body) > limit:
        raise Refused(status.failure("etcdserver: request is too large"))
    return draft


def _converted(call: Call, record: Record, new: Object) -> Record:
    """A conversion may lose detail, so the half that is not being written stays as it is stored."""
    type_, stored_type = call.type, call.type.stored_type
    stored = type_.to_stored(new)
    if "status" in type_.subresources:
        stored = carry(
            stored, stored_type.load(record), ("spec" if call.subresource else "status",)
        )
    return stored_type.draft(stored)


def _at_revision(call: Call, obj: Object, revision: int) -> Object:
    """Hold the client to the resourceVersion that it gave, if any."""
    given, subject = obj["metadata"].get("resourceVersion", ""), call.type.subject
    if given == str(revision):
        return obj
    wanted = or_refuse(parse_revision(given).alt(status.failure))
    if wanted not in (0, revision):
        raise Refused(status.conflict(subject, call.name))
    if not wanted and call.type.rules.update_needs_version:
        error = invalid("metadata.resourceVersion", 0, "must be specified for an update")
        raise Refused(status.invalid(subject, call.name, [error]))
    return with_metadata(obj, resourceVersion=str(revision))


def _is_unchanged(new: Object, old: Object) -> bool:
    bare_new = with_metadata(new, managedFields=None)
    return same(bare_new, with_metadata(old, managedFields=None)) and same_but_for_times(new, old)
