"""The status of a PodDisruptionBudget, from which the server decides on evictions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..json_types import Object
from ..kinds.conditions import with_condition
from ..objects.paths import put
from ..objects.times import format_time, parse_time
from .amounts import scaled
from .owners import controller_of, is_deleting, name_of
from .pods import is_ready
from .writes import Note, soonest

# A pod that was let go but is still there after so long counts as healthy again.
_EVICTION_SECONDS = 120
_NO_PODS = Note("NoPods", "No matching pods found")
_UNMANAGED = (
    "Pods selected by this PodDisruptionBudget (selector: {}) were found to be unmanaged. As a "
    "result, the status of the PDB cannot be calculated correctly, which may result in undefined "
    'behavior. To account for these pods please set ".spec.minAvailable" field of the PDB to an '
    "integer value."
)


class Assessment(NamedTuple):
    status: Object
    notes: list[Note]
    overdue: list[Object]  # pods whose eviction was granted and never happened
    wake_at: float | None


def depends_on_scale(budget: Object) -> bool:
    """Whether it is measured against the replicas that the pods' owners want."""
    spec = budget["spec"]
    return "maxUnavailable" in spec or isinstance(spec.get("minAvailable"), str)


def assess(
    budget: Object, pods: Sequence[Object], scale: int, counted: Mapping[str, str], now: float
) -> Assessment:
    """`counted` has the UID of each pod, by name, as of the status that the budget holds. It tells
    an evicted pod from the one that has taken its name."""
    granted = budget["status"].get("disruptedPods", {})
    deadlines, overdue, healthy = {}, [], 0
    for pod in pods:
        name, uid = name_of(pod), pod["metadata"]["uid"]
        if is_deleting(pod):
            continue
        if name in granted and counted.get(name, uid) == uid:
            deadline = (parse_time(granted[name] or "") or 0) + _EVICTION_SECONDS
            if now < deadline:
                deadlines[name] = deadline
                continue
            overdue.append(pod)
        healthy += is_ready(pod)
    expected, desired = _targets(budget["spec"], len(pods), scale)
    status = budget["status"] | {
        "currentHealthy": healthy,
        "desiredHealthy": desired,
        "expectedPods": expected,
        "disruptionsAllowed": max(0, healthy - desired) if expected else 0,
        "observedGeneration": budget["metadata"]["generation"],
    }
    status = put(status, ("disruptedPods",), {name: granted[name] for name in deadlines} or None)
    reason = "SufficientPods" if status["disruptionsAllowed"] else "InsufficientPods"
    status = _explained(status, reason, "", now)
    return Assessment(status, _notes(budget, pods), overdue, soonest(deadlines.values()))


def closed(budget: Object, why: str, now: float) -> Object:
    """The status when the budget cannot be worked out: it allows nothing."""
    return _explained(budget["status"] | {"disruptionsAllowed": 0}, "SyncFailed", why, now)


def _targets(spec: Object, pods: int, scale: int) -> tuple[int, int]:
    """How many pods are expected, and how many of them must be healthy."""
    if "maxUnavailable" in spec:
        return scale, max(0, scale - scaled(spec["maxUnavailable"], scale, round_up=True))
    least = spec.get("minAvailable")
    if isinstance(least, str):
        return scale, scaled(least, scale, round_up=True)
    return (0, 0) if least is None else (pods, least)


def _explained(status: Object, reason: str, message: str, now: float) -> Object:
    condition = {
        "type": "DisruptionAllowed",
        "status": str(status["disruptionsAllowed"] > 0),
        "reason": reason,
        "message": message,
    }
    if generation := status.get("observedGeneration"):
        condition["observedGeneration"] = generation
    explained: Object = with_condition({"status": status}, condition, format_time(now))["status"]
    return explained


def _notes(budget: Object, pods: Sequence[Object]) -> list[Note]:
    if not pods:
        return [_NO_PODS]
    if depends_on_scale(budget) and not all(map(controller_of, pods)):
        message = _UNMANAGED.format(_as_go_prints(budget["spec"]["selector"]))
        return [Note("UnmanagedPods", message, "Warning")]
    return []


def _as_go_prints(selector: Object) -> str:
    labels = "".join(f"{k}: {v}," for k, v in sorted(selector.get("matchLabels", {}).items()))
    expressions = "".join(
        f"LabelSelectorRequirement{{Key:{each['key']},Operator:{each['operator']},"
        f"Values:[{' '.join(each.get('values', ()))}],}},"
        for each in selector.get("matchExpressions", ())
    )
    return (
        f"&LabelSelector{{MatchLabels:map[string]string{{{labels}}},"
        f"MatchExpressions:[]LabelSelectorRequirement{{{expressions}}},}}"
    )
