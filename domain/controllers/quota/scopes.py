"""Which objects a quota's `scopes` and `scopeSelector` take in."""

from collections.abc import Callable

from ...json_types import Object
from ...kinds.core.pods.resources import qos_class
from ...objects.paths import dig
from ..protection import attributes_classes
from .usage import CLAIMS, PODS


def _reaches_other_namespaces(spec: Object) -> bool:
    terms: list[Object] = []
    for key in ("podAffinity", "podAntiAffinity"):
        rules = dig(spec, "affinity", key) or {}
        terms += rules.get("requiredDuringSchedulingIgnoredDuringExecution", ())
        preferred = rules.get("preferredDuringSchedulingIgnoredDuringExecution", ())
        terms += [each["podAffinityTerm"] for each in preferred]
    return any(term.get("namespaces") or "namespaceSelector" in term for term in terms)


_OF_POD_SPECS: dict[str, Callable[[Object], bool]] = {
    "Terminating": lambda spec: "activeDeadlineSeconds" in spec,
    "NotTerminating": lambda spec: "activeDeadlineSeconds" not in spec,
    "BestEffort": lambda spec: qos_class(spec) == "BestEffort",
    "NotBestEffort": lambda spec: qos_class(spec) != "BestEffort",
    "CrossNamespacePodAffinity": _reaches_other_namespaces,
}


def _selects(expression: Object, value: str | None) -> bool:
    operator = expression["operator"]
    if operator in ("In", "NotIn"):
        return (value in expression["values"]) == (operator == "In")
    return bool(value) == (operator == "Exists")


def _holds(expression: Object, resource: str, obj: Object) -> bool:
    scope = expression["scopeName"]
    if (resource, scope) == (CLAIMS, "VolumeAttributesClass"):
        return any(_selects(expression, name) for name in attributes_classes(obj) or [""])
    if (resource, scope) == (PODS, "PriorityClass"):
        return _selects(expression, obj["spec"].get("priorityClassName"))
    return resource == PODS and scope in _OF_POD_SPECS and _OF_POD_SPECS[scope](obj["spec"])


def in_scope(quota: Object, resource: str, obj: Object) -> bool:
    spec = quota["spec"]
    expressions = [{"scopeName": name, "operator": "Exists"} for name in spec.get("scopes", ())]
    expressions += dig(spec, "scopeSelector", "matchExpressions") or ()
    return all(_holds(each, resource, obj) for each in expressions)
