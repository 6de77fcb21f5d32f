"""A request as policies see it, their judgement, and both as an AdmissionReview."""

from base64 import b64encode
from collections.abc import Sequence
from typing import NamedTuple

from returns.result import Failure, Result, Success

from ..codec.json import encode_json
from ..json_types import Json, Object
from ..objects.paths import dig, same
from ..objects.status import Status
from .faults import TARGETS
from .outcomes import Outcome
from .patches import difference

_REVIEW = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"}


class Request(NamedTuple):
    operation: str
    subject: Object  # on a delete, the object that is being deleted
    old: Object | None = None  # on an update only
    namespace: str = ""


class Judgement(NamedTuple):
    object: Object  # the very subject, unless it was changed and allowed
    outcomes: Sequence[Outcome] = ()
    refusal: Status | None = None  # 403 by a rule, 422 for an invalid policy, 500 for an error


def request_of(request: Json) -> Result[Request, str]:
    """Read an AdmissionRequest."""
    operation, namespace = dig(request, "operation"), dig(request, "namespace") or ""
    if operation not in TARGETS:
        return Failure(f"request.operation must be one of {', '.join(TARGETS)}")
    field = "oldObject" if operation == "DELETE" else "object"
    subject, old = request.get(field), request.get("oldObject") if operation == "UPDATE" else None
    if type(subject) is not dict or not isinstance(subject.get("metadata"), dict | None):
        return Failure(f"request.{field} must be an object")
    if not isinstance(old, dict | None) or type(namespace) is not str:
        return Failure("request.oldObject must be an object, and request.namespace a string")
    return Success(Request(operation, subject, old, namespace))


def request_in(review: Json) -> Result[Request, str]:
    if any(dig(review, key) != value for key, value in _REVIEW.items()):
        return Failure("the body is no AdmissionReview of admission.k8s.io/v1")
    if type(review.get("request")) is not dict:
        return Failure("the review has no request")
    return request_of(review["request"])


def status_of(refusal: Status) -> Object:
    given = {"status": "Failure", "code": refusal.code, "message": refusal.message}
    return given | (
        {"reason": refusal.reason, "details": refusal.details} if refusal.reason else {}
    )


def answer(review: Json, subject: Object, judgement: Judgement) -> Object:
    uid = dig(review, "request", "uid")
    response: Object = {"uid": uid if type(uid) is str else "", "allowed": not judgement.refusal}
    if judgement.refusal:
        response["status"] = status_of(judgement.refusal)
    elif not same(subject, judgement.object):
        patch = encode_json(list(difference(subject, judgement.object)))
        response |= {"patchType": "JSONPatch", "patch": b64encode(patch).decode()}
    return _REVIEW | {"response": response}
