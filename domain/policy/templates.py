"""The `template` overrider."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import floor

from ..json_types import Json, Object
from ..objects.paths import dig
from .needs import Asking
from .outcomes import RuleError
from .places import Place, pod_spec, quantity_text, resources_of, toleration_identity, units_per_one
from .references import Context, resolve
from .values import as_text, constant, decimal, type_name

KEYED = ("annotations", "labels")
FACTORS = {"cpuFactor": "cpu", "memoryFactor": "memory", "diskFactor": "ephemeral-storage"}


def apply_template(template: Object, context: Context) -> Asking[Object]:
    type_ = template["type"]
    if type_ in KEYED:
        return (yield from _keyed(template, context))
    return ON_PODS[type_](context.subject, template["operation"], template[type_])


def _keyed(template: Object, context: Context) -> Asking[Object]:
    place = Place(context.subject, ("metadata", template["type"]))
    key, value = template.get("path", "").replace("~1", "/"), constant(template.get("value", {}))
    if template["operation"] == "remove":
        return place.drop(value if type(value) is dict else [key])
    if type(value) is dict:
        return place.merge(value)
    if value is None:
        value = yield from resolve(template["valueRef"], context)
    text = as_text(value)
    if text is None and value is not None:
        raise RuleError(f"the value for {key} is {type_name(value)}, which has no text")
    return context.subject if text is None else place.merge({key: text})


def _resources(obj: Object, operation: str, given: Object) -> Object:
    for side in ("requests", "limits"):
        place, named = resources_of(obj, 0).at(side), given.get(side, {})
        if operation == "remove":
            obj = place.drop(named)
        else:
            obj = place.merge({name: str(quantity) for name, quantity in named.items()})
    return obj


def _oversell(obj: Object, operation: str, given: Object) -> Object:
    resources = resources_of(obj, 0)
    factors = {name: decimal(given[field]) for field, name in FACTORS.items() if given.get(field)}
    if operation == "remove":
        return resources.at("requests").drop(factors)
    requests = {}
    for name, factor in factors.items():
        wants_no_cpu = name == "cpu" and resources.at("requests", name).quantity() == 0
        if factor and not wants_no_cpu and (limit := resources.at("limits", name).quantity()):
            units = floor(limit * factor * units_per_one(name) + Fraction(1, 2))
            requests[name] = quantity_text(name, units)
    return resources.at("requests").merge(requests)


def _put_first(place: Place, entries: Sequence[Json], identity: Callable[[Json], Json]) -> Object:
    existing, new = place.read(list), []
    known = list(map(identity, existing))
    for entry in entries:
        if identity(entry) not in known:
            known.append(identity(entry))
            new.append(entry)
    return place.fill(new + existing)


def _covers(entry: Object, toleration: Json) -> bool:
    compared = ("key",) if entry.get("operator") == "Exists" else ("key", "value")
    return all(entry.get(name, "") == (dig(toleration, name) or "") for name in compared)


def _tolerations(obj: Object, operation: str, entries: list[Object]) -> Object:
    place = pod_spec(obj).at("tolerations")
    if operation == "add":
        return _put_first(place, entries, toleration_identity)
    # Entries meet what was there before, never each other: two for one key both survive.
    unplaced, kept = [] if operation == "remove" else list(entries), []
    for toleration in place.read(list):
        if takers := [entry for entry in unplaced if _covers(entry, toleration)]:
            taker = toleration if toleration in takers else takers[0]
            unplaced.remove(taker)
            kept.append(taker)
        elif not any(_covers(entry, toleration) for entry in entries):
            kept.append(toleration)
    return place.fill(unplaced + kept)


def _as_stored(term: Json) -> Json:
    """The server drops empty lists and strings, and a term must still be known on an update."""
    if type(term) is dict:
        return {
            key: _as_stored(value)
            for key, value in term.items()
            if value not in (None, "", []) and (key, value) != ("matchLabels", {})
        }
    return list(map(_as_stored, term)) if type(term) is list else term


def _affinity(obj: Object, operation: str, given: Object) -> Object:
    affinity = pod_spec(obj).at("affinity").steps
    for group, fields in given.items():
        for field, value in fields.items():
            holder = Place(obj, (*affinity, group))
            if operation == "remove":
                obj = holder.drop([field])
            elif operation == "replace":
                obj = holder.merge({field: value})
            elif type(value) is dict:
                terms = value.get("nodeSelectorTerms", ())
                obj = _put_first(holder.at(field, "nodeSelectorTerms"), terms, _as_stored)
            else:
                obj = _put_first(holder.at(field), value, _as_stored)
    return obj


ON_PODS: dict[str, Callable[[Object, str, Json], Object]] = {
    "resources": _resources,
    "resourcesOversell": _oversell,
    "tolerations": _tolerations,
    "affinity": _affinity,
}
