"""Deployment."""

from ...json_types import Json, Object
from ...objects.field_errors import Errors, forbidden, invalid, not_supported
from ...objects.paths import carry
from .. import workloads
from ..checks import at_most_100_percent, int_or_percent
from ..core.pods.defaults import POD_SPEC_DEFAULTS
from ..layouts import as_struct
from ..rules import Facet, Occasion, Rules
from ..tables import AGE, NAME, Table
from .rollouts import is_zero

_SPEC = {"replicas": 1, "revisionHistoryLimit": 10, "progressDeadlineSeconds": 600}
_ROLLING_UPDATE = {"maxUnavailable": "25%", "maxSurge": "25%"}
_LABELS = ("metadata", "labels")


def _default_strategy(strategy: Object) -> Object:
    if strategy.get("type", "RollingUpdate") != "RollingUpdate":
        return strategy
    limits = _ROLLING_UPDATE | strategy.get("rollingUpdate", {})
    return {"type": "RollingUpdate", "rollingUpdate": limits}


def _validate_strategy(strategy: Object) -> Errors:
    limits, path = strategy.get("rollingUpdate"), "spec.strategy.rollingUpdate"
    if strategy["type"] == "RollingUpdate":
        if limits != _ROLLING_UPDATE:
            yield from _validate_limits(strategy["rollingUpdate"], path)
    elif strategy["type"] != "Recreate":
        if limits is not None:
            limits = as_struct(limits, maxUnavailable=0, maxSurge=0)
        shown = {"Type": strategy["type"], "RollingUpdate": limits}
        yield not_supported("spec.strategy", shown, ("Recreate", "RollingUpdate"))
    elif limits is not None:
        yield forbidden(path, "may not be specified when strategy `type` is 'Recreate'")


def _validate_limits(limits: Object, path: str) -> Errors:
    unavailable, surge = limits["maxUnavailable"], limits["maxSurge"]
    yield from int_or_percent(f"{path}.maxUnavailable", unavailable)
    yield from int_or_percent(f"{path}.maxSurge", surge)
    if is_zero(unavailable) and is_zero(surge):
        yield invalid(f"{path}.maxUnavailable", unavailable, "may not be 0 when `maxSurge` is 0")
    yield from at_most_100_percent(f"{path}.maxUnavailable", unavailable)


def _validate(deployment: Object, old: Object | None = None) -> Errors:
    spec = deployment["spec"]
    yield from workloads.validate_counts(spec, "spec", "replicas")
    yield from workloads.validate_replicated(deployment, "deployment")
    yield from _validate_strategy(spec["strategy"])
    yield from workloads.validate_counts(
        spec, "spec", "minReadySeconds", "revisionHistoryLimit", "progressDeadlineSeconds"
    )
    if (deadline := spec["progressDeadlineSeconds"]) <= spec.get("minReadySeconds", 0):
        detail = "must be greater than minReadySeconds"
        yield invalid("spec.progressDeadlineSeconds", deadline, detail)
    if old:
        yield from workloads.validate_fixed_selector(deployment, old)


def _prepare_status(new: Object, old: Object, _: Occasion) -> Object:
    return workloads.without_terminating_replicas(carry(new, old, _LABELS))


def _validate_status(new: Object, old: Object) -> Errors:
    parts = ("updatedReplicas", "readyReplicas", "availableReplicas")
    counts = ("observedGeneration", "replicas", *parts, "unavailableReplicas", "collisionCount")
    yield from workloads.validate_counts(new["status"], "status", *counts)
    yield from workloads.validate_within_replicas(new["status"], *parts)
    yield from workloads.validate_collisions(new, old)


def _generation(deployment: Object) -> Json:
    """Annotations count too, because its ReplicaSets get them."""
    return [deployment["spec"], deployment["metadata"].get("annotations")]


V1 = Rules(
    defaults={
        **POD_SPEC_DEFAULTS,
        "apps.v1.DeploymentSpec": _SPEC,
        "apps.v1.DeploymentStrategy": _default_strategy,
    },
    prepare_create=workloads.prepare_create,
    prepare_update=workloads.prepare_update,
    generation=_generation,
    name_on_update=False,
    validate=_validate,
    validate_update=_validate,
    warnings=workloads.name_and_pod_warnings,
    facets={
        "status": Facet(
            prepare=_prepare_status, validate=_validate_status, unowned=(("spec",), _LABELS)
        )
    },
    scaling=workloads.SCALING,
    table=Table(
        (
            NAME,
            workloads.READY_OF_WANTED,
            workloads.count_column("Up-to-date", "status", "updatedReplicas", type="string"),
            workloads.count_column("Available", "status", "availableReplicas", type="string"),
            AGE,
            *workloads.container_columns(),
            workloads.SELECTOR_COLUMN,
        )
    ),
)
