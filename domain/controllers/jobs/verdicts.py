"""Whether a Job's fate is decided, and why."""

from collections.abc import Iterator
from typing import NamedTuple

from ...json_types import Object
from ...kinds.batch.job_status import CRITERIA_MET, FAILURE_TARGET
from ...kinds.conditions import condition_of
from ...objects.times import parse_time
from ..pods import phase_of
from .policies import met_success_rule, rule_on_failure
from .tally import Tally


class Verdict(NamedTuple):
    succeeded: bool
    reason: str
    message: str


COMPLETIONS_REACHED = Verdict(
    True, "CompletionsReached", "Reached expected number of succeeded pods"
)


def deadline_of(job: Object) -> float | None:
    seconds: int | None = job["spec"].get("activeDeadlineSeconds")
    started = parse_time(job["status"].get("startTime") or "")
    if seconds is None or started is None or job["spec"]["suspend"]:
        return None
    return started + seconds


def early_verdict(job: Object, tally: Tally, now: float) -> Verdict | None:
    """A reason to stop the pods that are still running."""
    return next(_verdicts(job, tally, now), None)


def _verdicts(job: Object, tally: Tally, now: float) -> Iterator[Verdict]:
    """In order of precedence. One that the status already holds is never revised."""
    for type_ in (CRITERIA_MET, FAILURE_TARGET):
        if (held := condition_of(job, type_)) and held["status"] == "True":
            yield Verdict(type_ == CRITERIA_MET, held.get("reason", ""), held.get("message", ""))
    for pod in tally.failures:
        if (ruling := rule_on_failure(job, pod)).action == "FailJob":
            yield Verdict(False, "PodFailurePolicy", ruling.message)
    if tally.failed > job["spec"]["backoffLimit"] or _restarts_too_often(job, tally):
        yield Verdict(False, "BackoffLimitExceeded", "Job has reached the specified backoff limit")
    if (deadline := deadline_of(job)) is not None and now >= deadline:
        yield Verdict(False, "DeadlineExceeded", "Job was active longer than specified deadline")
    lost = len(tally.failed_indexes)
    if lost > job["spec"].get("maxFailedIndexes", lost):
        message = "Job has exceeded the specified maximal number of failed indexes"
        yield Verdict(False, "MaxFailedIndexesExceeded", message)
    if lost and lost + tally.succeeded >= job["spec"]["completions"]:
        yield Verdict(False, "FailedIndexes", "Job has failed indexes")
    if (position := met_success_rule(job, tally.completed_indexes)) is not None:
        yield Verdict(True, "SuccessPolicy", f"Matched rules at index {position}")


def _restarts_too_often(job: Object, tally: Tally) -> bool:
    if job["spec"]["template"]["spec"]["restartPolicy"] != "OnFailure":
        return False
    restarts: int = sum(
        container["restartCount"]
        for pod in tally.active + tally.terminating
        if phase_of(pod) in ("Pending", "Running")
        for key in ("initContainerStatuses", "containerStatuses")
        for container in pod["status"].get(key, ())
    )
    limit: int = job["spec"]["backoffLimit"]
    return restarts >= max(limit, 1)
