"""ValidatingAdmissionPolicies, each through each of its bindings and for each of their params."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import orjson
from returns.result import Failure, Result, Success

from ....domain.admission import policies
from ....domain.admission.matching import Criteria, of_match_resources
from ....domain.admission.policies import Finding, Policy
from ....domain.json_types import Object
from ....domain.objects.labels import selector_from_object
from ..call import Call
from ..catalog.resource_type import ResourceType
from ..plane import Plane
from ..refusal import Refused
from .attempt import Attempt
from .chain import POLICIES, POLICY_BINDINGS
from .inquiry import Inquiry

# So that a broken policy can always be removed, and never breaks authentication or authorization.
_EXEMPT_RESOURCES = (POLICIES, POLICY_BINDINGS)
_EXEMPT_GROUPS = ("authentication.k8s.io", "authorization.k8s.io")


class _Binding(NamedTuple):
    name: str
    criteria: Criteria
    reference: Object | None
    actions: list[str]


_NO_BINDING = _Binding("", of_match_resources({}), None, [])


@lru_cache(maxsize=512)
def _policy(body: bytes) -> Policy:
    return Policy(orjson.loads(body))


def _bound(plane: Plane) -> list[tuple[Policy, list[_Binding]]]:
    by_policy: dict[str, list[_Binding]] = {}
    for obj in plane.objects(POLICY_BINDINGS):
        name, spec = obj["metadata"]["name"], obj["spec"]
        criteria = of_match_resources(spec.get("matchResources", {}))
        binding = _Binding(name, criteria, spec.get("paramRef"), spec["validationActions"])
        by_policy.setdefault(spec["policyName"], []).append(binding)
    records = plane.store.page(POLICIES).records
    return [(_policy(r.body), by_policy[r.name]) for r in records if r.name in by_policy]


def validate(attempt: Attempt) -> None:
    call = attempt.call
    if call.type.resource in _EXEMPT_RESOURCES or call.type.group in _EXEMPT_GROUPS:
        return
    inquiry, refusal = Inquiry(attempt), None
    for policy, bindings in call.plane.derived(_bound, POLICIES, POLICY_BINDINGS):
        version = inquiry.version_for(policy.criteria)
        for binding, finding in _findings(inquiry, version, policy, bindings) if version else ():
            if finding.always_denies or "Deny" in binding.actions:
                refusal = refusal or _refusal(attempt, policy, binding, finding)
            elif "Warn" in binding.actions:
                call.warnings.append(policies.warning_of(policy.name, binding.name, finding))
    if refusal:
        raise refusal


def _refusal(attempt: Attempt, policy: Policy, binding: _Binding, finding: Finding) -> Refused:
    why = policies.denial_of(policy.name, binding.name, finding)
    return Refused(policies.with_reason(attempt.forbidden(why, {"message": why}).status, finding))


def _findings(
    inquiry: Inquiry, version: str, policy: Policy, bindings: list[_Binding]
) -> Iterator[tuple[_Binding, Finding]]:
    kind, catalog = policy.param_kind, inquiry.call.plane.catalog
    param_type = catalog.type_of_kind(kind["apiVersion"], kind["kind"]) if kind else None
    if kind and param_type is None:
        group, _, kind_version = kind["apiVersion"].rpartition("/")
        why = (
            "failed to configure policy: failed to find resource referenced by paramKind: "
            f"'{group}/{kind_version}, Kind={kind['kind']}'"
        )
        yield from ((_NO_BINDING, each) for each in policy.failing(why, always_denies=True))
        return
    for binding in bindings:
        if inquiry.version_for(binding.criteria):
            params = _params(inquiry.call, param_type, binding.reference)
            yield from ((binding, each) for each in _judge(inquiry, version, policy, params))


def _judge(
    inquiry: Inquiry, version: str, policy: Policy, params: Result[list[Object | None], str]
) -> list[Finding]:
    if isinstance(params, Failure):
        why = f"failed to configure binding: {params.failure()}"
        return policy.failing(why, always_denies=True)
    namespace = inquiry.namespace and policies.namespace_as_shown(inquiry.namespace)
    variables = inquiry.bindings(version) | {"namespaceObject": namespace}
    return [found for p in params.unwrap() for found in policy.judge(variables | {"params": p})]


def _params(
    call: Call, type_: ResourceType | None, reference: Object | None
) -> Result[list[Object | None], str]:
    if type_ is None or reference is None:
        return Success([None])
    namespace = reference.get("namespace", call.namespace if type_.namespaced else "")
    if type_.namespaced and not namespace:
        return Failure(
            "cannot use namespaced paramRef in policy binding that matches cluster-scoped resources"
        )
    if namespace and not type_.namespaced:
        return Failure("paramRef.namespace must not be provided for a cluster-scoped `paramKind`")
    store = call.plane.store
    if "name" in reference:
        named = store.get(type_.collection, namespace, reference["name"])
        records = [named] if named else []
    else:
        selector = selector_from_object(reference["selector"]).unwrap()
        listed = store.page(type_.collection, namespace).records
        records = [record for record in listed if selector.matches(record.labels)]
    if not records and reference["parameterNotFoundAction"] == "Deny":
        return Failure("no params found for policy binding with `Deny` parameterNotFoundAction")
    return Success([type_.load(record) for record in records])
