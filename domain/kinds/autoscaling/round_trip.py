"""autoscaling/v1 has fields for CPU use alone. The rest travels as JSON in four annotations.

An annotation that cannot be read is ignored, as the server ignores it.
"""

from collections.abc import Mapping
from typing import NamedTuple

import orjson

from ...json_types import Json, Object
from ...objects.paths import dig, put, without
from ...objects.quantity import parse_quantity
from ...objects.times import format_moment, parse_moment
from ...objects.wording import show
from ..layouts import as_struct

_METRICS, _CURRENT, _CONDITIONS, _BEHAVIOR = ANNOTATIONS = tuple(
    f"autoscaling.alpha.kubernetes.io/{name}"
    for name in ("metrics", "current-metrics", "conditions", "behavior")
)
OF_SPEC = [("metadata", "annotations", key) for key in (_METRICS, _BEHAVIOR)]
OF_STATUS = [("metadata", "annotations", key) for key in (_CURRENT, _CONDITIONS)]
_TARGET_CPU, _CURRENT_CPU = "targetCPUUtilizationPercentage", "currentCPUUtilizationPercentage"


class _Unreadable(Exception):
    pass


def _quantity(value: Json) -> str:
    if (quantity := parse_quantity(str(value).strip())) is None:
        raise _Unreadable
    return str(quantity)


def _time(value: Json) -> str:
    if (moment := parse_moment(str(value))) is None:
        raise _Unreadable
    return format_moment(moment)


class _Always(NamedTuple):
    """The shape of a field that is written even when nothing is set."""

    shape: Json
    zero: Json


_TEXT, _AMOUNT, _NUMBER = _Always(str, ""), _Always(_quantity, "0"), _Always(int, 0)
_REFERENCE = _Always({"kind": _TEXT, "name": _TEXT, "apiVersion": str}, {"kind": "", "name": ""})
_EXPRESSION = {"key": _TEXT, "operator": _TEXT, "values": [str]}
_SELECTOR = {"matchLabels": dict, "matchExpressions": [_EXPRESSION]}
_CONDITION = {
    "type": _TEXT,
    "status": _TEXT,
    "lastTransitionTime": _Always(_time, None),
    "reason": str,
    "message": str,
}
_POLICY = {"type": _TEXT, "value": _NUMBER, "periodSeconds": _NUMBER}
_RULES = {"stabilizationWindowSeconds": int, "selectPolicy": str, "policies": [_POLICY]}


def _layout(side: str, average: Json) -> dict[str, dict[str, tuple[tuple[str, ...], Json]]]:
    """By source and by v1 field: its place in v2, and its shape. `side` is target or current."""
    name, selector = (("metric", "name"), _TEXT), (("metric", "selector"), _SELECTOR)
    resource = {
        "name": (("name",), _TEXT),
        f"{side}AverageUtilization": ((side, "averageUtilization"), int),
        f"{side}AverageValue": ((side, "averageValue"), average),
    }
    return {
        "object": {
            "target": (("describedObject",), _REFERENCE),
            "metricName": name,
            f"{side}Value": ((side, "value"), _AMOUNT),
            "selector": selector,
            "averageValue": ((side, "averageValue"), _quantity),
        },
        "pods": {
            "metricName": name,
            f"{side}AverageValue": ((side, "averageValue"), _AMOUNT),
            "selector": selector,
        },
        "resource": resource,
        "containerResource": {**resource, "container": (("container",), _TEXT)},
        "external": {
            "metricName": name,
            "metricSelector": selector,
            f"{side}Value": ((side, "value"), average),
            f"{side}AverageValue": ((side, "averageValue"), _quantity),
        },
    }


_LAYOUTS = {"target": _layout("target", _quantity), "current": _layout("current", _AMOUNT)}


def _fit(value: Json, shape: Json) -> Json:
    """`value` with just the fields of `shape`, in its order; their case does not matter."""
    if isinstance(shape, _Always):
        return shape.zero if value is None else _fit(value, shape.shape)
    if value is None:
        return None
    if not isinstance(shape, dict | list | type):
        return shape(value)
    expected: Json = shape if isinstance(shape, type) else type(shape)
    if expected is not value.__class__:
        raise _Unreadable
    if isinstance(shape, dict):
        given = {key.lower(): item for key, item in value.items()}
        fields = ((key, inner, _fit(given.get(key.lower()), inner)) for key, inner in shape.items())
        return {k: v for k, inner, v in fields if v is not None or isinstance(inner, _Always)}
    if isinstance(shape, list):
        zero = {} if isinstance(shape[0], dict) else ""
        return [_fit(zero if item is None else item, shape[0]) for item in value]
    if shape is int and not -(2**31) <= value < 2**31:
        raise _Unreadable
    return {key: _fit(value[key], _TEXT) for key in sorted(value)} if shape is dict else value


def _annotation(autoscaler: Object, key: str, shape: Json) -> Json:
    try:
        return _fit(orjson.loads(dig(autoscaler, "metadata", "annotations", key) or "null"), shape)
    except (_Unreadable, orjson.JSONDecodeError):
        return None


def _metric_shape(side: str) -> Object:
    sources = {
        source: {key: shape for key, (_, shape) in fields.items()}
        for source, fields in _LAYOUTS[side].items()
    }
    return {"type": _TEXT, **sources}


