"""Whether a disruption budget lets a pod be evicted, and what that costs the budget."""

from collections.abc import Sequence

from returns.result import Failure, Result, Success

from ....json_types import Object
from ....objects import status
from ....objects.labels import selector_from_object
from ....objects.status import Status, Subject
from ...conditions import holds, with_condition
from .conditions import pod_condition

_BUDGET = Subject("policy", "poddisruptionbudget")
_MOST_UNCONFIRMED = 2000
_NOT_RUNNING = ("Pending", "Succeeded", "Failed")
_SEVERAL = (
    "This pod has more than one PodDisruptionBudget, "
    "which the eviction subresource does not support."
)


def budget_to_charge(pod: Object, budgets: Sequence[Object]) -> Result[Object | None, Status]:
    """Which of its namespace's budgets pays for evicting `pod`; None if it goes for free."""
    if pod["status"].get("phase") in _NOT_RUNNING or "deletionTimestamp" in pod["metadata"]:
        return Success(None)
    guards = [budget for budget in budgets if _covers(budget, pod)]
    if len(guards) > 1:
        return Failure(status.failure(_SEVERAL))
    if not guards or (not holds(pod, "Ready") and _spares_unready(guards[0])):
        return Success(None)
    return Success(guards[0])


def _covers(budget: Object, pod: Object) -> bool:
    selector = selector_from_object(budget["spec"].get("selector")).value_or(None)
    return selector is not None and selector.matches(pod["metadata"].get("labels", {}))


def _spares_unready(budget: Object) -> bool:
    if budget["spec"].get("unhealthyPodEvictionPolicy") == "AlwaysAllow":
        return True
    return 0 < budget["status"]["desiredHealthy"] <= budget["status"]["currentHealthy"]


def charge(budget: Object, pod_name: str, now: str) -> Result[Object, Status]:
    """The budget with one disruption fewer."""
    if refusal := _refusal(budget):
        return Failure(refusal)
    before = budget["status"]
    left = before["disruptionsAllowed"] - 1
    disrupted = before.get("disruptedPods", {}) | {pod_name: now}
    budget = {
        **budget,
        "status": {**before, "disruptionsAllowed": left, "disruptedPods": disrupted},
    }
    if left:
        return Success(budget)
    spent = {"type": "DisruptionAllowed", "status": "False", "reason": "InsufficientPods"}
    observed = {"message": "", "observedGeneration": before["observedGeneration"]}
    return Success(with_condition(budget, spent | observed, now))


def _refusal(budget: Object) -> Status | None:
    name, now = budget["metadata"]["name"], budget["status"]
    if now.get("observedGeneration", 0) < budget["metadata"]["generation"]:
        return _violation(f"{name} is still being processed by the server.", retryAfterSeconds=10)
    if len(now.get("disruptedPods", ())) > _MOST_UNCONFIRMED:
        why = "DisruptedPods map too big - too many evictions not confirmed by PDB controller"
        return status.forbidden(_BUDGET, name, why)
    if now["disruptionsAllowed"] > 0:
        return None
    wanted, found = now["desiredHealthy"], now["currentHealthy"]
    return _violation(f"{name} needs {wanted} healthy pods and has {found} currently")


def _violation(why: str, **details: int) -> Status:
    cause = {"reason": "DisruptionBudget", "message": f"The disruption budget {why}"}
    message = "Cannot evict pod as it would violate the pod's disruption budget."
    return Status(429, "TooManyRequests", message, {"causes": [cause], **details})


def marked_as_evicted(pod: Object, now: str) -> Object:
    why = {"reason": "EvictionByEvictionAPI", "message": "Eviction API: evicting"}
    return with_condition(pod, pod_condition("DisruptionTarget", "True", **why), now)
