"""The two passes over a request: overrides, and then validation.

An error refuses the request, and nothing of the overrides is kept. The exception is an update or
delete of a policy: there the failing policy is passed over, so that it can always be withdrawn.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from ..json_types import Json, Object
from ..objects import status
from ..objects.paths import dig, put, same, without
from ..objects.status import Status, Subject
from ..objects.wording import join_problems
from .conditions import condition_refusal
from .cue import apply_cue, cue_refusal
from .kinds import CLUSTER_OVERRIDE, GROUP, OVERRIDE, VALIDATE, is_policy
from .needs import Asking, Unavailable
from .origins import apply_origin
from .outcomes import ErrorType, Outcome, RuleError
from .patches import patched
from .policy_set import PolicySet
from .reading import Policy, Rule, all_faults, read_policy
from .references import Context
from .reviews import Judgement, Request
from .templates import apply_template
from .withdrawal import is_beyond_policies, survives_errors

_NAMESPACE = ("metadata", "namespace")
_CONDITION = ("template", "condition")


def mutate(policies: PolicySet, request: Request) -> Asking[Judgement]:
    if request.operation not in ("CREATE", "UPDATE") or is_beyond_policies(request):
        return Judgement(request.subject)
    obj = located = _located(request)
    namespace = str(dig(located, *_NAMESPACE) or "")
    outcomes: list[Outcome] = []
    for kind, home in ((CLUSTER_OVERRIDE, ""), (OVERRIDE, namespace)):
        for policy in policies.selecting(obj, kind, home):
            first = len(outcomes)
            try:
                obj = yield from _override(policy, obj, request, outcomes)
            except RuleError as error:
                outcomes[first:] = [each._replace(change=None) for each in outcomes[first:]]
                outcomes.append(_failed(policy, error))
                if not survives_errors(request):
                    return Judgement(request.subject, outcomes, _refusal(outcomes[-1]))
    if _writes_a_policy(request):
        obj = _with_defaults(obj)
    return Judgement(request.subject if obj is located else _as_given(obj, request), outcomes)


def validate(policies: PolicySet, request: Request) -> Asking[Judgement]:
    if is_beyond_policies(request):
        return Judgement(request.subject)
    subject = _located(request)
    if _writes_a_policy(request) and (errors := (yield from all_faults(read_policy(subject)))):
        name = str(dig(subject, "metadata", "name") or "")
        refusal = status.invalid(Subject(GROUP, subject["kind"]), name, errors)
        return Judgement(request.subject, (), refusal)
    outcomes: list[Outcome] = []
    for policy in policies.selecting(subject, VALIDATE):
        try:
            outcome = yield from _verdict(policy, request.operation, Context(subject, request.old))
        except RuleError as error:
            outcome = _failed(policy, error)
        outcomes.append(outcome)
        if outcome.refused or (outcome.error_type and not survives_errors(request)):
            return Judgement(request.subject, outcomes, _refusal(outcome))
    return Judgement(request.subject, outcomes)


def _lacks_its_namespace(request: Request) -> bool:
    subject = request.subject
    is_namespace = (subject.get("apiVersion"), subject.get("kind")) == ("v1", "Namespace")
    return bool(request.namespace) and not is_namespace and not dig(subject, *_NAMESPACE)


def _located(request: Request) -> Object:
    if _lacks_its_namespace(request):
        return put(request.subject, _NAMESPACE, request.namespace)
    return request.subject


def _as_given(obj: Object, request: Request) -> Object:
    """Without the namespace that the subject was only lent."""
    if not _lacks_its_namespace(request) or dig(obj, *_NAMESPACE) != request.namespace:
        return obj
    given = request.subject.get("metadata")
    metadata = without(obj["metadata"], "namespace")
    if given and "namespace" in given:
        metadata["namespace"] = given["namespace"]
    return (
        without(obj, "metadata") if given is None and not metadata else obj | {"metadata": metadata}
    )


def _writes_a_policy(request: Request) -> bool:
    if request.operation not in ("CREATE", "UPDATE") or not is_policy(request.subject):
        return False
    return request.old is None or not same(request.subject.get("spec"), request.old.get("spec"))


def _with_defaults(policy: Object) -> Object:
    def defaulted(rule: Json) -> Json:
        condition = dig(rule, *_CONDITION)
        is_set = type(condition) is not dict or condition.get("affectMode")
        return rule if is_set else put(rule, (*_CONDITION, "affectMode"), "reject")

    path = ("spec", VALIDATE.rules)
    rules = dig(policy, *path)
    return put(policy, path, list(map(defaulted, rules))) if type(rules) is list else policy


def _failed(policy: Policy, error: RuleError) -> Outcome:
    message = f"policy {policy.name} failed: {error}"
    return Outcome(policy.kind, policy.name, error.error_type or "unknown", message=message)


def _refusal(outcome: Outcome) -> Status:
    return Status(403 if outcome.refused else 500, "", outcome.message)


@contextmanager
def _evaluating(rule: Rule, part: str, error_type: ErrorType) -> Iterator[None]:
    try:
        yield
    except (RuleError, Unavailable) as error:
        own = error.error_type if isinstance(error, RuleError) else None
        raise RuleError(f"{rule.path}.{part}: {error}", own or error_type) from None


def _rules(policy: Policy, operation: str) -> Asking[list[Rule]]:
    if (policy.faults or policy.doubts) and (errors := (yield from all_faults(policy))):
        raise RuleError(f"it is invalid: {join_problems(errors)}", _error_type(errors[0].field))
    return [rule for rule in policy.rules if operation in rule.operations]


def _error_type(field: str) -> ErrorType:
    if "Ref." in field:
        return "prepare_cue_params_error"
    if field.endswith(".cue") or ".template" in field:
        return "cue_execute_error"
    return "cue_origin_error" if ".origin[" in field else "unknown"


def _override(
    policy: Policy, obj: Object, request: Request, outcomes: list[Outcome]
) -> Asking[Object]:
    """Adds to `outcomes` for each rule that runs without an error."""
    for rule in (yield from _rules(policy, request.operation)):
        changed = yield from _overridden(rule, Context(obj, request.old, policy.namespace))
        change = None if same(obj, changed) else (obj, changed)
        outcomes.append(Outcome(policy.kind, policy.name, change=change, overriders=rule.masked))
        obj = changed if change else obj
    return obj


def _overridden(rule: Rule, context: Context) -> Asking[Object]:
    obj, overriders = context.subject, rule.body
    if "template" in overriders:
        with _evaluating(rule, "template", "cue_execute_error"):
            obj = yield from apply_template(overriders["template"], context)
    if overriders.get("cue"):
        with _evaluating(rule, "cue", "cue_execute_error"):
            obj = yield from apply_cue(overriders["cue"], context._replace(subject=obj))
    if "plaintext" in overriders:
        with _evaluating(rule, "plaintext", "unknown"):
            obj = patched(obj, overriders["plaintext"])
    for index, origin in enumerate(overriders.get("origin", ())):
        with _evaluating(rule, f"origin[{index}]", "cue_origin_error"):
            obj = apply_origin(origin, obj, context.old)
    return obj


def _verdict(policy: Policy, operation: str, context: Context) -> Asking[Outcome]:
    for rule in (yield from _rules(policy, operation)):
        message = None
        if "template" in rule.body:
            with _evaluating(rule, "template", "cue_execute_error"):
                message = yield from condition_refusal(dig(rule.body, *_CONDITION), context)
        if message is None and rule.body.get("cue"):
            with _evaluating(rule, "cue", "cue_execute_error"):
                message = yield from cue_refusal(rule.body["cue"], context)
        if message is not None:
            message = message or f"refused by policy {policy.name}"
            return Outcome(policy.kind, policy.name, refused=True, message=message)
    return Outcome(policy.kind, policy.name)