def _flattened(metrics: list[Object], side: str) -> list[Object]:
    flat = [
        {"type": metric["type"]}
        | {
            source: {key: dig(metric[source], *place) for key, (place, _) in fields.items()}
            for source, fields in _LAYOUTS[side].items()
            if source in metric
        }
        for metric in metrics
    ]
    return list(_fit(flat, [_metric_shape(side)]))


def _nested(flat: Object, side: str) -> Object:
    metric = {"type": flat["type"]}
    for source, fields in _LAYOUTS[side].items():
        if source in flat:
            nested: Object = {side: {}}
            for key, value in flat[source].items():
                nested = put(nested, fields[key][0], value)
            if side == "target":
                nested = put(nested, (side, "type"), _target_type(source, nested[side]))
            metric[source] = nested
    return metric


def _target_type(source: str, target: Object) -> str:
    if "averageUtilization" in target:
        return "Utilization"
    averaged = source == "object" and "averageValue" in target
    return "Value" if "value" in target and not averaged else "AverageValue"


def cpu_metric(side: str, percentage: int) -> Object:
    measure: Object = {"type": "Utilization"} if side == "target" else {}
    resource = {"name": "cpu", side: {**measure, "averageUtilization": percentage}}
    return {"type": "Resource", "resource": resource}


def _cpu_use(metric: Object, side: str) -> int | None:
    is_cpu = metric["type"] == "Resource" and dig(metric, "resource", "name") == "cpu"
    return dig(metric, "resource", side, "averageUtilization") if is_cpu else None


def with_annotations(autoscaler: Object, values: Mapping[str, Json]) -> Object:
    """The object with these round-trip annotations, where they hold anything, and no others."""
    others = without(autoscaler["metadata"].get("annotations", {}), *ANNOTATIONS)
    written = {key: show(value) for key, value in values.items() if value}
    return put(autoscaler, ("metadata", "annotations"), others | written or None)


def _shown_rules(rules: Object | None) -> Object | None:
    if rules is None:
        return None
    policies = [
        as_struct(policy, type="", value=0, periodSeconds=0) for policy in rules.get("policies", ())
    ]
    return as_struct(
        {**rules, "policies": policies or None},
        stabilizationWindowSeconds=None,
        selectPolicy=None,
        policies=None,
        tolerance=None,
    )


def to_v1(autoscaler: Object) -> Object:
    spec, status = autoscaler["spec"], autoscaler["status"]
    metrics, seen = spec.get("metrics", []), status.get("currentMetrics") or []
    targets = [use for metric in metrics if (use := _cpu_use(metric, "target")) is not None]
    uses = [use for metric in seen if (use := _cpu_use(metric, "current")) is not None]
    others = [metric for metric in metrics if _cpu_use(metric, "target") is None]
    behavior = spec.get("behavior")
    annotations = {
        _METRICS: _flattened(others, "target"),
        _CURRENT: _flattened(seen, "current"),
        _CONDITIONS: _fit(status.get("conditions"), [_CONDITION]),
        _BEHAVIOR: behavior
        and {
            "ScaleUp": _shown_rules(behavior.get("scaleUp")),
            "ScaleDown": _shown_rules(behavior.get("scaleDown")),
        },
    }
    spec = without(spec, "metrics", "behavior")
    status = {"currentReplicas": 0, **without(status, "currentMetrics", "conditions")}
    return {
        **with_annotations(autoscaler, annotations),
        "apiVersion": "autoscaling/v1",
        "spec": spec | ({_TARGET_CPU: targets[0]} if targets else {}),
        "status": status | ({_CURRENT_CPU: uses[-1]} if uses else {}),
    }


def to_v2(autoscaler: Object) -> Object:
    """The result still lacks v2's defaults."""
    spec, status = autoscaler["spec"], autoscaler["status"]
    flat = _annotation(autoscaler, _METRICS, [_metric_shape("target")]) or ()
    metrics = [_nested(metric, "target") for metric in flat]
    if _TARGET_CPU in spec:
        metrics.append(cpu_metric("target", spec[_TARGET_CPU]))
    seen = [cpu_metric("current", status[_CURRENT_CPU])] if _CURRENT_CPU in status else []
    flat = _annotation(autoscaler, _CURRENT, [_metric_shape("current")])
    if flat is not None and flat != _flattened(seen, "current"):
        seen = [_nested(metric, "current") for metric in flat]
    behavior = _annotation(autoscaler, _BEHAVIOR, {"scaleUp": _RULES, "scaleDown": _RULES})
    conditions = _annotation(autoscaler, _CONDITIONS, [_CONDITION])
    return {
        **with_annotations(autoscaler, {}),
        "apiVersion": "autoscaling/v2",
        "spec": without(spec, _TARGET_CPU) | _filled(metrics=metrics, behavior=behavior),
        "status": without(status, _CURRENT_CPU, "currentReplicas")
        | {"currentMetrics": seen or None}
        | _filled(currentReplicas=status.get("currentReplicas"), conditions=conditions),
    }


def _filled(**fields: Json) -> Object:
    return {key: value for key, value in fields.items() if value}
