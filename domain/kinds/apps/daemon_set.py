"""DaemonSet."""

import re
from collections.abc import Iterable

from ...json_types import Object
from ...objects.field_errors import Errors, invalid, not_supported, required
from ...objects.metadata import validate_label_selector
from ...objects.paths import carry, dig, put
from ...objects.wording import quote
from ...schema.reading import Mismatch
from .. import workloads
from ..checks import at_most_100_percent, int_or_percent
from ..core.pods.defaults import POD_SPEC_DEFAULTS
from ..core.pods.template import validate_pod_template
from ..layouts import as_struct
from ..rules import Facet, Occasion, Rules, spec
from ..tables import AGE, NAME, Column, Table, labels_text
from .rollouts import is_zero

# A field of older versions, which lives on as an annotation that the server owns.
_TEMPLATE_GENERATION = ("metadata", "annotations", "deprecated.daemonset.template.generation")
_ROLLING_UPDATE = {"maxUnavailable": 1, "maxSurge": 0}
_COUNTS = (
    "currentNumberScheduled",
    "numberMisscheduled",
    "desiredNumberScheduled",
    "numberReady",
    "observedGeneration",
    "updatedNumberScheduled",
    "numberAvailable",
    "numberUnavailable",
    "collisionCount",
)


def _template_generation(daemon_set: Object) -> int:
    text = dig(daemon_set, *_TEMPLATE_GENERATION)
    if text is None:
        return 0
    if not re.fullmatch("[+-]?[0-9]{1,18}", text):
        raise Mismatch(f"strconv.ParseInt: parsing {quote(text)}: invalid syntax")
    return int(text)


def _default(daemon_set: Object) -> Object:
    return put(daemon_set, _TEMPLATE_GENERATION, str(_template_generation(daemon_set)))


def _default_strategy(strategy: Object) -> Object:
    limits = strategy.get("rollingUpdate")
    if strategy.get("type", "RollingUpdate") == "RollingUpdate":
        return {"type": "RollingUpdate", "rollingUpdate": _ROLLING_UPDATE | (limits or {})}
    if limits is None:
        return strategy
    return {**strategy, "rollingUpdate": dict.fromkeys(_ROLLING_UPDATE, 0) | limits}


def _prepare_create(new: Object, _: Occasion) -> Object:
    new = workloads.with_enabled_pod_fields(new)
    return put(new, _TEMPLATE_GENERATION, str(max(_template_generation(new), 1)))


def _prepare_update(new: Object, old: Object, _: Occasion) -> Object:
    new = workloads.with_enabled_pod_fields(new)
    changed = new["spec"]["template"] != old["spec"]["template"]
    return put(new, _TEMPLATE_GENERATION, str(_template_generation(old) + changed))


def _validate_strategy(strategy: Object) -> Errors:
    limits = strategy.get("rollingUpdate")
    if strategy["type"] == "RollingUpdate":
        yield from _validate_limits(strategy["rollingUpdate"], "spec.updateStrategy.rollingUpdate")
    elif strategy["type"] != "OnDelete":
        if limits is not None:
            limits = as_struct(limits, maxUnavailable=0, maxSurge=0)
        shown = {"Type": strategy["type"], "RollingUpdate": limits}
        yield not_supported("spec.updateStrategy", shown, ("RollingUpdate", "OnDelete"))


def _validate_limits(limits: Object, path: str) -> Errors:
    for check in (int_or_percent, at_most_100_percent):
        for key in _ROLLING_UPDATE:
            yield from check(f"{path}.{key}", limits[key])
    zeros = is_zero(limits["maxUnavailable"]) + is_zero(limits["maxSurge"])
    if zeros == 0:
        detail = "may not be set when maxUnavailable is non-zero"
        yield invalid(f"{path}.maxSurge", limits["maxSurge"], detail)
    elif zeros == 2:
        yield required(f"{path}.maxUnavailable", "cannot be 0 when maxSurge is 0")


def _validate(daemon_set: Object, old: Object | None = None) -> Errors:
    spec = daemon_set["spec"]
    selector, template = spec.get("selector"), spec["template"]
    if old:
        yield from workloads.validate_fixed_selector(daemon_set, old)
    yield from validate_label_selector(selector, "spec.selector")
    if workloads.selects(selector, workloads.template_labels(spec)) is False:
        yield from workloads.unselected(spec)
    if selector == {}:
        yield from workloads.validate_selector(selector, "daemonset")
    yield from validate_pod_template(template, "spec.template")
    yield from workloads.validate_long_running(template["spec"], "DaemonSet")
    yield from workloads.validate_counts(spec, "spec", "minReadySeconds")
    yield from _validate_strategy(spec["updateStrategy"])
    yield from workloads.validate_counts(spec, "spec", "revisionHistoryLimit")


def _validate_status(new: Object, old: Object) -> Errors:
    yield from workloads.validate_counts(new["status"], "status", *_COUNTS)
    yield from workloads.validate_collisions(new, old)


def _warnings(daemon_set: Object, old: Object | None) -> Iterable[str]:
    if old and _template_generation(daemon_set) == _template_generation(old):
        return ()
    return workloads.pod_warnings(daemon_set, old)


def _node_selector(daemon_set: Object, _: float) -> str:
    pod = daemon_set["spec"]["template"]["spec"]
    return labels_text(pod.get("nodeSelector")) or "<none>"


V1 = Rules(
    defaults={
        **POD_SPEC_DEFAULTS,
        "apps.v1.DaemonSet": _default,
        "apps.v1.DaemonSetSpec": {"revisionHistoryLimit": 10},
        "apps.v1.DaemonSetUpdateStrategy": _default_strategy,
    },
    prepare_create=_prepare_create,
    prepare_update=_prepare_update,
    generation=spec,
    name_on_update=False,
    validate=_validate,
    validate_update=_validate,
    warnings=_warnings,
    facets={
        "status": Facet(
            prepare=lambda new, old, _: carry(new, old, _TEMPLATE_GENERATION),
            validate=_validate_status,
        )
    },
    table=Table(
        (
            NAME,
            workloads.count_column("Desired", "status", "desiredNumberScheduled"),
            workloads.count_column("Current", "status", "currentNumberScheduled"),
            workloads.count_column("Ready", "status", "numberReady"),
            workloads.count_column("Up-to-date", "status", "updatedNumberScheduled"),
            workloads.count_column("Available", "status", "numberAvailable"),
            Column("Node Selector", _node_selector),
            AGE,
            *workloads.container_columns(),
            workloads.SELECTOR_COLUMN,
        )
    ),
)
