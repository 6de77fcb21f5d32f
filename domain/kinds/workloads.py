"""What the kinds that stamp pods out of a template have in common."""

from collections.abc import Iterable, Iterator, Mapping

from returns.result import Failure

from ..json_types import Object
from ..objects import names
from ..objects.field_errors import Errors, forbidden, invalid, non_negative, required
from ..objects.labels import selector_from_object
from ..objects.metadata import validate_label_selector, validate_labels
from ..objects.paths import dig, put
from .checks import one_of
from .core.pods.features import without_disabled_fields
from .core.pods.template import template_warnings, validate_pod_template
from .layouts import selector_in_order
from .rules import Occasion, Path, Scaling
from .tables import Column

TEMPLATE: Path = ("spec", "template")


def shown_labels(labels: Mapping[str, str] | None) -> Object | None:
    return dict(sorted(labels.items())) if labels else None


def selector_text(selector: Object | None) -> str | None:
    """None for a selector that cannot be read."""
    return selector_from_object(selector).map(str).value_or(None)


def selects(selector: Object | None, labels: Mapping[str, str]) -> bool | None:
    """None for a selector that cannot be read."""
    # The usual selector needs no parsing.
    plain = selector and "matchExpressions" not in selector and selector["matchLabels"]
    if plain and plain.items() <= labels.items() and not validate_labels(plain, ""):
        return True
    parsed = selector_from_object(selector)
    return None if isinstance(parsed, Failure) else parsed.unwrap().matches(labels)


def template_labels(spec: Object) -> dict[str, str]:
    return dig(spec, "template", "metadata", "labels") or {}


def unselected(spec: Object) -> Errors:
    labels = shown_labels(template_labels(spec))
    detail = "`selector` does not match template `labels`"
    return [invalid("spec.template.metadata.labels", labels, detail)]


def validate_selector(selector: Object | None, kind: str) -> Errors:
    if selector is None:
        return [required("spec.selector")]
    if not selector:
        return [invalid("spec.selector", {}, f"empty selector is invalid for {kind}")]
    return validate_label_selector(selector, "spec.selector")


def validate_fixed_selector(new: Object, old: Object) -> Errors:
    if (selector := new["spec"].get("selector")) != old["spec"].get("selector"):
        yield invalid("spec.selector", selector_in_order(selector), "field is immutable")


def validate_long_running(pod: Object, kind: str) -> Errors:
    """The pods of `kind` must never finish."""
    yield from one_of("spec.template.spec.restartPolicy", pod["restartPolicy"], ("Always",))
    if "activeDeadlineSeconds" in pod:
        detail = f"activeDeadlineSeconds in {kind} is not Supported"
        yield forbidden("spec.template.spec.activeDeadlineSeconds", detail)


def validate_replicated(workload: Object, kind: str) -> Errors:
    """The selector and template of a ReplicaSet, or of a `kind` that makes them."""
    spec = workload["spec"]
    selector, template = spec.get("selector"), spec["template"]
    yield from validate_selector(selector, kind)
    selected = selects(selector, template_labels(spec))
    if selected is None:
        yield invalid("spec.selector", selector_in_order(selector), "invalid label selector")
        return
    if not selected:
        yield from unselected(spec)
    yield from validate_pod_template(template, "spec.template")
    yield from validate_long_running(template["spec"], "ReplicaSet")


def validate_counts(part: Object, path: str, *keys: str) -> Errors:
    for key in keys:
        if part.get(key, 0) < 0:
            yield from non_negative(f"{path}.{key}", part[key])


def validate_within_replicas(status: Object, *keys: str, ready: str = "readyReplicas") -> Errors:
    """`ready` is what the message calls the number of ready replicas."""
    for key in keys:
        if (count := status.get(key, 0)) > status.get("replicas", 0):
            yield invalid(f"status.{key}", count, "cannot be greater than status.replicas")
    if (available := status.get("availableReplicas", 0)) > status.get("readyReplicas", 0):
        yield invalid("status.availableReplicas", available, f"cannot be greater than {ready}")


