"""ValidatingAdmissionPolicyBinding."""

from ...json_types import Json, Object
from ...objects.field_errors import Errors, duplicate, forbidden, invalid, required
from ...objects.metadata import validate_label_selector
from ...objects.names import dns_subdomain, path_segment
from ..checks import each, named, one_of, repeated, required_name, required_one_of
from ..rules import Rules, spec
from ..tables import AGE, NAME, Column, Table
from . import criteria

_EXCLUSIVE = "name and selector are mutually exclusive"


def _validate(binding: Object) -> Errors:
    given = binding["spec"]
    yield from required_name("spec.policyName", given.get("policyName"), dns_subdomain)
    if "paramRef" in given:
        yield from _validate_reference(given["paramRef"], "spec.paramRef")
    if "matchResources" in given:
        yield from criteria.validate_match_resources(given["matchResources"], "spec.matchResources")
    yield from _validate_actions(given.get("validationActions", []), "spec.validationActions")


def _validate_reference(reference: Object, path: str) -> Errors:
    yield from named(f"{path}.name", reference.get("name"), path_segment)
    both = "name" in reference and "selector" in reference
    if both:
        yield forbidden(f"{path}.name", _EXCLUSIVE)
    yield from validate_label_selector(reference.get("selector"), f"{path}.selector")
    if both:
        yield forbidden(f"{path}.selector", _EXCLUSIVE)
    if "name" not in reference and "selector" not in reference:
        yield required(path, "one of name or selector must be specified")
    action = reference.get("parameterNotFoundAction")
    yield from required_one_of(f"{path}.parameterNotFoundAction", action, ("Deny", "Allow"))


def _validate_actions(actions: list[str], path: str) -> Errors:
    seen: set[Json] = set()
    for at, action in each(path, actions):
        yield from one_of(at, action, ("Audit", "Deny", "Warn"))
        if repeated(seen, action):
            yield duplicate(at, action)
    if "Deny" in actions and "Warn" in actions:
        detail = (
            "must not contain both Deny and Warn (repeating the same validation failure "
            "information in the API response and headers serves no purpose)"
        )
        yield invalid(path, actions, detail)
    if not actions:
        yield required(path, "at least one validation action is required")


def _selector_as_struct(selector: Object) -> str:
    pairs = sorted(selector.get("matchLabels", {}).items())
    labels = "".join(f"{key}: {value}," for key, value in pairs)
    expressions = "".join(
        f"LabelSelectorRequirement{{Key:{e['key']},Operator:{e['operator']},"
        f"Values:[{' '.join(e.get('values', ()))}],}},"
        for e in selector.get("matchExpressions", ())
    )
    return (
        f"&LabelSelector{{MatchLabels:map[string]string{{{labels}}},"
        f"MatchExpressions:[]LabelSelectorRequirement{{{expressions}}},}}"
    )


def _reference(binding: Object, _: float) -> str:
    reference = binding["spec"].get("paramRef", {})
    if "name" in reference:
        return f"{reference.get('namespace', '*')}/{reference['name']}"
    return _selector_as_struct(reference["selector"]) if "selector" in reference else "<unset>"


V1 = Rules(
    defaults=criteria.DEFAULTS,
    generation=spec,
    validate=_validate,
    strict_finalizers=False,
    update_needs_version=True,
    table=Table(
        (
            NAME,
            Column("PolicyName", lambda binding, _: binding["spec"].get("policyName", "")),
            Column("ParamRef", _reference),
            AGE,
        )
    ),
)
