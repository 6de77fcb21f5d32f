"""A policy can reveal its params, so whoever names them must be allowed to read them."""

from ....domain.json_types import Object
from ....domain.objects import status
from ....domain.objects.field_errors import forbidden
from ....domain.objects.paths import dig
from ....domain.objects.user import User
from ....domain.objects.wording import go_value
from ....domain.rbac.attributes import Attributes
from ..access import gate
from ..call import Call
from ..catalog.resource_type import ResourceType
from ..refusal import Refused
from .attempt import DELETE, Attempt
from .chain import POLICIES


def validate(attempt: Attempt) -> None:
    call, spec = attempt.call, attempt.object.get("spec", {})
    key, check = (
        ("paramKind", _policy) if call.type.resource == POLICIES else ("paramRef", _binding)
    )
    if attempt.operation == DELETE or key not in spec:
        return
    if all(spec.get(each) == dig(attempt.old, "spec", each) for each in (key, "policyName")):
        return
    if why := check(call, spec):
        errors = [forbidden(f"spec.{key}", why)]
        raise Refused(status.invalid(call.type.kind_subject, attempt.name, errors))


def _type_of(call: Call, kind: Object | None) -> ResourceType | None:
    return call.plane.catalog.type_of_kind(kind["apiVersion"], kind["kind"]) if kind else None


def _may_get(call: Call, type_: ResourceType | None, reference: Object) -> bool:
    group, resource = (type_.group, type_.plural) if type_ else ("*", "*")
    namespace, name = reference.get("namespace", "*"), reference.get("name", "*")
    asked = Attributes("get", group, resource, "", namespace, name)
    return gate.allows(call.plane, call.user, asked).allowed


def _shown(user: User) -> str:
    extra = {key: list(values) for key, values in user.extra.items()}
    return f"user &{{{user.name} {user.uid} {go_value(list(user.groups))} {go_value(extra)}}}"


def _policy(call: Call, spec: Object) -> str | None:
    kind = spec["paramKind"]
    if _may_get(call, _type_of(call, kind), {}):
        return None
    return (
        f'{_shown(call.user)} must have "get" permission on all objects of the referenced '
        f"paramKind (kind={kind['kind']}, apiVersion={kind['apiVersion']})"
    )


def _binding(call: Call, spec: Object) -> str | None:
    policy = call.plane.find(POLICIES, spec["policyName"])
    kind = dig(policy, "spec", "paramKind")
    type_ = _type_of(call, kind)
    if _may_get(call, type_, spec["paramRef"]):
        return None
    lacks = f'{_shown(call.user)} does not have "get" permission'
    if policy is None:
        unknown = f"get policy {spec['policyName']}"
    elif kind and type_ is None:
        unknown = f"resolve paramKind &{{{kind['apiVersion']} {kind['kind']}}}"
    else:
        return f"{lacks} on the object referenced by paramRef"
    return (
        f"unable to {unknown} to determine minimum required permissions and "
        f"{lacks} for all groups, versions and resources"
    )
