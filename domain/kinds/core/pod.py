"""Pod."""

from collections.abc import Callable

from ...json_types import Json, Object
from ...objects.paths import dig
from ..rules import Facet, Occasion, Rules, text_at
from ..tables import AGE, NAME, Column, Table
from .pods import creation, resize, status, summary, updates
from .pods.changes import by_value
from .pods.features import without_disabled_fields
from .pods.warnings import app_armor_warnings


def _prepare_update(new: Object, _old: Object, _: Occasion) -> Object:
    return {**new, "spec": without_disabled_fields(new["spec"])}


def _grace(pod: Object, asked: int | None) -> int:
    """Only a pod that a kubelet may be running needs time to stop."""
    spec = pod["spec"]
    if "nodeName" not in spec or pod["status"].get("phase") in summary.FINISHED:
        return 0
    seconds = spec["terminationGracePeriodSeconds"] if asked is None else asked
    return 1 if seconds < 0 else seconds


def _or_none(*path: str) -> Callable[[Object, float], Json]:
    return lambda pod, _: dig(pod, *path) or "<none>"


_SELECTABLE = (
    "spec.nodeName",
    "spec.restartPolicy",
    "spec.schedulerName",
    "spec.serviceAccountName",
    "status.phase",
    "status.podIP",
    "status.nominatedNodeName",
)

V1 = Rules(
    defaults=creation.POD_DEFAULTS,
    prepare_create=creation.prepare_create,
    status_on_create=True,
    prepare_update=_prepare_update,
    generation=lambda pod: by_value(pod["spec"]),
    validate=creation.validate_create,
    validate_update=updates.validate_update,
    as_sent=(
        *(("spec", "ephemeralContainers", key) for key in ("ports", "resources", "resizePolicy")),
        ("spec", "resources", "claims"),
    ),
    warnings=creation.creation_warnings,
    early_warnings=app_armor_warnings,
    facets={
        "status": Facet(
            prepare=status.prepare_status,
            validate=status.validate_status,
            warnings=status.status_warnings,
            unowned=(
                ("spec",),
                ("metadata", "deletionTimestamp"),
                ("metadata", "ownerReferences"),
            ),
        ),
        "ephemeralcontainers": Facet(
            writes=("spec",),
            prepare=updates.prepare_ephemeral,
            validate=updates.validate_ephemeral,
            unowned=(),
        ),
        "resize": Facet(
            writes=("spec",),
            prepare=resize.prepare_resize,
            validate=resize.validate_resize,
            unowned=(),
        ),
    },
    returns_deleted=True,
    grace=_grace,
    selectable={
        **{label: text_at(*label.split(".")) for label in _SELECTABLE},
        "spec.host": text_at("spec", "nodeName"),
        "spec.hostNetwork": lambda pod: "true" if "hostNetwork" in pod["spec"] else "false",
        # The server takes this label, and gives it no value.
        "status.podIPs": lambda _: "",
    },
    table=Table(
        (
            NAME,
            Column("Ready", summary.ready),
            Column("Status", summary.state),
            Column("Restarts", summary.restarts),
            AGE,
            Column("IP", _or_none("status", "podIP"), priority=1),
            Column("Node", _or_none("spec", "nodeName"), priority=1),
            Column("Nominated Node", _or_none("status", "nominatedNodeName"), priority=1),
            Column("Readiness Gates", summary.readiness_gates, priority=1),
        ),
        summary.row_conditions,
    ),
)
