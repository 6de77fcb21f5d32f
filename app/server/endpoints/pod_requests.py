"""Bindings and evictions: objects that ask for something to be done to a pod, and are not kept."""

from collections.abc import Callable

import orjson
from attrs import evolve

from ....domain.json_types import Object
from ....domain.kinds.core.binding import bind as bound
from ....domain.kinds.core.pods import eviction
from ....domain.objects import status
from ....domain.objects.field_errors import invalid
from ....domain.objects.names import path_segment
from ....domain.objects.paths import put
from ....domain.objects.status import Subject
from ....domain.objects.user import API_SERVER, API_SERVER_MANAGER
from ....domain.objects.wording import join_problems, quote
from ....domain.patch.managers import track_update
from ....domain.routing.options import WriteOptions, delete_options
from ....ports.kube_api import Response
from ..admission import chain
from ..admission.attempt import CREATE, Attempt
from ..call import Call
from ..catalog.resource_type import ResourceType
from ..refusal import Refused, or_refuse
from ..replies import plain_reply
from ..retries import tries
from ..store.store import Stale
from ..verbs import pipeline
from ..verbs.bodies import Proposal, read_body
from ..verbs.deletes import check_preconditions, delete_object
from ..verbs.views import view_of
from ..verbs.writes import check_stored, options_of

_DONE = orjson.dumps(
    {"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Success", "code": 201}
)
_BINDING = Subject("", "pods/binding")
_UNSAFE = "ignoreStoreReadErrorWithClusterBreakingPotential"


def _admitted(call: Call, type_: ResourceType) -> Attempt:
    options = options_of(call, "CreateOptions")
    obj = pipeline.in_namespace(call, read_body(call, options.validation, type_).object)
    if chain.calls_out(call.plane):  # nothing else ever sees who owns its fields
        writer = view_of(evolve(call, type=type_)).writer(options.manager)
        obj = track_update(writer, type_.blank, obj, None)
    attempt = Attempt(call, CREATE, type_, obj, None, options.dry_run, options.given)
    attempt = attempt._replace(object=chain.mutate(attempt))
    if call.name and call.name != attempt.object["metadata"].get("name"):
        message = f"name in URL does not match name in {type_.kind} object"
        raise Refused(status.bad_request(message))
    return attempt


def _usable(name: str) -> str:
    """The `bindings` resource takes the pod's name from the body, where no route checks it."""
    if not name:
        raise Refused(status.bad_request("Name parameter required."))
    if problems := path_segment(name):
        message = f"Name parameter invalid: {quote(name)}: {';'.join(problems)}"
        raise Refused(status.bad_request(message))
    return name


def _change_pod(call: Call, change: Callable[[Object], Object], *, dry_run: bool) -> Object:
    """Write to the pod directly: no admission sees this, and no manager comes to own it."""
    type_, store = call.type, call.plane.store
    for _ in tries(call.plane):
        record = store.get(type_.collection, call.namespace, call.name)
        if record is None:
            raise Refused(status.not_found(type_.subject, call.name))
        pod = type_.load(record)
        changed = change(pod)
        if dry_run or changed == pod:
            return pod
        try:
            return type_.load(store.swap(type_.collection, record, type_.draft(changed)))
        except Stale:
            continue
    raise Refused(status.conflict(type_.subject, call.name))


def bind(call: Call) -> Response:
    catalog = call.plane.catalog
    attempt = _admitted(call, catalog.built_ins.kind("v1", "Binding"))
    binding = attempt.object
    if errors := list(attempt.type.rules.validate(binding)):
        raise Refused(status.failure(join_problems(errors)))
    chain.validate(attempt)
    on_pod = evolve(call, type=catalog.type("v1", "pods"), name=_usable(attempt.name))

    def assign(pod: Object) -> Object:
        for field in ("uid", "resourceVersion"):
            check_stored(on_pod, binding, pod, field)
        result = bound(pod, binding, call.plane.now())
        return or_refuse(result.alt(lambda why: status.conflict(_BINDING, on_pod.name, why)))

    _change_pod(on_pod, assign, dry_run=attempt.dry_run)
    return plain_reply(call, _DONE, 201)


def evict(call: Call) -> Response:
    plane = call.plane
    attempt = _admitted(call, plane.catalog.built_ins.kind("policy/v1", "Eviction"))
    given = _delete_options(attempt)
    chain.validate(attempt)
    pod = plane.find(call.type.collection, call.name, call.namespace)
    if pod is None:
        raise Refused(status.not_found(call.type.subject, call.name))
    options = or_refuse(delete_options(given))
    check_preconditions(call, options, pod)
    budgets = plane.objects("poddisruptionbudgets.policy", call.namespace)
    if budget := or_refuse(eviction.budget_to_charge(pod, budgets)):
        _charge(call, budget, dry_run=options.dry_run)

    def mark(pod: Object) -> Object:
        check_preconditions(call, options, pod)
        return eviction.marked_as_evicted(pod, plane.now())

    marked = _change_pod(call, mark, dry_run=options.dry_run)
    same_pod = options._replace(preconditions={"uid": marked["metadata"]["uid"]})
    delete_object(call, same_pod, admit=False)
    return plain_reply(call, _DONE, 201)


def _delete_options(attempt: Attempt) -> Object:
    given = attempt.object.get("deleteOptions", {})
    if given.get(_UNSAFE):
        detail = "can not be set for pod eviction, try after removing the option"
        error = invalid(f"deleteOptions.{_UNSAFE}", True, detail)
        raise Refused(status.invalid(attempt.type.kind_subject, attempt.name, [error]))
    in_query, in_body = attempt.options.get("dryRun"), given.get("dryRun")
    if in_query and in_body and in_query != in_body:
        both = f"[{' '.join(in_query)}] and [{' '.join(in_body)}]"
        message = f"Non-matching dry-run options in request and content: {both}"
        raise Refused(status.failure(message))
    return put(given, ("dryRun",), in_query or in_body)


def _charge(call: Call, budget: Object, *, dry_run: bool) -> None:
    """The check runs inside the swap, so that racing evictions cannot overspend."""
    plane = call.plane
    if dry_run:
        or_refuse(eviction.charge(budget, call.name, plane.now()))
        return
    type_ = plane.catalog.type("policy/v1", "poddisruptionbudgets")
    own = Call(plane, API_SERVER, type_, call.namespace, budget["metadata"]["name"], "status")
    writer = view_of(own).writer(API_SERVER_MANAGER)

    def propose(live: Object) -> Proposal:
        charged = or_refuse(eviction.charge(live, call.name, plane.now()))
        return Proposal(track_update(writer, live, charged, None))

    pipeline.update(own, WriteOptions(API_SERVER_MANAGER), propose)
