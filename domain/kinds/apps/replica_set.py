"""ReplicaSet."""

from ...json_types import Object
from ...objects.field_errors import Errors
from .. import workloads
from ..core.pods.defaults import POD_SPEC_DEFAULTS
from ..rules import Facet, Rules, spec
from ..tables import AGE, NAME, Table


def _validate(replica_set: Object, old: Object | None = None) -> Errors:
    yield from workloads.validate_counts(replica_set["spec"], "spec", "replicas", "minReadySeconds")
    yield from workloads.validate_replicated(replica_set, "deployment")
    if old:
        yield from workloads.validate_fixed_selector(replica_set, old)


V1 = Rules(
    defaults={**POD_SPEC_DEFAULTS, "apps.v1.ReplicaSetSpec": {"replicas": 1}},
    prepare_create=workloads.prepare_create,
    prepare_update=workloads.prepare_update,
    generation=spec,
    name_on_update=False,
    validate=_validate,
    validate_update=_validate,
    warnings=workloads.name_and_pod_warnings,
    facets={
        "status": Facet(
            prepare=workloads.without_terminating_replicas,
            validate=workloads.validate_replica_status,
        )
    },
    scaling=workloads.SCALING,
    table=Table(
        (
            NAME,
            *workloads.REPLICA_COLUMNS,
            AGE,
            *workloads.container_columns(),
            workloads.SELECTOR_COLUMN,
        )
    ),
)