def validate_replica_status(new: Object, _: Object) -> Errors:
    """The status of a ReplicaSet or a ReplicationController."""
    parts = ("fullyLabeledReplicas", "readyReplicas", "availableReplicas")
    yield from validate_counts(new["status"], "status", "replicas", *parts, "observedGeneration")
    yield from validate_within_replicas(new["status"], *parts)


def validate_collisions(new: Object, old: Object) -> Errors:
    count, before = new["status"].get("collisionCount"), old["status"].get("collisionCount")
    if before is not None and (count is None or count < before):
        yield invalid("status.collisionCount", count or 0, "cannot be decremented")


def without_terminating_replicas(new: Object, *_: object) -> Object:
    """The field belongs to a feature that is off by default."""
    return put(new, ("status", "terminatingReplicas"), None)


def with_enabled_pod_fields(workload: Object, at: Path = TEMPLATE) -> Object:
    pod = dig(workload, *at, "spec")
    enabled = pod and without_disabled_fields(pod)
    return workload if enabled is pod else put(workload, (*at, "spec"), enabled)


def prepare_create(workload: Object, _: Occasion) -> Object:
    return with_enabled_pod_fields(workload)


def prepare_update(workload: Object, _old: Object, _: Occasion) -> Object:
    return with_enabled_pod_fields(workload)


def is_new_generation(workload: Object, old: Object | None) -> bool:
    return not old or workload["metadata"].get("generation") != old["metadata"].get("generation")


def name_warnings(workload: Object, old: Object | None) -> Iterator[str]:
    if not old and (problems := names.dns_label(workload["metadata"]["name"])):
        yield (
            "metadata.name: this is used in Pod names and hostnames, which can result in "
            f"surprising behavior; a DNS label is recommended: [{' '.join(problems)}]"
        )


def pod_warnings(workload: Object, old: Object | None, at: Path = TEMPLATE) -> Iterable[str]:
    if not is_new_generation(workload, old):
        return ()
    return template_warnings(dig(workload, *at), ".".join(at))


def name_and_pod_warnings(workload: Object, old: Object | None) -> Iterator[str]:
    yield from name_warnings(workload, old)
    yield from pod_warnings(workload, old)


def with_template_labels(workload: Object) -> Object:
    """A workload with no labels takes its template's: the very same mapping."""
    labels = template_labels(workload["spec"])
    if not labels or "labels" in workload["metadata"]:
        return workload
    return put(workload, ("metadata", "labels"), labels)


def count_column(name: str, *path: str, type: str = "integer") -> Column:
    return Column(name, lambda workload, _: dig(workload, *path) or 0, type)


def container_columns(at: Path = TEMPLATE) -> tuple[Column, Column]:
    def joined(workload: Object, key: str) -> str:
        containers = dig(workload, *at, "spec", "containers") or ()
        return ",".join(container.get(key, "") for container in containers)

    return (
        Column("Containers", lambda workload, _: joined(workload, "name"), priority=1),
        Column("Images", lambda workload, _: joined(workload, "image"), priority=1),
    )


def selector_column(*path: str) -> Column:
    def cell(workload: Object, _: float) -> str:
        text = selector_text(dig(workload, *path))
        return "<error>" if text is None else text or "<none>"

    return Column("Selector", cell, priority=1)


def _ready(workload: Object, _: float) -> str:
    return f"{workload['status'].get('readyReplicas', 0)}/{workload['spec']['replicas']}"


READY_OF_WANTED = Column("Ready", _ready)
REPLICA_COLUMNS = (
    count_column("Desired", "spec", "replicas"),
    count_column("Current", "status", "replicas"),
    count_column("Ready", "status", "readyReplicas"),
)
SELECTOR_COLUMN = selector_column("spec", "selector")
SCALING = Scaling(selector=lambda workload: selector_text(workload["spec"].get("selector")) or "")
