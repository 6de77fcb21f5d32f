"""ValidatingAdmissionPolicy."""

import re

from ...admission.expressions import Scope, expression_errors
from ...cel.parser import RESERVED
from ...json_types import Json, Object
from ...objects.field_errors import Errors, duplicate, invalid, required
from ...objects.names import dns1035_label, dns_subdomain, qualified_name
from ...objects.paths import carry
from ..checks import each, named, one_of, present, repeated, validate_conditions
from ..custom.json_path import why_unparsable
from ..rules import Facet, Occasion, Rules, spec, with_old_metadata
from ..tables import AGE, NAME, Column, Table
from . import criteria

_REASONS = ("Forbidden", "Invalid", "RequestEntityTooLarge")
_MOST_ANNOTATIONS, _LONGEST_ANNOTATION = 20, 5120
_UNSPECIFIED = "expression is not specified"


def _validate(policy: Object) -> Errors:
    given = policy["spec"]
    scope = Scope("paramKind" in given, {})
    yield from one_of("spec.failurePolicy", given["failurePolicy"], criteria.FAILURE_POLICIES)
    if scope.params:
        yield from _validate_param_kind(given["paramKind"], "spec.paramKind")
    if match := given.get("matchConstraints"):
        yield from criteria.validate_match_resources(match, "spec.matchConstraints")
        yield from present("spec.matchConstraints.resourceRules", match.get("resourceRules"))
    else:
        yield required("spec.matchConstraints")
    conditions = given.get("matchConditions", ())
    yield from criteria.validate_conditions(conditions, "spec.matchConditions", params=scope.params)
    for at, variable in each("spec.variables", given.get("variables")):
        yield from _validate_variable(variable, at, scope)
        if variable["expression"].strip():
            scope.declare(variable["name"], variable["expression"])
    if "validations" not in given and "auditAnnotations" not in given:
        for key in ("validations", "auditAnnotations"):
            detail = "validations or auditAnnotations must contain at least one item"
            yield required(f"spec.{key}", detail)
    for at, validation in each("spec.validations", given.get("validations")):
        yield from _validate_validation(validation, at, scope)
    name = policy["metadata"].get("name", "")
    yield from _validate_annotations(given.get("auditAnnotations", []), name, scope)


def _validate_param_kind(param_kind: Object, path: str) -> Errors:
    api_version, kind = param_kind.get("apiVersion", ""), param_kind.get("kind", "")
    group, _, version = api_version.rpartition("/")
    at = f"{path}.apiVersion"
    if not api_version:
        yield required(at)
    elif "/" in group:
        yield invalid(at, api_version, f"unexpected GroupVersion string: {api_version}")
    else:
        if group and (problems := dns_subdomain(group)):
            yield invalid(at, group, ",".join(problems))
        if not version:
            yield invalid(at, api_version, "version must be specified")
        elif problems := dns1035_label(version):
            yield invalid(at, version, ",".join(problems))
    if not kind:
        yield required(f"{path}.kind")
    elif problems := dns1035_label(kind.lower()):
        detail = f"may have mixed case, but should otherwise match: {','.join(problems)}"
        yield invalid(f"{path}.kind", kind, detail)


def _validate_variable(variable: Object, path: str, scope: Scope) -> Errors:
    name, source = variable["name"], variable["expression"]
    if not name.strip():
        yield required(f"{path}.name", "name is not specified")
    elif name in RESERVED or not re.fullmatch("[_a-zA-Z][_a-zA-Z0-9]*", name):
        yield invalid(f"{path}.name", name, "must be a valid CEL identifier")
    if source.strip():
        yield from expression_errors(f"{path}.expression", source, scope, "variable")
    else:
        yield required(f"{path}.expression", _UNSPECIFIED)


def _validate_validation(validation: Object, path: str, scope: Scope) -> Errors:
    source, message = validation["expression"], validation.get("message", "")
    if source.strip():
        yield from expression_errors(f"{path}.expression", source, scope, "condition")
    else:
        yield required(f"{path}.expression", _UNSPECIFIED)
    if (wording := validation.get("messageExpression", "")).strip():
        yield from expression_errors(f"{path}.messageExpression", wording, scope, "message")
    elif wording:
        yield invalid(f"{path}.messageExpression", wording, "must be non-empty if specified")
    if message and not message.strip():
        yield invalid(f"{path}.message", message, "must be non-empty if specified")
    elif "\n" in message.strip() or "\r" in message.strip():
        yield invalid(f"{path}.message", message, "must not contain line breaks")
    yield from one_of(f"{path}.reason", validation.get("reason"), _REASONS)


def _validate_annotations(annotations: list[Object], policy: str, scope: Scope) -> Errors:
    if len(annotations) > _MOST_ANNOTATIONS:
        shown = [{"Key": a["key"], "ValueExpression": a["valueExpression"]} for a in annotations]
        detail = f"must not have more than {_MOST_ANNOTATIONS} auditAnnotations"
        yield invalid("spec.auditAnnotations", shown, detail)
    seen: set[Json] = set()
    for at, annotation in each("spec.auditAnnotations", annotations):
        key, source = annotation["key"], annotation["valueExpression"].strip()
        if policy:
            yield from named(f"{at}.key", f"{policy}/{key}", qualified_name)
        else:
            yield invalid(f"{at}.key", key, "requires metadata.name be non-empty")
        place = f"{at}.valueExpression"
        if not source:
            yield required(place, "valueExpression is not specified")
        elif len(source.encode()) > _LONGEST_ANNOTATION:
            yield required(place, f"must not exceed {_LONGEST_ANNOTATION} bytes in length")
        else:
            shown_source = annotation["valueExpression"]
            yield from expression_errors(place, source, scope, "annotation", shown_source)
        if repeated(seen, key):
            yield duplicate(f"{at}.key", key)


def _prepare_status(new: Object, old: Object, _: Occasion) -> Object:
    return carry(with_old_metadata(new, old), old, ("metadata", "deletionTimestamp"))


def _validate_status(policy: Object, _: Object) -> Errors:
    warnings = policy["status"].get("typeChecking", {}).get("expressionWarnings")
    for at, warning in each("status.typeChecking.expressionWarnings", warnings):
        yield from present(f"{at}.warning", warning["warning"])
        yield from present(f"{at}.fieldRef", field := warning["fieldRef"].strip())
        if why := why_unparsable(field):
            yield invalid(f"{at}.fieldRef", field, f"invalid JSONPath: {why}")
    yield from validate_conditions(policy["status"].get("conditions"), "status.conditions")


def _param_kind(policy: Object, _: float) -> str:
    kind = policy["spec"].get("paramKind")
    return "<unset>" if kind is None else f"{kind['apiVersion']}/{kind['kind']}"


_STATUS = Facet(
    prepare=_prepare_status, validate=_validate_status, unowned=(("metadata",), ("spec",))
)
V1 = Rules(
    defaults={
        **criteria.DEFAULTS,
        "admissionregistration.v1.ValidatingAdmissionPolicySpec": {"failurePolicy": "Fail"},
    },
    generation=spec,
    validate=_validate,
    facets={"status": _STATUS},
    strict_finalizers=False,
    update_needs_version=True,
    table=Table(
        (
            NAME,
            Column("Validations", lambda p, _: len(p["spec"].get("validations", ())), "integer"),
            Column("ParamKind", _param_kind),
            AGE,
        )
    ),
)
