"""A Deployment's counts, and its conditions Available, Progressing and ReplicaFailure."""

from ...json_types import Object
from ...objects.paths import put
from ...objects.times import format_time, parse_time
from ..conditions import find_condition, set_condition, without_condition
from ..owners import name_of
from ..replica_set import FAILURE
from .family import Family, counted, size

PROGRESSING = "Progressing"
_DONE, _TIMED_OUT, _PAUSED = (
    "NewReplicaSetAvailable",
    "ProgressDeadlineExceeded",
    "DeploymentPaused",
)
_NO_DEADLINE = 2**31 - 1
_AVAILABLE = ("True", "MinimumReplicasAvailable", "Deployment has minimum availability.")
_UNAVAILABLE = (
    "False",
    "MinimumReplicasUnavailable",
    "Deployment does not have minimum availability.",
)


def _condition(type_: str, status: str, reason: str, message: str, *, now: float) -> Object:
    times = dict.fromkeys(("lastUpdateTime", "lastTransitionTime"), format_time(now))
    return {"type": type_, "status": status, **times, "reason": reason, "message": message}


def _conditions(deployment: Object) -> list[Object]:
    return deployment["status"].get("conditions") or []


def _has_deadline(deployment: Object) -> bool:
    return bool(deployment["spec"]["progressDeadlineSeconds"] != _NO_DEADLINE)


def progress_reason(deployment: Object) -> str | None:
    progress = find_condition(_conditions(deployment), PROGRESSING)
    return progress.get("reason", "") if progress else None


def with_progress(deployment: Object, status: str, reason: str, message: str, now: float) -> Object:
    """Only a Deployment with a deadline reports its progress."""
    if not _has_deadline(deployment):
        return deployment
    progress = _condition(PROGRESSING, status, reason, message, now=now)
    conditions = set_condition(_conditions(deployment), progress)
    return put(deployment, ("status", "conditions"), conditions)


def with_pause_noted(deployment: Object, now: float) -> Object:
    reason = progress_reason(deployment)
    if deployment["spec"].get("paused"):
        if reason != _TIMED_OUT:
            return with_progress(deployment, "Unknown", _PAUSED, "Deployment is paused", now)
    elif reason == _PAUSED:
        message = "Deployment is resumed"
        return with_progress(deployment, "Unknown", "DeploymentResumed", message, now)
    return deployment


def counts(family: Family, now: float) -> Object:
    """The status, with no judgement of the rollout."""
    deployment = family.deployment

    def total(field: str) -> int:
        return sum(counted(each, field) for each in family.sets)

    available = total("availableReplicas")
    verdict = _AVAILABLE if available >= family.min_available else _UNAVAILABLE
    availability = _condition("Available", *verdict, now=now)
    return {
        **deployment["status"],
        "observedGeneration": deployment["metadata"]["generation"],
        "replicas": total("replicas"),
        "updatedReplicas": counted(family.new or {}, "replicas"),
        "readyReplicas": total("readyReplicas"),
        "availableReplicas": available,
        "unavailableReplicas": max(sum(map(size, family.sets)) - available, 0),
        "conditions": set_condition(_conditions(deployment), availability),
    }


def rollout_status(family: Family, now: float) -> Object:
    after = {**family.deployment, "status": counts(family, now)}
    if _has_deadline(after):
        conditions = _conditions(_judged(family, after, now))
    else:
        conditions = without_condition(_conditions(after), PROGRESSING)
    return {**after["status"], "conditions": _with_failure(family, conditions)}


def is_complete(deployment: Object) -> bool:
    fields = ("replicas", "updatedReplicas", "availableReplicas")
    observed = counted(deployment, "observedGeneration") >= deployment["metadata"]["generation"]
    return observed and all(counted(deployment, field) == size(deployment) for field in fields)


def deadline(deployment: Object) -> float | None:
    """When a rollout that makes no more progress has timed out."""
    progress = find_condition(_conditions(deployment), PROGRESSING)
    if not progress or progress.get("reason") in (_DONE, _TIMED_OUT):
        return None
    # The time of the last progress was rounded down to a second.
    since = (parse_time(progress.get("lastUpdateTime") or "") or 0) + 1
    return since + int(deployment["spec"]["progressDeadlineSeconds"])


def _judged(family: Family, after: Object, now: float) -> Object:
    """Once a rollout is done, pods that come and go do not start it again."""
    if progress_reason(after) == _DONE and not _outdated(after):
        return after
    rolled = family.new or after
    subject = f'{rolled["kind"]} "{name_of(rolled)}"'
    if is_complete(after):
        return with_progress(after, "True", _DONE, f"{subject} has successfully progressed.", now)
    if _has_progressed(family.deployment, after):
        return _with_fresh_progress(after, f"{subject} is progressing.", now)
    if (due := deadline(after)) is not None and due <= now:
        message = f"{subject} has timed out progressing."
        return with_progress(after, "False", _TIMED_OUT, message, now)
    return after


def _outdated(deployment: Object) -> int:
    return counted(deployment, "replicas") - counted(deployment, "updatedReplicas")


def _has_progressed(before: Object, after: Object) -> bool:
    fields = ("updatedReplicas", "readyReplicas", "availableReplicas")
    grown = any(counted(after, field) > counted(before, field) for field in fields)
    return grown or _outdated(after) < _outdated(before)


def _with_fresh_progress(deployment: Object, message: str, now: float) -> Object:
    """Unlike other conditions, this one is dated anew each time: the deadline counts from it."""
    conditions = _conditions(deployment)
    fresh = _condition(PROGRESSING, "True", "ReplicaSetUpdated", message, now=now)
    if (old := find_condition(conditions, PROGRESSING)) and old["status"] == "True":
        fresh["lastTransitionTime"] = old.get("lastTransitionTime")
    others = without_condition(conditions, PROGRESSING)
    return put(deployment, ("status", "conditions"), [*others, fresh])


def _with_failure(family: Family, conditions: list[Object]) -> list[Object]:
    for each in filter(None, [family.new, *family.old]):
        if failure := find_condition(_conditions(each), FAILURE):
            updated = failure.get("lastTransitionTime")
            return set_condition(conditions, {**failure, "lastUpdateTime": updated})
    return without_condition(conditions, FAILURE)
