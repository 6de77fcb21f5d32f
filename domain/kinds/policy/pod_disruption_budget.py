"""PodDisruptionBudget."""

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, invalid
from ...objects.metadata import validate_label_selector
from ..checks import at_most_100_percent, int_or_percent, one_of, validate_conditions
from ..layouts import as_struct, selector_in_order
from ..rules import Facet, Rules, spec
from ..tables import AGE, NAME, Column, Table
from ..workloads import count_column, validate_counts

_EVICTION = "unhealthyPodEvictionPolicy"


def _validate(budget: Object) -> Errors:
    spec = budget["spec"]
    if "minAvailable" in spec and "maxUnavailable" in spec:
        fields = dict.fromkeys(("minAvailable", "selector", "maxUnavailable", _EVICTION))
        shown = as_struct({**spec, "selector": selector_in_order(spec.get("selector"))}, **fields)
        yield invalid("spec", shown, "minAvailable and maxUnavailable cannot be both set")
    for key in ("minAvailable", "maxUnavailable"):
        yield from int_or_percent(f"spec.{key}", spec.get(key))
        yield from at_most_100_percent(f"spec.{key}", spec.get(key))
    yield from validate_label_selector(spec.get("selector"), "spec.selector")
    yield from one_of(f"spec.{_EVICTION}", spec.get(_EVICTION), ("AlwaysAllow", "IfHealthyBudget"))


def _validate_status(new: Object, _: Object) -> Errors:
    counts = ("disruptionsAllowed", "currentHealthy", "desiredHealthy", "expectedPods")
    yield from validate_conditions(new["status"].get("conditions"), "status.conditions")
    yield from validate_counts(new["status"], "status", *counts)


V1 = Rules(
    name=names.path_segment,
    strict_finalizers=False,
    generation=spec,
    validate=_validate,
    metadata_last=True,
    facets={"status": Facet(validate=_validate_status)},
    update_needs_version=True,
    table=Table(
        (
            NAME,
            Column(
                "Min Available", lambda budget, _: str(budget["spec"].get("minAvailable", "N/A"))
            ),
            Column(
                "Max Unavailable",
                lambda budget, _: str(budget["spec"].get("maxUnavailable", "N/A")),
            ),
            count_column("Allowed Disruptions", "status", "disruptionsAllowed"),
            AGE,
        )
    ),
)
