"""The policies by which a Job fails or succeeds early."""

from returns.result import Failure

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import (
    Errors,
    duplicate,
    invalid,
    non_negative,
    required,
    too_long,
)
from ...objects.wording import Verbatim, quote
from ..checks import each, most_items, named, one_of, repeated
from ..layouts import as_struct
from .indexes import parse_indexes

_MOST_RULES, _MOST_EXIT_CODES, _MOST_INDEX_BYTES = 20, 255, 64 * 1024
_ACTIONS = ("Count", "FailIndex", "FailJob", "Ignore")


def _chosen(path: str, value: str, choices: tuple[str, ...]) -> Errors:
    if value:
        return one_of(path, value, choices)
    return [required(path, f"valid values: [{' '.join(map(quote, choices))}]")]


def validate_failure_policy(spec: Object, path: str) -> Errors:
    rules = spec["podFailurePolicy"]["rules"]
    pod = spec["template"]["spec"]
    containers = {
        each["name"] for each in (pod["containers"] or []) + pod.get("initContainers", [])
    }
    yield from most_items(f"{path}.rules", rules, _MOST_RULES)
    for at, rule in each(f"{path}.rules", rules):
        if rule["action"] == "FailIndex" and "backoffLimitPerIndex" not in spec:
            detail = "requires the backoffLimitPerIndex to be set"
            yield invalid(f"{at}.action", "FailIndex", detail)
        yield from _chosen(f"{at}.action", rule["action"], _ACTIONS)
        yield from _validate_triggers(rule, at, containers)


def _validate_triggers(rule: Object, path: str, containers: set[str]) -> Errors:
    codes, conditions = rule.get("onExitCodes"), rule.get("onPodConditions")
    if codes:
        yield from _validate_exit_codes(codes, f"{path}.onExitCodes", containers)
    yield from most_items(f"{path}.onPodConditions", conditions, _MOST_RULES)
    for at, pattern in each(f"{path}.onPodConditions", conditions):
        yield from named(f"{at}.type", pattern["type"], names.qualified_name)
        yield from _chosen(f"{at}.status", pattern["status"], ("False", "True", "Unknown"))
    if codes and conditions:
        detail = "specifying both OnExitCodes and OnPodConditions is not supported"
        yield invalid(path, Verbatim(), detail)
    elif not codes and not conditions:
        detail = "specifying one of OnExitCodes and OnPodConditions is required"
        yield invalid(path, Verbatim(), detail)


def _validate_exit_codes(codes: Object, path: str, containers: set[str]) -> Errors:
    yield from _chosen(f"{path}.operator", codes["operator"], ("In", "NotIn"))
    if "containerName" in codes and codes["containerName"] not in containers:
        detail = "must be one of the container or initContainer names in the pod template"
        yield invalid(f"{path}.containerName", codes["containerName"], detail)
    values = codes["values"]
    if not values:
        yield invalid(f"{path}.values", values, "at least one value is required")
        return
    yield from most_items(f"{path}.values", values, _MOST_EXIT_CODES)
    seen: set[int] = set()
    for at, value in each(f"{path}.values", values):
        if value == 0 and codes["operator"] == "In":
            yield invalid(at, value, "must not be 0 for the In operator")
        if repeated(seen, value):
            yield duplicate(at, value)
    if values != sorted(values):
        yield invalid(f"{path}.values", values, "must be ordered")


def shown_success_policy(policy: Object | None) -> Object | None:
    if policy is None:
        return None
    rules = policy["rules"] or ()
    shown = [as_struct(rule, succeededIndexes=None, succeededCount=None) for rule in rules]
    return {"Rules": shown or None}


def shown_failure_policy(policy: Object | None) -> Object | None:
    if policy is None:
        return None
    return {"Rules": [_shown_failure_rule(rule) for rule in policy["rules"] or ()] or None}


def _shown_failure_rule(rule: Object) -> Object:
    codes = rule.get("onExitCodes")
    patterns = [as_struct(each, type="", status="") for each in rule.get("onPodConditions", ())]
    return {
        "Action": rule["action"],
        "OnExitCodes": codes and as_struct(codes, containerName=None, operator="", values=None),
        "OnPodConditions": patterns or None,
    }


def validate_success_policy(spec: Object, path: str) -> Errors:
    policy = spec["successPolicy"]
    if spec.get("completionMode") != "Indexed":
        yield invalid(path, shown_success_policy(policy), "requires indexed completion mode")
        return
    if not policy["rules"]:
        detail = "at least one rules must be specified when the successPolicy is specified"
        yield required(f"{path}.rules", detail)
    yield from most_items(f"{path}.rules", policy["rules"], _MOST_RULES)
    for at, rule in each(f"{path}.rules", policy["rules"]):
        if not rule:
            detail = "at least one of succeededCount or succeededIndexes must be specified"
            yield required(at, detail)
        elif "completions" in spec:
            yield from _validate_success_rule(rule, at, spec["completions"])


def _validate_success_rule(rule: Object, path: str, completions: int) -> Errors:
    bounds = {"specified completions": completions}
    if (text := rule.get("succeededIndexes")) is not None:
        at = f"{path}.succeededIndexes"
        if len(text.encode()) > _MOST_INDEX_BYTES:
            yield too_long(at, _MOST_INDEX_BYTES)
        parsed = parse_indexes(text, completions)
        if isinstance(parsed, Failure):
            yield invalid(at, text, f"error parsing succeededIndexes: {parsed.failure()}")
        total = sum(map(len, parsed.value_or([])))
        bounds["indexes in the specified succeededIndexes field"] = total
    if (count := rule.get("succeededCount")) is not None:
        yield from non_negative(f"{path}.succeededCount", count)
        for what, most in bounds.items():
            if count > most:
                detail = f"must be less than or equal to {most} (the number of {what})"
                yield invalid(f"{path}.succeededCount", count, detail)
