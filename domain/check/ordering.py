"""An order for manifests in which each one meets everything that it could depend on."""

from collections.abc import Sequence

from ..json_types import Json, Object
from ..objects.labels import selector_from_object
from ..objects.paths import dig
from ..policy.kinds import GROUP, KINDS
from .referents import turns_of

_POLICY_DEFINITIONS, _CLUSTER_POLICIES, _DEFINITIONS, _NAMESPACES, _OVERRIDES = range(5)
_PARAMETERS, _POLICIES, _SETTINGS, _CLAIMS, _REST = range(5, 10)
_STAGES = {
    **{
        (GROUP, kind.name): _OVERRIDES if kind.namespaced else _CLUSTER_POLICIES
        for kind in KINDS.values()
    },
    ("apiextensions.k8s.io", "CustomResourceDefinition"): _DEFINITIONS,
    ("", "Namespace"): _NAMESPACES,
    ("admissionregistration.k8s.io", "ValidatingAdmissionPolicy"): _POLICIES,
    ("admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding"): _POLICIES,
    ("admissionregistration.k8s.io", "MutatingWebhookConfiguration"): _POLICIES,
    ("admissionregistration.k8s.io", "ValidatingWebhookConfiguration"): _POLICIES,
    ("", "LimitRange"): _SETTINGS,
    ("networking.k8s.io", "IngressClass"): _SETTINGS,
    ("networking.k8s.io", "ServiceCIDR"): _SETTINGS,
    ("node.k8s.io", "RuntimeClass"): _SETTINGS,
    ("scheduling.k8s.io", "PriorityClass"): _SETTINGS,
    ("storage.k8s.io", "StorageClass"): _SETTINGS,
}


def _group_and_kind(obj: Object) -> tuple[str, str]:
    return obj["apiVersion"].rpartition("/")[0], obj["kind"]


def _is_well_formed(selector: Json) -> bool:
    """The binding has not been judged yet, so its selector may hold anything."""
    labels, expressions = (
        dig(selector, "matchLabels") or {},
        dig(selector, "matchExpressions") or [],
    )
    return (
        isinstance(selector, dict)
        and isinstance(labels, dict)
        and all(isinstance(value, str) for value in labels.values())
        and isinstance(expressions, list)
        and all(
            isinstance(dig(each, "key"), str)
            and isinstance(dig(each, "operator"), str)
            and isinstance(values := dig(each, "values") or [], list)
            and all(isinstance(value, str) for value in values)
            for each in expressions
        )
    )


def _is_referred_to(obj: Object, kind: Json, reference: Json) -> bool:
    if (dig(kind, "apiVersion"), dig(kind, "kind")) != (obj["apiVersion"], obj["kind"]):
        return False
    if name := dig(reference, "name"):
        return name == dig(obj, "metadata", "name")
    given, labels = dig(reference, "selector"), dig(obj, "metadata", "labels")
    selector = selector_from_object(given).value_or(None) if _is_well_formed(given) else None
    return selector is not None and selector.matches(labels if isinstance(labels, dict) else {})


def _claims_a_number(obj: Object) -> bool:
    """A Service that names its address or ports goes before those that are given any free one."""
    spec = obj.get("spec")
    ports = dig(spec, "ports")
    named = [dig(spec, key) for key in ("clusterIP", "clusterIPs", "healthCheckNodePort")]
    return any(named) or (isinstance(ports, list) and any(dig(p, "nodePort") for p in ports))


def order_of(objects: Sequence[Object]) -> list[int]:
    """The objects' indexes, stage by stage, then by their turns, and otherwise as given."""
    parameter_kinds = {
        str(dig(obj, "metadata", "name")): dig(obj, "spec", "paramKind")
        for obj in objects
        if obj["kind"] == "ValidatingAdmissionPolicy"
    }
    references = [
        (parameter_kinds.get(str(dig(obj, "spec", "policyName"))), dig(obj, "spec", "paramRef"))
        for obj in objects
        if obj["kind"] == "ValidatingAdmissionPolicyBinding"
    ]

    def stage(index: int) -> int:
        obj = objects[index]
        identity = _group_and_kind(obj)
        own = _CLAIMS if identity == ("", "Service") and _claims_a_number(obj) else _REST
        own = _STAGES.get(identity, own)
        if own == _DEFINITIONS and dig(obj, "spec", "group") == GROUP:
            return _POLICY_DEFINITIONS
        is_parameter = any(_is_referred_to(obj, *reference) for reference in references)
        return min(own, _PARAMETERS) if is_parameter else own

    turns = turns_of(objects)
    return sorted(range(len(objects)), key=lambda index: (stage(index), turns[index]))
