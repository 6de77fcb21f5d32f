"""HorizontalPodAutoscaler."""

from ...json_types import Object
from ...objects.field_errors import Errors, forbidden, invalid
from ...objects.paths import carry, put
from ...objects.times import ZERO_TIME
from ..checks import each, one_of, positive, present
from ..rules import Conversion, Facet, Rules
from ..tables import AGE, NAME, Column, Table
from ..workloads import count_column, validate_counts
from . import metrics, round_trip

_DOUBLING = {"type": "Percent", "value": 100, "periodSeconds": 15}
_BEHAVIOR: dict[str, Object] = {
    "scaleUp": {
        "stabilizationWindowSeconds": 0,
        "selectPolicy": "Max",
        "policies": [{"type": "Pods", "value": 4, "periodSeconds": 15}, _DOUBLING],
    },
    "scaleDown": {"selectPolicy": "Max", "policies": [_DOUBLING]},
}
_SPEC = {"minReplicas": 1, "metrics": [round_trip.cpu_metric("target", 80)]}
_LONGEST_WINDOW, _LONGEST_PERIOD = 3600, 1800


def _default(autoscaler: Object) -> Object:
    spec = _SPEC | autoscaler["spec"]
    if (given := autoscaler["spec"].get("behavior")) is not None:
        spec["behavior"] = {key: rules | given.get(key, {}) for key, rules in _BEHAVIOR.items()}
    return round_trip.with_annotations({**autoscaler, "spec": spec}, {})


def _without_tolerances(autoscaler: Object, *_: object) -> Object:
    """They belong to a feature that is off by default."""
    for direction in _BEHAVIOR:
        autoscaler = put(autoscaler, ("spec", "behavior", direction, "tolerance"), None)
    return autoscaler


def _at_most(path: str, seconds: int, most: int) -> Errors:
    if seconds > most:
        yield invalid(path, seconds, f"must be less than or equal to {most}")


def _validate_rules(rules: Object, path: str) -> Errors:
    window, at = rules.get("stabilizationWindowSeconds", 0), f"{path}.stabilizationWindowSeconds"
    if window < 0:
        yield invalid(at, window, "must be greater than or equal to zero")
    yield from _at_most(at, window, _LONGEST_WINDOW)
    yield from one_of(f"{path}.selectPolicy", rules.get("selectPolicy"), ("Disabled", "Max", "Min"))
    yield from present(
        f"{path}.policies", rules.get("policies"), "must specify at least one Policy"
    )
    for at, policy in each(f"{path}.policies", rules.get("policies")):
        yield from one_of(f"{at}.type", policy["type"], ("Percent", "Pods"))
        for key in ("value", "periodSeconds"):
            yield from positive(f"{at}.{key}", policy[key], "must be greater than zero")
        yield from _at_most(f"{at}.periodSeconds", policy["periodSeconds"], _LONGEST_PERIOD)


def _validate(autoscaler: Object) -> Errors:
    spec = autoscaler["spec"]
    least, most, target = spec["minReplicas"], spec["maxReplicas"], spec["scaleTargetRef"]
    yield from positive("spec.minReplicas", least, "must be greater than or equal to 1")
    yield from positive("spec.maxReplicas", most)
    if most < least:
        yield invalid("spec.maxReplicas", most, "must be greater than or equal to `minReplicas`")
    needs_group = target["kind"] != "ReplicationController"
    yield from metrics.validate_reference(target, "spec.scaleTargetRef", needs_group=needs_group)
    for path, metric in each("spec.metrics", spec["metrics"]):
        yield from metrics.validate_metric(metric, path)
    types = {metric["type"] for metric in spec["metrics"]}
    if least == 0 and types.isdisjoint(("Object", "External")):
        detail = (
            "must specify at least one Object or External metric "
            "to support scaling to zero replicas"
        )
        yield forbidden("spec.metrics", detail)
    for direction, rules in spec.get("behavior", {}).items():
        yield from _validate_rules(rules, f"spec.behavior.{direction}")


def _validate_status(new: Object, _: Object) -> Errors:
    return validate_counts(new["status"], "status", "currentReplicas", "desiredReplicas")


def _reference(autoscaler: Object, _: float) -> str:
    return "{kind}/{name}".format_map(autoscaler["spec"]["scaleTargetRef"])


_TABLE = Table(
    (
        NAME,
        Column("Reference", _reference),
        Column("Targets", lambda autoscaler, _: metrics.summary(autoscaler)),
        Column("MinPods", lambda autoscaler, _: str(autoscaler["spec"]["minReplicas"])),
        count_column("MaxPods", "spec", "maxReplicas", type="string"),
        count_column("Replicas", "status", "currentReplicas", type="string"),
        AGE,
    )
)

V2 = Rules(
    defaults={"autoscaling.v2.HorizontalPodAutoscaler": _default},
    prepare_create=_without_tolerances,
    prepare_update=_without_tolerances,
    name_on_update=False,
    validate=_validate,
    facets={"status": Facet(validate=_validate_status)},
    table=_TABLE,
)


def _as_v2(autoscaler: Object) -> Object:
    """As the server judges it: with a default metric, but with no default behavior yet."""
    converted = round_trip.to_v2(autoscaler)
    return {**converted, "spec": _SPEC | converted["spec"]}


def _prepare_v1(new: Object, old: Object) -> Object:
    """If it is valid, the autoscaler as it will be read back."""
    new = carry(new, old, *round_trip.OF_STATUS)
    converted = _as_v2(new)
    return new if any(_validate(converted)) else round_trip.to_v1(_default(converted))


def _v1_column(column: Column) -> Column:
    return column._replace(cell=lambda autoscaler, now: column.cell(_as_v2(autoscaler), now))


def _with_zero_time(autoscaler: Object) -> Object:
    """A converted object is read again, and a null would then be dropped."""
    if autoscaler["status"].get("lastScaleTime", ZERO_TIME) is None:
        return put(autoscaler, ("status", "lastScaleTime"), ZERO_TIME)
    return autoscaler


V1 = Rules(
    defaults={"autoscaling.v1.HorizontalPodAutoscaler": lambda new: round_trip.to_v1(_as_v2(new))},
    prepare_create=lambda new, _: _prepare_v1(new, {}),
    prepare_update=lambda new, old, _: _prepare_v1(new, old),
    name_on_update=False,
    validate=lambda autoscaler: _validate(_as_v2(autoscaler)),
    facets={
        "status": Facet(
            prepare=lambda new, old, _: carry(new, old, *round_trip.OF_SPEC),
            validate=_validate_status,
        )
    },
    conversion=Conversion(
        stored_as="autoscaling/v2",
        to_stored=lambda autoscaler: _with_zero_time(round_trip.to_v2(autoscaler)),
        from_stored=lambda autoscaler: _with_zero_time(round_trip.to_v1(autoscaler)),
    ),
    table=Table(tuple(map(_v1_column, _TABLE.columns))),
)
