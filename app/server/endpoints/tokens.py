"""Issuing and reviewing the tokens of service accounts."""

from returns.result import Failure

from ....domain.json_types import Object
from ....domain.objects import status
from ....domain.objects.field_errors import invalid
from ....domain.objects.paths import with_metadata, without
from ....domain.objects.status import Subject
from ....domain.objects.times import format_time
from ....domain.objects.user import ADMINISTRATOR
from ....domain.objects.wording import quote
from ....domain.rbac.subjects import ANONYMOUS
from ....domain.rbac.tokens import OWN_AUDIENCES, claims_for, looks_issued, reference
from ....ports.kube_api import Response
from ..access.credentials import is_administrators, sign, verify
from ..access.references import referred
from ..admission import chain
from ..call import Call
from ..plane import Plane
from ..refusal import Refused
from ..replies import object_reply
from .questions import received, validate

_REQUEST = Subject("authentication.k8s.io", "TokenRequest")
_INVALID = "invalid bearer token"


def issue(call: Call) -> Response:
    plane = call.plane
    attempt = received(call, plane.catalog.built_ins.kind(f"{_REQUEST.group}/v1", _REQUEST.name))
    account = _account(call, attempt.object["metadata"])
    spec = attempt.object["spec"]
    spec = spec | {"audiences": spec["audiences"] or list(OWN_AUDIENCES)}
    request = with_metadata(attempt.object, **reference(account), creationTimestamp=plane.now())
    request |= {"spec": spec, "status": attempt.type.blank["status"]}
    validate(attempt._replace(object=request), _REQUEST)
    bound = {} if spec["boundObjectRef"] is None else _bound(call, spec["boundObjectRef"])
    now = int(plane.clock.now())
    answer = {
        "token": sign(plane, claims_for(account, spec, bound, now, plane.new_uid())),
        "expirationTimestamp": format_time(now + spec["expirationSeconds"]),
    }
    return object_reply(call, request | {"status": answer}, 201)


def _account(call: Call, given: Object) -> Object:
    if given.get("name", call.name) != call.name:
        detail = "must match the service account name if specified"
        error = invalid("metadata.name", given["name"], detail)
        raise Refused(status.invalid(_REQUEST, call.name, [error]))
    type_ = call.type
    account = referred(call.plane, type_.collection, call.name, call.namespace, type_.subject)
    uid = account["metadata"]["uid"]
    if given.get("uid", uid) != uid:
        why = (
            f"the UID in the token request ({given['uid']}) "
            f"does not match the UID of the service account ({uid})"
        )
        raise Refused(status.conflict(_REQUEST, call.name, why))
    return account


def _bound(call: Call, given: Object) -> Object:
    """The claims that tie a token to the object that `given` names."""
    kind, name, api_version = (given.get(key, "") for key in ("kind", "name", "apiVersion"))
    group, _, version = (api_version if api_version.count("/") < 2 else "").rpartition("/")
    if group or kind not in ("Pod", "Secret", "Node"):
        message = f"cannot bind token to object of type {group}/{version}, Kind={kind}"
        raise Refused(status.bad_request(message))
    plural, namespace = f"{kind.lower()}s", "" if kind == "Node" else call.namespace
    found = referred(call.plane, plural, name, namespace, Subject("", plural))
    claims = {kind.lower(): reference(found)} | (_placement(call, found) if kind == "Pod" else {})
    if given.get("uid") not in (None, found["metadata"]["uid"]):
        why = (
            f"the UID in the bound object reference ({given['uid']}) does not match the UID in "
            "record. The object might have been deleted and then recreated"
        )
        raise Refused(status.conflict(Subject("", kind), name, why))
    return claims


def _placement(call: Call, pod: Object) -> Object:
    if pod["spec"].get("serviceAccountName") != call.name:
        message = (
            f"cannot bind token for serviceaccount {quote(call.name)} "
            "to pod running with different serviceaccount name."
        )
        raise Refused(status.bad_request(message))
    if not (name := pod["spec"].get("nodeName")):
        return {}
    node = call.plane.find("nodes", name)
    return {"node": reference(node) if node else {"name": name}}


def review(call: Call) -> Response:
    attempt = received(call, call.type)
    spec = attempt.object["spec"]
    if not spec.get("token"):
        raise Refused(status.bad_request("token is required for TokenReview in authentication"))
    chain.validate(attempt)
    answer = without(attempt.object["status"], "authenticated") | _verdict(call.plane, spec)
    return object_reply(call, attempt.object | {"status": answer}, 201)


def _verdict(plane: Plane, spec: Object) -> Object:
    # The real server reads the token as it would read a header.
    token, wanted = spec["token"].rstrip().partition(" ")[0], spec.get("audiences", OWN_AUDIENCES)
    if not token:
        return {"authenticated": True, "user": ANONYMOUS.as_object(), "audiences": wanted}
    own = [audience for audience in OWN_AUDIENCES if audience in wanted]
    if own and is_administrators(plane, token):
        return {"authenticated": True, "user": ADMINISTRATOR.as_object(), "audiences": own}
    if not looks_issued(token):
        return {"error": _INVALID}
    verified = verify(plane, token, wanted)
    if isinstance(verified, Failure):
        return {"error": f"[{_INVALID}, {verified.failure()}]"}
    user, audiences = verified.unwrap()
    return {"authenticated": True, "user": user.as_object(), "audiences": audiences}
