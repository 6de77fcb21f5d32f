"""The states that a Job's status may be in, and the ways in which it may move."""

from returns.result import Failure

from ...json_types import Object
from ...objects.field_errors import Errors, FieldError, duplicate, invalid, required
from ...objects.paths import dig
from ...objects.times import ZERO_TIME
from ...objects.wording import Verbatim
from ..checks import each, repeated
from ..conditions import condition_of
from ..layouts import as_struct
from ..workloads import validate_counts
from .indexes import first_shared, parse_indexes

COMPLETE, FAILED, SUSPENDED = "Complete", "Failed", "Suspended"
FAILURE_TARGET, CRITERIA_MET = "FailureTarget", "SuccessCriteriaMet"
_UNCOUNTED = "uncountedTerminatedPods"


def true_conditions(job: Object) -> set[str]:
    conditions = job["status"].get("conditions", ())
    return {condition["type"] for condition in conditions if condition["status"] == "True"}


def validate_status(job: Object, old: Object) -> Errors:
    status, holds = job["status"], true_conditions(job)
    counts = ("active", "succeeded", "failed", "ready", "terminating")
    finished = COMPLETE in holds or FAILED in holds
    yield from validate_counts(status, "status", *counts)
    yield from _validate_uncounted(status.get(_UNCOUNTED, {}))
    yield from _exclusive(holds, COMPLETE)
    yield from _validate_completion_time(status, holds)
    yield from _validate_order(job, old, holds)
    if finished:
        yield from _validate_finished(job, old)
    yield from _validate_indexes(job, old)
    if finished:
        yield from _none_left(status, "terminating")
    if "ready" in status and status["ready"] > status.get("active", 0):
        yield invalid("status.ready", status["ready"], "cannot set more ready pods than active")
    yield from _exclusive(holds, CRITERIA_MET)
    if "successPolicy" in job["spec"] and COMPLETE in holds and CRITERIA_MET not in holds:
        yield _refused(
            "cannot set Complete=True for Job with SuccessPolicy unless SuccessCriteriaMet=True"
        )
    yield from _validate_progress(job, old, true_conditions(old) - holds)


def _refused(detail: str) -> FieldError:
    return invalid("status.conditions", Verbatim(), detail)


def _exclusive(holds: set[str], success: str) -> Errors:
    for failure in (FAILED, FAILURE_TARGET):
        if success in holds and failure in holds:
            yield _refused(f"cannot set {success}=True and {failure}=true conditions")


def _validate_order(job: Object, old: Object, holds: set[str]) -> Errors:
    """A final condition needs the one that announces it, whenever the server looks again."""
    flipped = holds ^ true_conditions(old)
    for last, first, looks in (
        (FAILED, FAILURE_TARGET, _changed(job, old, "failedIndexes")),
        (COMPLETE, CRITERIA_MET, CRITERIA_MET in flipped),
    ):
        if last in holds and first not in holds and (looks or last in flipped):
            yield _refused(f"cannot set {last}=True condition without the {first}=true condition")


def _changed(job: Object, old: Object, key: str) -> bool:
    return bool(job["status"].get(key) != old["status"].get(key))


def _validate_uncounted(pods: Object) -> Errors:
    seen: set[str] = set()
    for outcome in ("succeeded", "failed"):
        for path, uid in each(f"status.{_UNCOUNTED}.{outcome}", pods.get(outcome)):
            if not uid:
                yield invalid(path, uid, "must not be empty")
            elif repeated(seen, uid):
                yield duplicate(path, uid)


def _validate_completion_time(status: Object, holds: set[str]) -> Errors:
    time, path = status.get("completionTime"), "status.completionTime"
    if time and COMPLETE not in holds:
        detail = "cannot set completionTime when there is no Complete=True condition"
        yield invalid(path, time, detail)
    if not time and COMPLETE in holds:
        yield required(path, "completionTime is required for Complete jobs")
    if time and time < (status.get("startTime") or ""):
        yield invalid(path, time, "must be equal to or after `startTime`")


def _none_left(status: Object, key: str) -> Errors:
    if status.get(key, 0) > 0:
        yield invalid(f"status.{key}", status[key], f"{key}>0 is invalid for finished job")


def _validate_finished(job: Object, old: Object) -> Errors:
    spec, status = job["spec"], job["status"]
    yield from _none_left(status, "active")
    never_ran = spec["suspend"] and spec.get("completions") == 0
    judged_before = true_conditions(old) & {COMPLETE, FAILED} and not _changed(
        job, old, "startTime"
    )
    if not (status.get("startTime") or never_ran or judged_before):
        yield required("status.startTime", "startTime is required for finished job")
    if pods := status.get(_UNCOUNTED):
        shown = as_struct(pods, succeeded=None, failed=None)
        yield invalid(f"status.{_UNCOUNTED}", shown, "must be empty for finished job")


def _validate_indexes(job: Object, old: Object) -> Errors:
    """Indexes that stay as they were are let be: the Job may have shrunk since."""
    spec, status = job["spec"], job["status"]
    changed = [key for key in ("completedIndexes", "failedIndexes") if _changed(job, old, key)]
    completed, failed = status.get("completedIndexes", ""), status.get("failedIndexes")
    per_index = "backoffLimitPerIndex" in spec
    for key in changed if "completions" in spec else ():
        parsed = parse_indexes(status.get(key, ""), spec["completions"])
        if isinstance(parsed, Failure) and (per_index or key == "completedIndexes"):
            yield invalid(f"status.{key}", status[key], f"error parsing {key}: {parsed.failure()}")
    if completed and spec["completionMode"] != "Indexed":
        detail = "cannot set non-empty completedIndexes when non-indexed completion mode"
        yield invalid("status.completedIndexes", completed, detail)
    if failed is not None and not per_index:
        detail = "cannot set non-null failedIndexes when backoffLimitPerIndex is null"
        yield invalid("status.failedIndexes", failed, detail)
    if changed and failed and "completions" in spec:
        sides = (parse_indexes(t, spec["completions"]).value_or([]) for t in (completed, failed))
        if (index := first_shared(*sides)) is not None:
            detail = f"failedIndexes and completedIndexes overlap at index: {index}"
            yield invalid("status.failedIndexes", failed, detail)


def _is_resuming(job: Object, old: Object) -> bool:
    suspended = dig(condition_of(job, SUSPENDED), "status")
    return suspended == "False" and SUSPENDED in true_conditions(old)


def _validate_progress(job: Object, old: Object, lost: set[str]) -> Errors:
    spec, status, before = job["spec"], job["status"], old["status"]
    for condition in (FAILED, COMPLETE, FAILURE_TARGET):
        if condition in lost:
            yield _refused(f"cannot disable the terminal {condition}=True condition")
    elastic = spec["completionMode"] == "Indexed" and spec["completions"] == spec["parallelism"]
    for key in ("failed",) if elastic else ("failed", "succeeded"):
        if (count := status.get(key, 0)) < before.get(key, 0):
            yield invalid(f"status.{key}", count, f"cannot decrease the {key} counter")
    time = status.get("completionTime")
    if time and time != (before.get("completionTime") or time):
        yield invalid("status.completionTime", time, "field is immutable")
    started, starts = (times.get("startTime") or ZERO_TIME for times in (before, status))
    is_moved = started != starts or "startTime" not in status
    if "startTime" in before and is_moved and not (spec["suspend"] or _is_resuming(job, old)):
        yield required("status.startTime", "startTime cannot be removed for unsuspended job")
    if CRITERIA_MET in lost:
        yield _refused(f"cannot disable the {CRITERIA_MET}=True condition")
