"""One round of work on a Job that has not finished."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...json_types import Object
from ...kinds.batch.job_status import COMPLETE, CRITERIA_MET, FAILED, FAILURE_TARGET, SUSPENDED
from ...kinds.conditions import holds, with_condition
from ...objects.paths import put
from ...objects.times import format_time
from ..owners import is_deleting
from ..pods import is_ready
from ..writes import Note, soonest
from .backoff import Streak
from .counting import count
from .job_pods import is_settled
from .staffing import Staffing, staff
from .states import final_condition
from .tally import Tally, take_tally
from .verdicts import COMPLETIONS_REACHED, Verdict, deadline_of, early_verdict

_OMITTED_IF_EMPTY = ("active", "succeeded", "failed", "completedIndexes")


class JobPlan(NamedTuple):
    """Actions in the order in which they must be taken."""

    dismiss: Sequence[Object]  # to lose their finalizer and then be deleted, and so not counted
    create: Sequence[Object]
    status: Object
    stop: Sequence[Object]  # deleted only once the status says why, or they would be the reason
    release: Sequence[Object]  # to lose their finalizer
    wake_at: float | None

    def status_lacking(self, pods: int) -> Object:
        """The status if so many of the new pods could not be made."""
        return _tidy({**self.status, "active": self.status.get("active", 0) - pods})


def plan_job(job: Object, pods: Sequence[Object], streak: Streak, now: float) -> JobPlan:
    """`pods` are the Job's own; those that are settled may be left out."""
    time = format_time(now)
    job = _with_start(job, time)
    tally = take_tally(job, pods)
    verdict = early_verdict(job, tally, now)
    staffing = Staffing() if verdict or is_deleting(job) else staff(job, tally, streak, now)
    leaving = tally.active if verdict else staffing.dismiss
    status = _head_count(tally, len(staffing.create), leaving)
    stop = leaving if verdict else ()
    counted = count(job, pods, tally, verdict)
    if verdict is None and not tally.active and _has_enough(job, tally):
        verdict = COMPLETIONS_REACHED
    if verdict:
        job = _concluded(job, verdict, time, is_final=all(map(is_settled, pods)))
    elif job["spec"]["suspend"] and not holds(job, SUSPENDED):
        job = _with_condition(job, SUSPENDED, "JobSuspended", "Job suspended", time)
    return JobPlan(
        dismiss=staffing.dismiss,
        create=staffing.create,
        status=_tidy(job["status"] | status | counted.status),
        stop=stop,
        release=counted.release,
        wake_at=None if verdict else soonest((staffing.retry_at, deadline_of(job))),
    )


def _with_start(job: Object, time: str) -> Object:
    """The deadline starts afresh whenever the Job is resumed."""
    if job["spec"]["suspend"]:
        return job
    if holds(job, SUSPENDED):
        job = _with_condition(job, SUSPENDED, "JobResumed", "Job resumed", time, status="False")
    elif job["status"].get("startTime"):
        return job
    return put(job, ("status", "startTime"), time)


def _head_count(tally: Tally, joining: int, leaving: Sequence[Object]) -> Object:
    return {
        "active": len(tally.active) + joining - len(leaving),
        "ready": sum(map(is_ready, tally.active)) - sum(map(is_ready, leaving)),
        "terminating": len(tally.terminating) + len(leaving),
    }


def _has_enough(job: Object, tally: Tally) -> bool:
    needed: int = job["spec"].get("completions", 1)
    return tally.succeeded >= needed


def _concluded(job: Object, verdict: Verdict, time: str, *, is_final: bool) -> Object:
    first, last = (CRITERIA_MET, COMPLETE) if verdict.succeeded else (FAILURE_TARGET, FAILED)
    if not holds(job, first):
        job = _with_condition(job, first, verdict.reason, verdict.message, time)
    if not is_final:
        return job
    if verdict.succeeded:
        job = put(job, ("status", "completionTime"), max(time, job["status"].get("startTime", "")))
    return _with_condition(job, last, verdict.reason, verdict.message, time)


def _with_condition(
    job: Object, type_: str, reason: str, message: str, time: str, *, status: str = "True"
) -> Object:
    condition = {"type": type_, "status": status, "reason": reason, "message": message}
    return with_condition(job, condition | {"lastProbeTime": time}, time)


def _tidy(status: Object) -> Object:
    return {key: value for key, value in status.items() if value or key not in _OMITTED_IF_EMPTY}


def announcements(old: Object, new: Object) -> Iterator[Note]:
    """The Events for a change of status that has been stored."""
    if holds(new, SUSPENDED) != holds(old, SUSPENDED):
        word = "Suspended" if holds(new, SUSPENDED) else "Resumed"
        yield Note(word, f"Job {word.lower()}")
    ending = final_condition(new)
    if ending and ending["type"] == FAILED:
        yield Note(ending.get("reason", ""), ending.get("message", ""), "Warning")
    elif ending:
        succeeded = new["status"].get("succeeded", 0)
        if succeeded > new["spec"].get("completions", succeeded):
            message = "Too many succeeded pods running after completion count reached"
            yield Note("TooManySucceededPods", message, "Warning")
        yield Note("Completed", "Job completed")
