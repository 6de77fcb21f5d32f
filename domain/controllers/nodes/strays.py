"""What becomes of a pod whose node is down, tainted or gone."""

from ...json_types import Object
from ...kinds.conditions import condition_of, holds, with_condition
from ...kinds.core.pods.conditions import pod_condition
from ...objects.paths import put
from ...objects.times import format_time, parse_time
from ..owners import is_deleting, name_of
from ..placement import tolerates
from ..pods import is_finished
from ..writes import Note
from .moves import Move, status_move, warning
from .node import is_up

# A pod may be made a little before the node that it names.
_QUARANTINE = 40
_OUT_OF_SERVICE = "node.kubernetes.io/out-of-service"


def evicting_taints(node: Object) -> list[Object]:
    return [taint for taint in node["spec"].get("taints", ()) if taint["effect"] == "NoExecute"]


def is_troubled(node: Object | None) -> bool:
    """Whether its pods need any of the plans here."""
    return node is None or not is_up(node) or bool(evicting_taints(node))


def is_removed(pod: Object) -> bool:
    """Only finalizers keep it now."""
    return pod["metadata"].get("deletionGracePeriodSeconds") == 0


def disrupted(pod: Object, reason: str, message: str, now: float) -> Object:
    condition = pod_condition("DisruptionTarget", "True", reason=reason, message=message)
    condition["observedGeneration"] = pod["metadata"]["generation"]
    return with_condition(pod, condition, format_time(now))


def plan_unready(pod: Object, node: Object | None, now: float) -> Move:
    if node is None or is_up(node) or not holds(pod, "Ready"):
        return Move()
    condition = (condition_of(pod, "Ready") or {}) | {"status": "False"}
    unready = with_condition(pod, condition, format_time(now))
    return Move("status", unready, [warning("NodeNotReady", "Node is not ready")])


def patience(pod: Object, node: Object | None) -> float | None:
    """For how many seconds the pod may stay on the node as it is tainted; None is for ever."""
    limits, tolerations = [], pod["spec"].get("tolerations", ())
    for taint in evicting_taints(node) if node else ():
        used = next((each for each in tolerations if tolerates(each, taint)), None)
        if used is None or "tolerationSeconds" in used:
            limits.append(used["tolerationSeconds"] if used else 0)
    return min(limits, default=None)


def plan_eviction(pod: Object, due: float, now: float) -> Move:
    if is_deleting(pod):
        return Move()
    if now < due:
        return Move(wake_at=due)
    why = "Taint manager: deleting due to NoExecute taint"
    if (move := status_move(pod, disrupted(pod, "DeletionByTaintManager", why, now))).verb:
        return move
    marking = f"Marking for deletion Pod {pod['metadata']['namespace']}/{name_of(pod)}"
    return Move("delete", pod, [Note("TaintManagerEviction", marking)])


def plan_collection(pod: Object, node: Object | None, now: float) -> Move:
    """No kubelet is left to end the pod, so it is declared to have failed, and removed."""
    ended = pod
    if node is None:
        created = parse_time(pod["metadata"]["creationTimestamp"]) or 0
        if not holds(pod, "PodScheduled") and now < created + _QUARANTINE:
            return Move(wake_at=created + _QUARANTINE)
        ended = disrupted(pod, "DeletionByPodGC", "PodGC: node no longer exists", now)
    elif is_up(node) or not is_deleting(pod) or not _is_out_of_service(node):
        return Move()
    if not is_finished(pod):
        return Move("status", put(ended, ("status", "phase"), "Failed"))
    return Move() if is_removed(pod) else Move("remove", pod)


def _is_out_of_service(node: Object) -> bool:
    return any(taint["key"] == _OUT_OF_SERVICE for taint in node["spec"].get("taints", ()))
