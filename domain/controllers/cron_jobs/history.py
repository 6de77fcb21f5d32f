"""A CronJob's record of its Jobs, and which old ones it deletes."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from typing import NamedTuple

from ...json_types import Object
from ...kinds.batch.job_status import COMPLETE, FAILED
from ...kinds.conditions import holds
from ...objects.paths import put
from ...objects.times import format_time, parse_time
from ..jobs.states import final_condition
from ..owners import annotations_of, by_age, is_deleting, name_of
from ..writes import Note

SCHEDULED = "batch.kubernetes.io/cronjob-scheduled-timestamp"
_LIMITS = {COMPLETE: "successfulJobsHistoryLimit", FAILED: "failedJobsHistoryLimit"}


class Review(NamedTuple):
    cron_job: Object  # with its status brought up to date
    notes: list[Note]
    expired: list[Object]


def active_jobs(cron_job: Object) -> list[Object]:
    """The references in the status."""
    return cron_job["status"].get("active") or []


def with_active(cron_job: Object, references: list[Object]) -> Object:
    return put(cron_job, ("status", "active"), references or None)


def last_scheduled(cron_job: Object) -> float:
    time = cron_job["status"].get("lastScheduleTime") or cron_job["metadata"]["creationTimestamp"]
    return parse_time(time) or 0.0


def scheduled_stamp(moment: int, zone: tzinfo) -> str:
    return datetime.fromtimestamp(moment, zone).isoformat().replace("+00:00", "Z")


def with_run(cron_job: Object, job: Object, moment: float) -> Object:
    """The CronJob once it has started `job` for this moment of its schedule."""
    metadata = job["metadata"]
    reference = {"apiVersion": "batch/v1", "kind": "Job"} | {
        key: metadata[key] for key in ("namespace", "name", "uid", "resourceVersion")
    }
    others = [each for each in active_jobs(cron_job) if each.get("uid") != metadata["uid"]]
    cron_job = put(cron_job, ("status", "lastScheduleTime"), format_time(moment))
    return with_active(cron_job, [*others, reference])


def review(cron_job: Object, jobs: Sequence[Object], now: float) -> Review:
    """`jobs` are those that it controls, and must include each active one that exists."""
    jobs = sorted(jobs, key=by_age)
    for job in jobs:
        # A run whose Job was made, but which a crash or a lost reply kept out of the status.
        moment = parse_time(annotations_of(job).get(SCHEDULED, ""))
        if moment is not None and last_scheduled(cron_job) < moment <= now:
            cron_job = with_run(cron_job, job, moment)
    unlisted = {job["metadata"]["uid"]: job for job in jobs}
    running, notes = [], []
    for reference in active_jobs(cron_job):
        name, found = reference.get("name"), unlisted.pop(reference.get("uid"), None)
        if found is None:
            notes.append(Note("MissingJob", f"Active job went missing: {name}"))
        elif ending := final_condition(found):
            message = f"Saw completed job: {name}, condition: {ending['type']}"
            notes.append(Note("SawCompletedJob", message))
        else:
            running.append(reference)
    for job in filter(_is_running, unlisted.values()):
        message = f"Saw a job that the controller did not create or forgot: {name_of(job)}"
        notes.append(Note("UnexpectedJob", message, "Warning"))
    cron_job = _with_last_success(with_active(cron_job, running), jobs)
    return Review(cron_job, notes, _expired(cron_job, jobs))


def _is_running(job: Object) -> bool:
    return final_condition(job) is None and not is_deleting(job)


def _with_last_success(cron_job: Object, jobs: Sequence[Object]) -> Object:
    times = [job["status"].get("completionTime") for job in jobs if holds(job, COMPLETE)]
    latest = max(filter(None, [*times, cron_job["status"].get("lastSuccessfulTime")]), default=None)
    return put(cron_job, ("status", "lastSuccessfulTime"), latest)


def _expired(cron_job: Object, jobs: Sequence[Object]) -> list[Object]:
    expired = []
    for ending, limit in _LIMITS.items():
        ended = [job for job in jobs if holds(job, ending) and not is_deleting(job)]
        ended.sort(key=lambda job: job["status"].get("startTime") or "")
        expired += ended[: max(0, len(ended) - cron_job["spec"][limit])]
    return expired
