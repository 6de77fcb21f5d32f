"""The metrics that an autoscaler follows: their rules, and how a table sums them up."""

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, forbidden, invalid, not_supported, required
from ...objects.paths import dig
from ..checks import positive, present, required_name
from ..core.pods.resources import amount, validate_container_resource_name

# Each type of metric and its field, in the order in which the server looks at them.
SOURCES = {
    "Object": "object",
    "External": "external",
    "Pods": "pods",
    "Resource": "resource",
    "ContainerResource": "containerResource",
}
_RAW_OR_UTILIZATION = (
    ("averageUtilization", "averageValue"),
    ("averageUtilization", "must set either a target raw value or a target utilization"),
    ("averageValue", "may not set both a target raw value and a target utilization"),
)
# By source: the targets that it takes, then where and how none of them, or both, are refused.
_TARGETS = {
    "object": (
        ("value", "averageValue"),
        ("averageValue", "must set either a target value or averageValue"),
        None,
    ),
    "external": (
        ("value", "averageValue"),
        ("averageValue", "must set either a target value for metric or a per-pod target"),
        ("value", "may not set both a target value for metric and a per-pod target"),
    ),
    "pods": (
        ("averageValue",),
        ("averageValue", "must specify a positive target averageValue"),
        None,
    ),
    "resource": _RAW_OR_UTILIZATION,
    "containerResource": _RAW_OR_UTILIZATION,
}
_MOST_SHOWN = 2


def validate_reference(reference: Object, path: str, *, needs_group: bool = False) -> Errors:
    for key in ("kind", "name"):
        yield from required_name(f"{path}.{key}", reference[key], names.path_segment)
    version, at = reference.get("apiVersion", ""), f"{path}.apiVersion"
    if version.count("/") > 1:
        yield invalid(at, version, f"unexpected GroupVersion string: {version}")
    elif needs_group and not version.rpartition("/")[0]:
        yield invalid(at, version, "apiVersion must specify API group")


def validate_metric(metric: Object, path: str) -> Errors:
    wanted = SOURCES.get(metric["type"])
    unknown = [] if wanted else [not_supported(f"{path}.type", metric["type"], sorted(SOURCES))]
    yield from present(f"{path}.type", metric["type"], "must specify a metric source type")
    yield from unknown
    given = [key for key in SOURCES.values() if key in metric]
    if given:
        yield from _validate_source(given[0], metric[given[0]], f"{path}.{given[0]}")
    yield from unknown
    if wanted and wanted not in given:
        yield required(f"{path}.{wanted}", "must populate information for the given metric source")
    for key in given if len(given) > 1 else ():
        if key != wanted:
            yield forbidden(f"{path}.{key}", "must populate the given metric source only")


def _validate_source(key: str, source: Object, path: str) -> Errors:
    if key == "object":
        yield from validate_reference(source["describedObject"], f"{path}.describedObject")
    if "metric" in source:
        name, missing = source["metric"]["name"], "must specify a metric name"
        yield from required_name(f"{path}.metric.name", name, names.path_segment, missing)
    else:
        yield from present(f"{path}.name", source["name"], "must specify a resource name")
    if key == "containerResource":
        if source["name"]:
            yield from validate_container_resource_name(source["name"], f"{path}.name")
        name, missing = source["container"], "must specify a container"
        yield from required_name(f"{path}.container", name, names.dns_label, missing)
    yield from _validate_target(key, source["target"], f"{path}.target")


def _validate_target(source: str, target: Object, path: str) -> Errors:
    yield from present(f"{path}.type", target["type"], "must specify a metric target type")
    if target["type"] not in ("Utilization", "Value", "AverageValue"):
        detail = "must be either Utilization, Value, or AverageValue"
        yield invalid(f"{path}.type", target["type"], detail)
    for key in ("value", "averageValue"):
        if key in target and amount(target[key]).value <= 0:
            yield invalid(f"{path}.{key}", target[key], "must be positive")
    yield from positive(f"{path}.averageUtilization", target.get("averageUtilization"))
    taken, neither, both = _TARGETS[source]
    count = sum(key in target for key in taken)
    if count == 0:
        yield required(f"{path}.{neither[0]}", neither[1])
    elif count == 2 and both:
        yield forbidden(f"{path}.{both[0]}", both[1])


def summary(autoscaler: Object) -> str:
    """Such as `cpu: 40%/80%, 3/10 (avg) + 1 more...`."""
    metrics, seen = autoscaler["spec"]["metrics"], autoscaler["status"]["currentMetrics"] or ()
    pairs = zip(metrics[:_MOST_SHOWN], (*seen, {}, {}), strict=False)
    text = ", ".join(_progress(metric, status) for metric, status in pairs)
    return f"{text} + {len(metrics) - _MOST_SHOWN} more..." if len(metrics) > _MOST_SHOWN else text


def _progress(metric: Object, status: Object) -> str:
    key = SOURCES[metric["type"]]
    source, current = metric[key], dig(status, key, "current")
    target, average = source["target"], "averageValue" in source["target"]
    measure = "averageValue" if average else "value" if "metric" in source else "averageUtilization"
    unit = "%" if measure == "averageUtilization" else ""
    now = dig(current, measure)
    if now is None:
        # The server checks for a value that is missing only in these cases.
        checked = unit or (average and key in ("object", "external"))
        now = "<unknown>" if current is None or checked else "<nil>"
    else:
        now = f"{now}{unit}"
    text = f"{now}/{target[measure]}{unit}"
    if "metric" not in source:
        return f"{source['name']}: {text}"
    return f"{text} (avg)" if average and key != "pods" else text
