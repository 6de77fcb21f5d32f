"""Nobody hands out a right that they do not hold, unless they may `escalate` or `bind`.

The real server judges this after all mutation and before validation. So it is the last `mutate`,
although it changes nothing.
"""

from collections.abc import Sequence

from ....domain.json_types import Object
from ....domain.objects import status
from ....domain.objects.paths import with_metadata
from ....domain.objects.wording import quote
from ....domain.rbac.attributes import Attributes
from ....domain.rbac.grants import GROUP, escalation, holdings
from ....domain.rbac.rules import EVERYTHING
from ....domain.rbac.subjects import MASTERS
from ..access.authorizer import allows, attributes_of, grants
from ..access.references import referred
from ..call import Call
from ..refusal import Refused
from .attempt import DELETE, Attempt

_COLLECTORS_FIELDS = dict.fromkeys(("ownerReferences", "finalizers", "managedFields", "selfLink"))


def mutate(attempt: Attempt) -> Object:
    if attempt.operation == DELETE or MASTERS in attempt.call.user.groups:
        return attempt.object
    if not _is_garbage_collection(attempt.object, attempt.old):
        check = _binding_problem if "roleRef" in attempt.object else _role_problem
        if problem := check(attempt):
            raise Refused(status.forbidden(attempt.type.subject, attempt.name, problem))
    return attempt.object


def _is_garbage_collection(new: Object, old: Object | None) -> bool:
    return old is not None and (
        with_metadata(new, **_COLLECTORS_FIELDS) == with_metadata(old, **_COLLECTORS_FIELDS)
    )


def _beyond_holdings(call: Call, rules: Sequence[Object]) -> str | None:
    held = holdings(grants(call.plane, call.user, call.namespace))
    return escalation(call.user, held, rules, call.type.subject)


def _role_problem(attempt: Attempt) -> str | None:
    call = attempt.call
    if allows(call.plane, call.user, attributes_of(call, "escalate")).allowed:
        return None
    if problem := _beyond_holdings(call, attempt.object.get("rules") or ()):
        return problem
    versions = (attempt.object, attempt.old or {})
    gathers = any(role.get("aggregationRule", {}).get("clusterRoleSelectors") for role in versions)
    if gathers and _beyond_holdings(call, EVERYTHING):
        return "must have cluster-admin privileges to use the aggregationRule"
    return None


def _binding_problem(attempt: Attempt) -> str | None:
    call, role = attempt.call, attempt.object["roleRef"]
    kind, name = role["kind"], role["name"]
    if kind not in ("Role", "ClusterRole"):
        raise Refused(status.failure(f"unsupported role reference kind: {quote(kind)}"))
    plural = f"{kind.lower()}s"
    bind = Attributes("bind", role["apiGroup"], plural, namespace=call.namespace, name=name)
    if allows(call.plane, call.user, bind).allowed:
        return None
    if kind == "Role" and not call.namespace:
        raise Refused(status.bad_request("Namespace parameter required."))
    namespace = call.namespace if kind == "Role" else ""
    bound = referred(call.plane, f"{plural}.{GROUP}", name, namespace, call.type.subject)
    return _beyond_holdings(call, bound.get("rules") or ())
