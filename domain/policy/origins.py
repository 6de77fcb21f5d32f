"""The `origin` overrider."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from math import floor
from typing import TypeAlias

from ..json_types import Object
from .outcomes import RuleError
from .places import Place, pod_spec, quantity_text, resources_of, toleration_identity, units_per_one

_Origin: TypeAlias = Callable[[Object, Object, Object | None], Object]
_OVERSOLD = ("cpu", "memory", "storage", "ephemeral-storage")
_WHEN_OMITTED = {"hostNetwork": False, "schedulerName": ""}


def apply_origin(origin: Object, obj: Object, old: Object | None) -> Object:
    return TYPES[origin["type"]](origin, obj, old)


def _keys(origin: Object, obj: Object, old: Object | None) -> Object:
    type_ = origin["type"]
    holder = pod_spec(obj) if type_ == "nodeSelector" else Place(obj, ("metadata",))
    place, entries = holder.at(type_), origin.get(type_, {})
    if origin.get("replace"):
        return place.fill(entries)
    return place.drop(entries) if origin["operation"] == "remove" else place.merge(entries)


def _tolerations(origin: Object, obj: Object, old: Object | None) -> Object:
    place, entries = pod_spec(obj).at("tolerations"), origin.get("tolerations", [])
    if origin.get("replace"):
        return place.fill(entries)
    named = list(map(toleration_identity, entries))
    others = [each for each in place.read(list) if toleration_identity(each) not in named]
    return place.fill(others if origin["operation"] == "remove" else entries + others)


def _field(origin: Object, obj: Object, old: Object | None) -> Object:
    type_, spec = origin["type"], pod_spec(obj)
    value = origin.get(type_, _WHEN_OMITTED.get(type_))
    return spec.drop([type_]) if value is None else spec.at(type_).set(value)


def _requirements(origin: Object, obj: Object, old: Object | None) -> Object:
    place = resources_of(obj, origin.get("containerCount", 0))
    return place.set(origin.get("resourceRequirements", {}))


def _oversell(origin: Object, obj: Object, old: Object | None) -> Object:
    resources = resources_of(obj, origin.get("containerCount", 0)).steps
    for side in ("requests", "limits"):
        for name, factor in origin.get("resourcesOversell", {}).get(side, {}).items():
            place = Place(obj, (*resources, side, name))
            present = place.quantity() if name in _OVERSOLD else None
            # A value that an update leaves alone has been multiplied before.
            if present and present != _earlier(place, old):
                units = floor(present * Fraction(factor) * units_per_one(name))
                obj = place.set(quantity_text(name, units))
    return obj


def _earlier(place: Place, old: Object | None) -> Fraction | None:
    with suppress(RuleError):
        return Place(old or {}, place.steps).quantity()
    return None


MERGING: dict[str, _Origin] = {
    "annotations": _keys,
    "labels": _keys,
    "nodeSelector": _keys,
    "tolerations": _tolerations,
}
# The others take only the operation `replace`.
TYPES: dict[str, _Origin] = MERGING | {
    "hostNetwork": _field,
    "schedulerName": _field,
    "affinity": _field,
    "topologySpreadConstraints": _field,
    "resourceRequirements": _requirements,
    "resourceOversell": _oversell,
}
