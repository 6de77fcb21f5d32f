"""Where a Job stands, as its own controller and others read it."""

from ...json_types import Object
from ...kinds.batch.job_status import COMPLETE, FAILED
from ...objects.times import parse_time
from ..owners import is_deleting

_BUILT_IN = "kubernetes.io/job-controller"


def final_condition(job: Object) -> Object | None:
    condition: Object
    for condition in job["status"].get("conditions", ()):
        if condition["type"] in (COMPLETE, FAILED) and condition["status"] == "True":
            return condition
    return None


def is_managed_elsewhere(job: Object) -> bool:
    return bool(job["spec"].get("managedBy", _BUILT_IN) != _BUILT_IN)


def is_indexed(job: Object) -> bool:
    return bool(job["spec"].get("completionMode") == "Indexed")


def expires_at(job: Object) -> float | None:
    """When `ttlSecondsAfterFinished` runs out, if it is running."""
    ttl: int | None = job["spec"].get("ttlSecondsAfterFinished")
    ending = final_condition(job)
    if ttl is None or ending is None or is_deleting(job):
        return None
    finished = parse_time(ending.get("lastTransitionTime") or "")
    return None if finished is None else finished + ttl
