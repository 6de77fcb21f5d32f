"""Affinity and topology spread: where a pod wants to run, given nodes and other pods."""

from collections.abc import Iterator, Mapping, Sequence

from ....json_types import Object
from ....objects import names
from ....objects.field_errors import Errors, duplicate, forbidden, invalid
from ....objects.metadata import validate_label_selector
from ...checks import each, named, one_of, positive, present
from .node_selector import validate_node_selector, validate_node_selector_term

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
_AMONG_PODS = ("podAffinity", "podAntiAffinity")
_OPERATORS = {"matchLabelKeys": "In", "mismatchLabelKeys": "NotIn"}
_ABOVE_ZERO = "must be greater than zero"


def validate_affinity(affinity: Object, path: str) -> Errors:
    nodes, at = affinity.get("nodeAffinity", {}), f"{path}.nodeAffinity"
    if REQUIRED in nodes:
        yield from validate_node_selector(nodes[REQUIRED], f"{at}.{REQUIRED}")
    for place, wish in each(f"{at}.{PREFERRED}", nodes.get(PREFERRED)):
        yield from _weight(wish, place)
        yield from validate_node_selector_term(
            wish["preference"], f"{place}.preference", any_value=True
        )
    for key in _AMONG_PODS:
        pods = affinity.get(key, {})
        for place, term in each(f"{path}.{key}.{REQUIRED}", pods.get(REQUIRED)):
            yield from _pod_term(term, place)
        for place, wish in each(f"{path}.{key}.{PREFERRED}", pods.get(PREFERRED)):
            yield from _weight(wish, place)
            yield from _pod_term(wish["podAffinityTerm"], f"{place}.podAffinityTerm")


def pod_terms(affinity: Object, path: str) -> Iterator[tuple[str, Object]]:
    """Each term about other pods, after its path."""
    for key in _AMONG_PODS:
        pods = affinity.get(key, {})
        yield from each(f"{path}.{key}.{REQUIRED}", pods.get(REQUIRED))
        for at, wish in each(f"{path}.{key}.{PREFERRED}", pods.get(PREFERRED)):
            yield f"{at}.podAffinityTerm", wish["podAffinityTerm"]


def _weight(wish: Object, path: str) -> Errors:
    if not 1 <= wish["weight"] <= 100:
        yield invalid(f"{path}.weight", wish["weight"], "must be in the range 1-100")


def _pod_term(term: Object, path: str) -> Errors:
    for key in ("labelSelector", "namespaceSelector"):
        yield from validate_label_selector(term.get(key), f"{path}.{key}")
    for namespace in term.get("namespaces", ()):
        yield from named(f"{path}.namespace", namespace, names.dns_label)
    yield from _label_keys(term, path)
    yield from present(f"{path}.topologyKey", term["topologyKey"], "can not be empty")
    yield from named(f"{path}.topologyKey", term["topologyKey"], names.qualified_name)


def _label_keys(term: Object, path: str) -> Errors:
    selector = term.get("labelSelector")
    for field in _OPERATORS:
        if field in term and selector is None:
            detail = "must not be specified when labelSelector is not set"
            yield forbidden(f"{path}.{field}", detail)
        elif field in term:
            for at, key in each(f"{path}.{field}", term[field]):
                yield from named(at, key, names.qualified_name)
    matched = term.get("matchLabelKeys", ())
    if matched and selector:
        yield from _keys_selected_twice(matched, selector, path)
    for at, key in each(f"{path}.matchLabelKeys", matched):
        if key in term.get("mismatchLabelKeys", ()):
            yield invalid(at, key, "exists in both matchLabelKeys and mismatchLabelKeys")


def _keys_selected_twice(matched: Sequence[str], selector: Object, path: str) -> Errors:
    """One mention is allowed, because creating a pod adds one for each matched key."""
    places = {key: index for index, key in enumerate(matched)}
    mentioned = set(selector.get("matchLabels", ()))
    for expression in selector.get("matchExpressions", ()):
        key = expression["key"]
        if key in places and key in mentioned:
            detail = "exists in both matchLabelKeys and labelSelector"
            yield invalid(f"{path}[{places[key]}]", key, detail)
        mentioned.add(key)


def validate_spread(constraints: Sequence[Object], path: str) -> Errors:
    pairs = [(each["topologyKey"], each["whenUnsatisfiable"]) for each in constraints]
    last = {pair: index for index, pair in enumerate(pairs)}
    for index, (constraint, (key, action)) in enumerate(zip(constraints, pairs, strict=True)):
        at = f"{path}[{index}]"
        yield from positive(f"{at}.maxSkew", constraint["maxSkew"], _ABOVE_ZERO)
        yield from present(f"{at}.topologyKey", key, "can not be empty")
        yield from one_of(f"{at}.whenUnsatisfiable", action, ("DoNotSchedule", "ScheduleAnyway"))
        if last[key, action] != index:
            yield duplicate(f"{at}.{{topologyKey, whenUnsatisfiable}}", f"{{{key}, {action}}}")
        if (domains := constraint.get("minDomains")) is not None:
            yield from positive(f"{at}.minDomains", domains, _ABOVE_ZERO)
            if action != "DoNotSchedule":
                detail = f"can only use minDomains if whenUnsatisfiable=DoNotSchedule, not {action}"
                yield invalid(f"{at}.minDomains", domains, detail)
        for policy in ("nodeAffinityPolicy", "nodeTaintsPolicy"):
            yield from one_of(f"{at}.{policy}", constraint.get(policy), ("Honor", "Ignore"))
        yield from _label_keys(constraint, at)
        yield from validate_label_selector(constraint.get("labelSelector"), f"{at}.labelSelector")


def with_label_keys_selected(spec: Object, labels: Mapping[str, str]) -> Object:
    """The spec of a new pod, whose selectors now name the values of its own labels."""
    spec = dict(spec)
    if constraints := spec.get("topologySpreadConstraints"):
        spec["topologySpreadConstraints"] = [_selecting(each, labels) for each in constraints]
    if affinity := spec.get("affinity"):
        spec["affinity"] = affinity | {
            key: _all_selecting(affinity[key], labels) for key in _AMONG_PODS if key in affinity
        }
    return spec


def _all_selecting(terms: Object, labels: Mapping[str, str]) -> Object:
    changed = {
        REQUIRED: [_selecting(term, labels) for term in terms.get(REQUIRED, ())],
        PREFERRED: [
            {**wish, "podAffinityTerm": _selecting(wish["podAffinityTerm"], labels)}
            for wish in terms.get(PREFERRED, ())
        ],
    }
    return {key: changed[key] for key in terms}


def _selecting(term: Object, labels: Mapping[str, str]) -> Object:
    added = [
        {"key": key, "operator": operator, "values": [labels[key]]}
        for field, operator in _OPERATORS.items()
        for key in term.get(field, ())
        if key in labels
    ]
    if not added or "labelSelector" not in term:
        return term
    selector = term["labelSelector"]
    expressions = [*selector.get("matchExpressions", ()), *added]
    return {**term, "labelSelector": {**selector, "matchExpressions": expressions}}
