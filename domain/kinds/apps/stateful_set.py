"""StatefulSet."""

from collections.abc import Iterator

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, forbidden, invalid
from ...objects.paths import put, without
from .. import workloads
from ..checks import each, named, one_of
from ..core.pods.defaults import POD_SPEC_DEFAULTS
from ..core.pods.template import validate_pod_template
from ..core.volumes.claims import CLAIM_DEFAULTS, claim_spec_warnings, validate_claim_spec
from ..layouts import as_struct, selector_in_order
from ..rules import Facet, Occasion, Rules, spec
from ..tables import AGE, NAME, Table

_RETENTION = "persistentVolumeClaimRetentionPolicy"
_RETAIN = {"whenDeleted": "Retain", "whenScaled": "Retain"}
_SPEC = {"replicas": 1, "podManagementPolicy": "OrderedReady", "revisionHistoryLimit": 10}
_MUTABLE = (
    "replicas",
    "ordinals",
    "template",
    "updateStrategy",
    "revisionHistoryLimit",
    _RETENTION,
    "minReadySeconds",
)
# It belongs to a feature that is off by default.
_MAX_UNAVAILABLE = ("spec", "updateStrategy", "rollingUpdate", "maxUnavailable")


def _default_spec(spec: Object) -> Object:
    return {**_SPEC, **spec, _RETENTION: _RETAIN | spec.get(_RETENTION, {})}


def _default_strategy(strategy: Object) -> Object:
    if "type" not in strategy:
        strategy = {"type": "RollingUpdate", "rollingUpdate": {}, **strategy}
    if strategy["type"] != "RollingUpdate" or "rollingUpdate" not in strategy:
        return strategy
    return {**strategy, "rollingUpdate": {"partition": 0, **strategy["rollingUpdate"]}}


def _default_claim(claim: Object) -> Object:
    status = {"phase": "Pending", **claim["status"]}
    return {**claim, "kind": "PersistentVolumeClaim", "apiVersion": "v1", "status": status}


def _prepare_create(new: Object, _: Occasion) -> Object:
    return put(workloads.with_enabled_pod_fields(new), _MAX_UNAVAILABLE, None)


def _prepare_update(new: Object, old: Object, _: Occasion) -> Object:
    return put(workloads.with_enabled_pod_fields(new), _MAX_UNAVAILABLE, None)


def _validate_policies(spec: Object) -> Errors:
    if (policy := spec["podManagementPolicy"]) not in ("OrderedReady", "Parallel"):
        yield invalid("spec.podManagementPolicy", policy, "must be 'OrderedReady' or 'Parallel'")
    yield from _validate_strategy(spec["updateStrategy"], "spec.updateStrategy")
    for key in _RETAIN:
        yield from one_of(f"spec.{_RETENTION}.{key}", spec[_RETENTION][key], ("Retain", "Delete"))


def _validate_strategy(strategy: Object, path: str) -> Errors:
    rolling = strategy.get("rollingUpdate")
    if strategy["type"] == "RollingUpdate":
        yield from workloads.validate_counts(rolling or {}, f"{path}.rollingUpdate", "partition")
        return
    if rolling is not None:
        rolling = as_struct(rolling, partition=0, maxUnavailable=None)
    if strategy["type"] != "OnDelete":
        shown = {"Type": strategy["type"], "RollingUpdate": rolling}
        yield invalid(path, shown, "must be 'RollingUpdate' or 'OnDelete'")
    elif rolling is not None:
        detail = "only allowed for updateStrategy 'RollingUpdate'"
        yield invalid(f"{path}.rollingUpdate", rolling, detail)


def _effective_template(spec: Object) -> Object:
    """The template as the controller will use it: with the claims, and with no host name."""
    pod = without(spec["template"]["spec"], "hostname", "subdomain")
    claims = {
        claim["metadata"].get("name", ""): None for claim in spec.get("volumeClaimTemplates", ())
    }
    if claims:
        pod["volumes"] = [
            *({"name": name, "persistentVolumeClaim": {"claimName": name}} for name in claims),
            *(volume for volume in pod.get("volumes", ()) if volume["name"] not in claims),
        ]
    return {**spec["template"], "spec": pod}


def _validate_template(spec: Object) -> Errors:
    selector = spec.get("selector")
    yield from workloads.validate_selector(selector, "statefulset")
    selected = workloads.selects(selector, workloads.template_labels(spec))
    if selected is None:
        yield invalid("spec.selector", selector_in_order(selector), "")
    else:
        if not selected:
            yield from workloads.unselected(spec)
        yield from validate_pod_template(_effective_template(spec), "spec.template")
    yield from workloads.validate_long_running(spec["template"]["spec"], "StatefulSet")


def _validate(stateful_set: Object, old: Object | None = None) -> Errors:
    spec = stateful_set["spec"]
    yield from _validate_policies(spec)
    if not old:
        for path, claim in each("spec.volumeClaimTemplates", spec.get("volumeClaimTemplates")):
            yield from validate_claim_spec(claim["spec"], f"{path}.spec")
    yield from workloads.validate_counts(spec, "spec", "replicas", "minReadySeconds")
    yield from workloads.validate_counts(spec.get("ordinals", {}), "spec.ordinals", "start")
    if not old:
        yield from named("spec.serviceName", spec["serviceName"] or None, names.dns_label)
    yield from _validate_template(spec)
    if old and without(spec, *_MUTABLE) != without(old["spec"], *_MUTABLE):
        *most, last = (f"'{key}'" for key in _MUTABLE)
        fields = f"fields other than {', '.join(most)} and {last}"
        yield forbidden("spec", f"updates to statefulset spec for {fields} are forbidden")


def _validate_status(new: Object, old: Object) -> Errors:
    parts = ("readyReplicas", "currentReplicas", "updatedReplicas", "availableReplicas")
    counts = ("replicas", *parts, "observedGeneration", "collisionCount")
    yield from workloads.validate_counts(new["status"], "status", *counts)
    yield from workloads.validate_within_replicas(
        new["status"], *parts, ready="status.readyReplicas"
    )
    yield from workloads.validate_collisions(new, old)


def _warnings(stateful_set: Object, old: Object | None) -> Iterator[str]:
    spec = stateful_set["spec"]
    yield from workloads.pod_warnings(stateful_set, old)
    for path, claim in each("spec.volumeClaimTemplates", spec.get("volumeClaimTemplates")):
        yield from claim_spec_warnings(claim["spec"], f"{path}.Spec" if old else path)
    if spec["revisionHistoryLimit"] < 0:
        yield (
            "spec.revisionHistoryLimit: a negative value retains all historical revisions; "
            "a value >= 0 is recommended"
        )


V1 = Rules(
    defaults={
        **POD_SPEC_DEFAULTS,
        **CLAIM_DEFAULTS,
        "core.v1.PersistentVolumeClaim": _default_claim,
        "apps.v1.StatefulSetSpec": _default_spec,
        "apps.v1.StatefulSetUpdateStrategy": _default_strategy,
    },
    name=names.dns_label,
    prepare_create=_prepare_create,
    prepare_update=_prepare_update,
    generation=spec,
    name_on_update=False,
    validate=_validate,
    validate_update=_validate,
    warnings=_warnings,
    facets={"status": Facet(validate=_validate_status)},
    scaling=workloads.SCALING,
    table=Table((NAME, workloads.READY_OF_WANTED, AGE, *workloads.container_columns())),
)
