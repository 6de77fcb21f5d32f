"""LimitRange."""

from decimal import Decimal

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, duplicate, forbidden, invalid, required
from ...objects.paths import with_metadata
from ..checks import each, named, repeated
from ..rules import Occasion, Rules
from .pods.resources import (
    amount,
    may_overcommit,
    validate_container_resource_name,
    validate_resource_name,
)

_RATIO = "maxLimitRequestRatio"
_DEFAULTS = ("default", "defaultRequest")
# The lesser and the greater of two amounts, each with its name in the message; then the field
# that is blamed, and the one whose value is shown.
_ORDER = (
    ("min", "min", "max", "max", "min", "min"),
    ("min", "min", "defaultRequest", "default request", "defaultRequest", "defaultRequest"),
    ("defaultRequest", "default request", "max", "max", "defaultRequest", "defaultRequest"),
    (
        "defaultRequest",
        "default request",
        "default",
        "default limit",
        "defaultRequest",
        "defaultRequest",
    ),
    ("min", "min", "default", "default", "default", "min"),
    ("default", "default", "max", "max", "default", "max"),
)


def _default_item(item: Object) -> Object:
    if item["type"] != "Container":
        return item
    limits = item.get("max", {}) | item.get("default", {})
    requests = item.get("min", {}) | limits | item.get("defaultRequest", {})
    implied = {"default": limits, "defaultRequest": requests}
    return item | {key: amounts for key, amounts in implied.items() if amounts}


def _named(limit_range: Object, _: Occasion) -> Object:
    """One that comes with no name gets a UUID for a name, made here by shuffling its UID."""
    uid = limit_range["metadata"]["uid"]
    name = limit_range["metadata"].get("name") or uid[-8:] + uid[8:-8] + uid[:8]
    return with_metadata(limit_range, name=name)


def _limit_type(text: str) -> list[str]:
    known = "/" in text or text in ("Pod", "Container", "PersistentVolumeClaim")
    return names.qualified_name(text) or (
        [] if known else ["must be a standard limit type or fully qualified"]
    )


def _validate(limit_range: Object) -> Errors:
    seen: set[str] = set()
    for path, item in each("spec.limits", limit_range["spec"]["limits"]):
        yield from named(f"{path}.type", item["type"], _limit_type)
        if repeated(seen, item["type"]):
            yield duplicate(f"{path}.type", item["type"])
        yield from _validate_item(item, path)


def _validate_item(item: Object, path: str) -> Errors:
    of_pods = item["type"] in ("Pod", "Container")
    name_rule = validate_container_resource_name if of_pods else validate_resource_name
    by_resource: dict[str, dict[str, str]] = {}
    for key in ("max", "min", *_DEFAULTS, _RATIO):
        if key in _DEFAULTS and key in item and item["type"] == "Pod":
            yield forbidden(f"{path}.{key}", "may not be specified when `type` is 'Pod'")
            continue
        if key == _RATIO and item["type"] == "PersistentVolumeClaim":
            yield from _validate_storage_bound(item, path)
        for name, text in item.get(key, {}).items():
            yield from name_rule(name, f"{path}.{key}[{name}]")
            by_resource.setdefault(name, {})[key] = text
    for name, amounts in by_resource.items():
        yield from _validate_amounts(name, amounts, path)


def _validate_storage_bound(item: Object, path: str) -> Errors:
    if "storage" not in item.get("min", {}) | item.get("max", {}):
        detail = "either minimum or maximum storage value is required, but neither was provided"
        yield required(f"{path}.limits", detail)


def _validate_amounts(name: str, amounts: dict[str, str], path: str) -> Errors:
    for low, low_words, high, high_words, blamed, shown in _ORDER:
        if low in amounts and high in amounts and amount(amounts[low]) > amount(amounts[high]):
            lesser, greater = (
                f"{low_words} value {amounts[low]}",
                f"{high_words} value {amounts[high]}",
            )
            yield invalid(
                f"{path}.{blamed}[{name}]", amounts[shown], f"{lesser} is greater than {greater}"
            )
    if _RATIO in amounts:
        yield from _validate_ratio(amounts, f"{path}.{_RATIO}[{name}]")
    limit, request = map(amounts.get, _DEFAULTS)
    if limit and request and not may_overcommit(name) and amount(limit) != amount(request):
        detail = f"default value {limit} must equal to defaultRequest value {request} in {name}"
        yield invalid(f"{path}.defaultRequest[{name}]", request, detail)


def _validate_ratio(amounts: dict[str, str], path: str) -> Errors:
    text = amounts[_RATIO]
    ratio = amount(text).value
    if ratio < 1:
        yield invalid(path, text, f"ratio {text} is less than 1")
    if "min" not in amounts or "max" not in amounts:
        return
    bounds = (amount(amounts[key]).value for key in ("min", "max"))
    least, most = (bound * (bound < 2**63) for bound in bounds)  # An overflow counts as zero.
    if least and ratio > most / least:
        widest = Decimal(most.numerator * least.denominator) / (most.denominator * least.numerator)
        yield invalid(path, text, f"ratio {text} is greater than max/min = {widest:.6f}")
    elif not least and most < 0:
        yield invalid(path, text, f"ratio {text} is greater than max/min = -Inf")


V1 = Rules(
    defaults={"core.v1.LimitRangeItem": _default_item},
    prepare_create=_named,
    validate=_validate,
    created_by_update=True,
)
