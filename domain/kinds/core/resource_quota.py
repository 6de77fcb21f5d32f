"""ResourceQuota."""

from collections.abc import Iterable

from ...json_types import Json, Object
from ...objects.field_errors import Errors, invalid, required
from ..layouts import as_struct
from ..rules import Facet, Rules
from ..tables import AGE, NAME, Column, Table
from .pods.resources import (
    CPU_AND_MEMORY,
    is_standard,
    validate_resource_name,
    validate_resource_quantity,
)

_OF_PODS = (
    "pods",
    *(side + name for side in ("", "requests.", "limits.") for name in CPU_AND_MEMORY),
)
# The standard resources that each scope can narrow.
_SCOPES = {
    "Terminating": _OF_PODS,
    "NotTerminating": _OF_PODS,
    "BestEffort": ("pods",),
    "NotBestEffort": _OF_PODS,
    "CrossNamespacePodAffinity": _OF_PODS,
    "PriorityClass": _OF_PODS,
    "VolumeAttributesClass": ("persistentvolumeclaims", "requests.storage"),
}
_SCOPES_WITH_VALUES = ("PriorityClass", "VolumeAttributesClass")
_OPPOSITES = ({"BestEffort", "NotBestEffort"}, {"Terminating", "NotTerminating"})
_EXPRESSIONS = "spec.scopeSelector.matchExpressions"
_ONLY_EXISTS = (
    "must be 'Exists' when scope is any of ResourceQuotaScopeTerminating, "
    "ResourceQuotaScopeNotTerminating, ResourceQuotaScopeBestEffort, "
    "ResourceQuotaScopeNotBestEffort or ResourceQuotaScopeCrossNamespacePodAffinity"
)


def _is_standard(name: str) -> bool:
    return name != "storage" and is_standard(name)


def _validate_amounts(part: Object, key: str, path: str) -> Errors:
    for name, text in part.get(key, {}).items():
        at = f"{path}.{key}[{name}]"
        yield from validate_resource_name(name, at)
        if "/" not in name and not _is_standard(name):
            yield invalid(at, name, "must be a standard resource for quota")
        yield from validate_resource_quantity(name, text, at)


def _validate_fit(scope: str, spec: Object, path: str, shown: Json) -> Errors:
    for name in spec.get("hard", ()) if scope in _SCOPES else ():
        if _is_standard(name) and name not in _SCOPES[scope]:
            yield invalid(path, shown, "unsupported scope applied to resource")


def _validate_no_opposites(scopes: Iterable[str], spec: Object, path: str) -> Errors:
    given = set(scopes)
    for pair in _OPPOSITES:
        if pair <= given:
            yield invalid(path, spec.get("scopes"), "conflicting scopes")


def _validate_expression(expression: Object) -> Errors:
    scope, operator, values = (
        expression["scopeName"],
        expression["operator"],
        expression.get("values"),
    )
    if scope in _SCOPES and scope not in _SCOPES_WITH_VALUES and operator != "Exists":
        yield invalid(f"{_EXPRESSIONS}.operator", operator, _ONLY_EXISTS)
    if operator not in ("In", "NotIn", "Exists", "DoesNotExist"):
        yield invalid(f"{_EXPRESSIONS}.operator", operator, "not a valid selector operator")
    elif operator.endswith("In") and not values:
        detail = "must be at least one value when `operator` is 'In' or 'NotIn' for scope selector"
        yield required(f"{_EXPRESSIONS}.values", detail)
    elif values and not operator.endswith("In"):
        detail = "must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector"
        yield invalid(f"{_EXPRESSIONS}.values", values, detail)


def _validate_scope_selector(spec: Object) -> Errors:
    expressions = spec.get("scopeSelector", {}).get("matchExpressions", ())
    shown = [as_struct(each, scopeName="", operator="", values=None) for each in expressions]
    for expression in expressions:
        if (scope := expression["scopeName"]) not in _SCOPES:
            yield invalid(f"{_EXPRESSIONS}.scopeName", scope, "unsupported scope")
        yield from _validate_fit(scope, spec, _EXPRESSIONS, {"MatchExpressions": shown})
        yield from _validate_expression(expression)
    scopes = (expression["scopeName"] for expression in expressions)
    yield from _validate_no_opposites(scopes, spec, _EXPRESSIONS)


def _validate(quota: Object, old: Object | None = None) -> Errors:
    spec, scopes = quota["spec"], quota["spec"].get("scopes", ())
    yield from _validate_amounts(spec, "hard", "spec")
    for scope in scopes:
        if scope not in _SCOPES:
            yield invalid("spec.scopes", scopes, "unsupported scope")
        yield from _validate_fit(scope, spec, "spec.scopes", scopes)
    yield from _validate_no_opposites(scopes, spec, "spec.scopes")
    yield from _validate_scope_selector(spec)
    if old and set(scopes) != set(old["spec"].get("scopes", ())):
        yield invalid("spec.scopes", scopes or None, "field is immutable")


def _validate_status(new: Object, _: Object) -> Errors:
    for key in ("hard", "used"):
        yield from _validate_amounts(new["status"], key, "status")


def _usage(quota: Object, *, limits: bool) -> str:
    hard, used = quota["status"].get("hard", {}), quota["status"].get("used", {})
    shown = sorted(name for name in hard if name.startswith("limits.") == limits)
    return ", ".join(f"{name}: {used.get(name, '0')}/{hard[name]}" for name in shown)


V1 = Rules(
    name_on_update=False,
    validate=_validate,
    validate_update=_validate,
    facets={"status": Facet(validate=_validate_status)},
    returns_deleted=True,
    table=Table(
        (
            NAME,
            Column("Request", lambda quota, _: _usage(quota, limits=False)),
            Column("Limit", lambda quota, _: _usage(quota, limits=True)),
            AGE,
        )
    ),
)
