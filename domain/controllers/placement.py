"""Whether a node is one that a pod may run on, judged by the node's name, labels and taints."""

from collections.abc import Collection, Iterable

from ..json_types import Object
from ..objects.labels import LabelSelector, Requirement
from ..objects.paths import dig

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
_OPERATORS = {
    "In": "in",
    "NotIn": "notin",
    "Exists": "",
    "DoesNotExist": "!",
    "Gt": ">",
    "Lt": "<",
}


def _holds(expression: Object, values: Object) -> bool:
    operator, operands = _OPERATORS[expression["operator"]], expression.get("values", ())
    requirement = Requirement(expression["key"], operator, frozenset(operands))
    try:
        return LabelSelector((requirement,)).matches(values)
    except ValueError:  # The server takes any text as the bound of `Gt` and `Lt`.
        return False


def term_selects(term: Object, node: Object) -> bool:
    """A term with no requirement selects no node."""
    metadata = node["metadata"]
    by_label, by_field = term.get("matchExpressions", ()), term.get("matchFields", ())
    return (
        bool(by_label or by_field)
        and all(_holds(each, metadata.get("labels", {})) for each in by_label)
        and all(_holds(each, {"metadata.name": metadata["name"]}) for each in by_field)
    )


def selector_selects(selector: Object | None, node: Object) -> bool:
    """Whether one of the `nodeSelectorTerms` holds. With no selector, every node will do."""
    if selector is None:
        return True
    return any(term_selects(term, node) for term in selector.get("nodeSelectorTerms") or ())


def selects_node(spec: Object, node: Object) -> bool:
    """Whether the node meets the `nodeSelector` and the required node affinity of a pod's spec."""
    labels = node["metadata"].get("labels", {})
    return spec.get("nodeSelector", {}).items() <= labels.items() and selector_selects(
        dig(spec, "affinity", "nodeAffinity", REQUIRED), node
    )


def tolerates(toleration: Object, taint: Object) -> bool:
    return all(toleration.get(key, taint[key]) == taint[key] for key in ("key", "effect")) and (
        toleration.get("operator") == "Exists" or toleration.get("value") == taint.get("value")
    )


def is_tolerated(taint: Object, tolerations: Iterable[Object]) -> bool:
    return any(tolerates(toleration, taint) for toleration in tolerations)


def untolerated_taints(
    spec: Object, node: Object, effects: Collection[str] = ("NoSchedule", "NoExecute")
) -> list[Object]:
    """The node's taints that have one of these effects on a pod with this spec."""
    return [
        taint
        for taint in node["spec"].get("taints", ())
        if taint["effect"] in effects and not is_tolerated(taint, spec.get("tolerations", ()))
    ]


def may_stay(spec: Object, node: Object) -> bool:
    """Whether a pod that is already on the node belongs there."""
    return _is_meant_for(spec, node) and not untolerated_taints(spec, node, ("NoExecute",))


def may_start(spec: Object, node: Object) -> bool:
    """Whether a new pod may be put on the node, room aside."""
    return _is_meant_for(spec, node) and not untolerated_taints(spec, node)


def _is_meant_for(spec: Object, node: Object) -> bool:
    name = node["metadata"]["name"]
    return spec.get("nodeName", name) == name and selects_node(spec, node)
