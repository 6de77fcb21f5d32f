"""The parts with which webhooks, policies and bindings say what requests they are for."""

from collections.abc import Mapping, Sequence

from ...json_types import Json, Object
from ...objects.field_errors import Errors, duplicate, invalid, not_supported, required
from ...objects.metadata import validate_label_selector
from ...objects.names import path_segment, qualified_name
from ...schema.typed import Default
from ..checks import each, most_items, named, one_of, present, repeated, required_name

FAILURE_POLICIES = ("Fail", "Ignore")
MATCH_POLICIES = ("Equivalent", "Exact")
MATCH_ALL: Object = {"matchPolicy": "Equivalent", "namespaceSelector": {}, "objectSelector": {}}
DEFAULTS: Mapping[str, Default] = {
    "admissionregistration.v1.MatchResources": MATCH_ALL,
    "admissionregistration.v1.RuleWithOperations": {"scope": "*"},
    "admissionregistration.v1.NamedRuleWithOperations": {"scope": "*"},
}
_OPERATIONS = ("*", "CONNECT", "CREATE", "DELETE", "UPDATE")
_SCOPES = ("*", "Cluster", "Namespaced")
_MOST_CONDITIONS = 64


def _listed(path: str, values: list[str] | None, what: str) -> Errors:
    if values and "*" in values and len(values) > 1:
        return [invalid(path, values, f"if '*' is present, must not specify other {what}")]
    return present(path, values)


def validate_rule(rule: Object, path: str) -> Errors:
    yield from _listed(f"{path}.operations", rule.get("operations"), "operations")
    for at, operation in each(f"{path}.operations", rule.get("operations")):
        yield from one_of(at, operation, _OPERATIONS)
    yield from _listed(f"{path}.apiGroups", rule.get("apiGroups"), "API groups")
    yield from _listed(f"{path}.apiVersions", rule.get("apiVersions"), "API versions")
    for at, version in each(f"{path}.apiVersions", rule.get("apiVersions")):
        yield from present(at, version)
    yield from _validate_resources(rule.get("resources", []), f"{path}.resources")
    yield from one_of(f"{path}.scope", rule.get("scope"), _SCOPES)


def _validate_resources(resources: list[str], path: str) -> Errors:
    yield from present(path, resources)
    earlier: set[str] = set()
    for index, entry in enumerate(resources):
        yield from present(f"{path}[{index}]", entry)
        resource, slash, subresource = entry.partition("/")
        for wider in (f"{resource}/*", f"*/{subresource}") if slash else ():
            if wider in earlier:
                detail = f"if '{wider}' is present, must not specify {entry}"
                yield invalid(f"{path}[{index}]", entry, detail)
        earlier.add(entry)
    if "*/*" in resources and len(resources) > 1:
        yield invalid(path, resources, "if '*/*' is present, must not specify other resources")
    # The real server looks only at the last entry that has no subresource.
    bare = [entry for entry in resources if entry and "/" not in entry]
    if "*" in bare and bare[-1] != "*":
        detail = "if '*' is present, must not specify other resources without subresources"
        yield invalid(path, resources, detail)


def validate_selectors(holder: Object, path: str) -> Errors:
    for key in ("namespaceSelector", "objectSelector"):
        yield from validate_label_selector(holder.get(key), f"{path}.{key}")


def validate_match_resources(match: Object, path: str) -> Errors:
    if match["matchPolicy"] not in MATCH_POLICIES:
        yield not_supported(f"{path}.matchPolicy", match["matchPolicy"], MATCH_POLICIES)
    yield from validate_selectors(match, path)
    for key in ("resourceRules", "excludeResourceRules"):
        for at, rule in each(f"{path}.{key}", match.get(key)):
            seen: set[Json] = set()
            for place, name in each(f"{at}.resourceNames", rule.get("resourceNames")):
                yield from named(place, name, path_segment)
                if repeated(seen, name):
                    yield duplicate(place, name)
            yield from validate_rule(rule, at)


def validate_conditions(conditions: Sequence[Object], path: str, *, params: bool) -> Errors:
    from ...admission.expressions import Scope, expression_errors

    yield from most_items(path, conditions, _MOST_CONDITIONS)
    seen: set[Json] = set()
    for at, condition in each(path, conditions):
        if source := condition["expression"].strip():
            yield from expression_errors(f"{at}.expression", source, Scope(params), "condition")
        else:
            yield required(f"{at}.expression")
        yield from required_name(f"{at}.name", condition["name"], qualified_name)
        if condition["name"] and repeated(seen, condition["name"]):
            yield duplicate(f"{at}.name", condition["name"])
