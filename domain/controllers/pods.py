"""What the workload controllers ask of pods, how they make them, and which they delete first."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf

from ..json_types import Object
from ..objects.paths import dig
from ..objects.times import parse_time
from .owners import annotations_of, controller_reference, is_deleting, labels_of, name_of

_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"
_PHASE_RANK = {"Unknown": 1, "Running": 2}


def phase_of(pod: Object) -> str:
    return pod.get("status", {}).get("phase") or ""


def is_finished(pod: Object) -> bool:
    return phase_of(pod) in ("Succeeded", "Failed")


def is_active(pod: Object) -> bool:
    """Neither finished nor being deleted."""
    return not is_finished(pod) and not is_deleting(pod)


def is_terminating(pod: Object) -> bool:
    return is_deleting(pod) and not is_finished(pod)


def _readiness(pod: Object) -> Object | None:
    condition: Object
    for condition in pod.get("status", {}).get("conditions", ()):
        if condition["type"] == "Ready":
            return condition if condition["status"] == "True" else None
    return None


def is_ready(pod: Object) -> bool:
    return _readiness(pod) is not None


def ready_since(pod: Object) -> float | None:
    """None if the pod is not ready, or does not say since when."""
    return parse_time(dig(_readiness(pod), "lastTransitionTime") or "")


def available_at(pod: Object, min_ready_seconds: int) -> float:
    """When the pod counts as available if it stays as it is: infinity for never."""
    if not min_ready_seconds:
        return -inf if is_ready(pod) else inf
    since = ready_since(pod)
    return inf if since is None else since + min_ready_seconds


def is_available(pod: Object, min_ready_seconds: int, now: float) -> bool:
    return available_at(pod, min_ready_seconds) <= now


def next_available(pods: Iterable[Object], min_ready_seconds: int, now: float) -> float | None:
    """The next moment at which time alone makes one of these pods available."""
    if not min_ready_seconds:
        return None
    moments = (available_at(pod, min_ready_seconds) for pod in pods)
    return min((moment for moment in moments if now < moment < inf), default=None)


def pod_from_template(owner: Object, template: Object) -> Object:
    """A pod that `owner` controls, to be named by the server. It shares the template's values."""
    metadata = {
        "generateName": name_of(owner) + "-",
        "namespace": owner["metadata"]["namespace"],
        "ownerReferences": [controller_reference(owner)],
    }
    for key in ("labels", "annotations", "finalizers"):
        if value := dig(template, "metadata", key):
            metadata[key] = value
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}


def has_labels_of(pod: Object, template: Object) -> bool:
    return labels_of(template).items() <= labels_of(pod).items()


def deletion_order(pods: Sequence[Object], related: Iterable[Object] = ()) -> list[Object]:
    """The pods, with those whose loss matters least first.

    A pod goes earlier the more of the `related` pods share its node, which keeps them spread.
    """
    crowds = Counter(pod["spec"].get("nodeName") for pod in related if is_active(pod))

    def worth(pod: Object) -> tuple[float | str, ...]:
        node, status = pod["spec"].get("nodeName"), pod.get("status", {})
        created = parse_time(pod["metadata"].get("creationTimestamp") or "")
        return (
            bool(node),
            _PHASE_RANK.get(phase_of(pod), 0),
            is_ready(pod),
            _deletion_cost(pod),
            -crowds[node],
            -(ready_since(pod) or inf),
            -max((c["restartCount"] for c in status.get("containerStatuses", ())), default=0),
            -(created or inf),
            name_of(pod),
        )

    return sorted(pods, key=worth)


def _deletion_cost(pod: Object) -> int:
    try:
        return int(annotations_of(pod).get(_DELETION_COST, 0))
    except ValueError:
        return 0
