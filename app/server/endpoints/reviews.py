"""Who am I, and what may I, or somebody else, do?"""

from ....domain.json_types import Object
from ....domain.kinds.authorization.access_reviews import evaluation_error
from ....domain.objects import status
from ....domain.objects.status import Subject
from ....domain.rbac.attributes import of_review
from ....domain.rbac.grants import holdings
from ....domain.rbac.subjects import user_of_review
from ....ports.kube_api import Response
from ..access.authorizer import allows, grants
from ..admission import chain
from ..call import Call
from ..refusal import Refused
from ..replies import object_reply
from .questions import received, validate


def access(call: Call) -> Response:
    attempt = received(call, call.type)
    validate(attempt, Subject(call.type.group, ""))
    spec = attempt.object["spec"]
    user = call.user if call.type.kind == "SelfSubjectAccessReview" else user_of_review(spec)
    answer = allows(call.plane, user, of_review(spec)).as_object()
    return object_reply(
        call, attempt.object | {"status": _remarked(answer, evaluation_error(spec))}, 201
    )


def rules(call: Call) -> Response:
    attempt = received(call, call.type)
    namespace = attempt.object["spec"].get("namespace")
    if not namespace:
        raise Refused(status.bad_request("no namespace on request"))
    chain.validate(attempt)
    held = holdings(grants(call.plane, call.user, namespace))
    answer = {
        "resourceRules": [rule for rule in held.rules if "resources" in rule],
        "nonResourceRules": [rule for rule in held.rules if "nonResourceURLs" in rule],
        "incomplete": False,
    }
    return object_reply(call, call.type.blank | {"status": _remarked(answer, held.problem)}, 201)


def identity(call: Call) -> Response:
    chain.validate(received(call, call.type))
    answer = {
        "metadata": {"creationTimestamp": call.plane.now()},
        "status": {"userInfo": call.user.as_object()},
    }
    return object_reply(call, call.type.blank | answer, 201)


def _remarked(answer: Object, error: str) -> Object:
    return answer | {"evaluationError": error} if error else answer
