"""A ReplicaSet or a ReplicationController keeps a number of alike pods active."""

from collections.abc import Callable, Iterable, Sequence

from ..json_types import Object
from ..objects.times import format_time
from .conditions import find_condition, set_condition, without_condition
from .owners import is_deleting
from .pods import (
    deletion_order,
    has_labels_of,
    is_available,
    is_ready,
    next_available,
    pod_from_template,
)
from .writes import Plan, Setback, Write, pod_creation, pod_deletion, status_writes

FAILURE = "ReplicaFailure"
# A huge set is worked off in parts, so that the others get their turn.
BURST = 500


def plan(
    owner: Object, pods: Sequence[Object], now: float, related: Callable[[], Iterable[Object]]
) -> Plan:
    """`pods` are the owner's active ones, and `related` gives those of its whole Deployment."""
    missing = 0 if is_deleting(owner) else owner["spec"]["replicas"] - len(pods)
    writes = []
    if missing > 0:
        pod = pod_from_template(owner, owner["spec"]["template"])
        writes = [pod_creation(pod)] * min(missing, BURST)
    elif missing < 0:
        ranked, surplus = deletion_order(pods, related()), min(-missing, BURST)
        # Told at once, since a Deployment may scale the set again before its next round.
        writes = [*map(pod_deletion, ranked[:surplus]), *report(owner, ranked[surplus:], now)]
    return Plan(writes, next_available(pods, _min_ready(owner), now))


def report(
    owner: Object, pods: Sequence[Object], now: float, setback: Setback | None = None
) -> list[Write]:
    """The status for these active pods."""
    template, min_ready = owner["spec"]["template"], _min_ready(owner)
    ready = [pod for pod in pods if is_ready(pod)]
    available = [pod for pod in ready if is_available(pod, min_ready, now)] if min_ready else ready
    status = {
        "replicas": len(pods),
        "fullyLabeledReplicas": sum(has_labels_of(pod, template) for pod in pods),
        "readyReplicas": len(ready),
        "availableReplicas": len(available),
        "observedGeneration": owner["metadata"]["generation"],
        "conditions": _conditions(owner["status"].get("conditions", []), setback, now),
    }
    return status_writes(owner, status)


def _min_ready(owner: Object) -> int:
    seconds: int = owner["spec"].get("minReadySeconds", 0)
    return seconds


def _conditions(conditions: list[Object], setback: Setback | None, now: float) -> list[Object]:
    if setback is None or setback.write.verb == "status":
        return without_condition(conditions, FAILURE)
    if find_condition(conditions, FAILURE):
        return conditions
    failure = {
        "type": FAILURE,
        "status": "True",
        "lastTransitionTime": format_time(now),
        "reason": "FailedCreate" if setback.write.verb == "create" else "FailedDelete",
        "message": setback.message,
    }
    return set_condition(conditions, failure)
