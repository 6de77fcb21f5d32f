"""ReplicationController."""

from collections.abc import Iterable

from ...json_types import Object
from ...objects.field_errors import Errors, required
from ...objects.paths import put
from .. import workloads
from ..checks import present
from ..rules import Facet, Rules, Scaling, spec
from ..tables import AGE, NAME, Column, Table, labels_text
from .pods.defaults import POD_SPEC_DEFAULTS
from .pods.template import validate_pod_template


def _default(controller: Object) -> Object:
    labels = workloads.template_labels(controller["spec"])
    if labels and "selector" not in controller["spec"]:
        controller = put(controller, ("spec", "selector"), labels)
    return workloads.with_template_labels(controller)


def _validate(controller: Object) -> Errors:
    spec = controller["spec"]
    yield from workloads.validate_counts(spec, "spec", "minReadySeconds")
    yield from present("spec.selector", spec.get("selector"))
    yield from workloads.validate_counts(spec, "spec", "replicas")
    if "template" not in spec:
        yield required("spec.template")
        return
    if not spec.get("selector", {}).items() <= workloads.template_labels(spec).items():
        yield from workloads.unselected(spec)
    yield from validate_pod_template(spec["template"], "spec.template")
    yield from workloads.validate_long_running(spec["template"]["spec"], "ReplicationController")


def _validate_update(new: Object, _: Object) -> Errors:
    """The server judges the spec twice, and reports each fault twice."""
    return 2 * list(_validate(new))


def _warnings(controller: Object, old: Object | None) -> Iterable[str]:
    """On an update the server warns of the old template, and not of the new."""
    if old:
        return workloads.pod_warnings(old, controller)
    return workloads.name_and_pod_warnings(controller, None)


def _selector(controller: Object) -> str:
    return labels_text(controller["spec"].get("selector"))


V1 = Rules(
    defaults={
        **POD_SPEC_DEFAULTS,
        "core.v1.ReplicationController": _default,
        "core.v1.ReplicationControllerSpec": {"replicas": 1},
    },
    prepare_create=workloads.prepare_create,
    prepare_update=workloads.prepare_update,
    generation=spec,
    validate=_validate,
    validate_update=_validate_update,
    warnings=_warnings,
    facets={"status": Facet(validate=workloads.validate_replica_status)},
    scaling=Scaling(selector=_selector),
    orphans_by_default="",
    selectable={"status.replicas": lambda controller: str(controller["status"]["replicas"])},
    table=Table(
        (
            NAME,
            *workloads.REPLICA_COLUMNS,
            AGE,
            *workloads.container_columns(),
            Column("Selector", lambda controller, _: _selector(controller) or "<none>", priority=1),
        )
    ),
)
