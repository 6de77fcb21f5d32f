"""Whether a CronJob starts a Job now, and when to look again."""

from collections.abc import Sequence
from datetime import tzinfo
from typing import NamedTuple

from returns.result import Failure

from ...json_types import Object
from ...kinds.batch.schedules import parse_schedule
from ...objects.wording import quote
from ..owners import annotations_of, controller_reference, is_deleting, labels_of, name_of
from ..writes import Note
from .history import SCHEDULED, active_jobs, last_scheduled, scheduled_stamp
from .timetable import Timetable

_MANY_MISSED = 100
_TOO_MANY_MISSED = Note(
    "TooManyMissedTimes",
    "too many missed start times. Set or decrease .spec.startingDeadlineSeconds "
    "or check clock skew",
    "Warning",
)
_FORBIDDEN = Note(
    "JobAlreadyActive",
    "Not starting job because prior execution is running and concurrency policy is Forbid",
)


class Run(NamedTuple):
    moment: int
    job: Object
    replaces: list[Object]  # references to the Jobs that are deleted first


class Turn(NamedTuple):
    run: Run | None = None
    notes: Sequence[Note] = ()
    wake_at: float | None = None


def plan_turn(cron_job: Object, zone: tzinfo, now: float) -> Turn:
    """Of the runs that are overdue, only the latest is made up for."""
    spec = cron_job["spec"]
    if spec["suspend"] or is_deleting(cron_job):
        return Turn()
    schedule = parse_schedule(spec["schedule"])
    if isinstance(schedule, Failure):
        message = f"unparseable schedule: {quote(spec['schedule'])} : {schedule.failure()}"
        return Turn(notes=[Note("UnparseableSchedule", message, "Warning")])
    timetable, last = Timetable(schedule.unwrap(), zone), last_scheduled(cron_job)
    due = timetable.last_between(last, now)
    # With nothing due, the first firing after the last run is also the first after now.
    wake_at = timetable.first_after(last if due is None else due)
    cutoff = max(last, now - spec.get("startingDeadlineSeconds", now - last))
    if due is None or due < cutoff:
        return Turn(wake_at=wake_at)
    notes = [_TOO_MANY_MISSED] if _has_missed_many(timetable, cutoff, now) else []
    running = active_jobs(cron_job)
    if running and spec["concurrencyPolicy"] == "Forbid":
        return Turn(None, [*notes, _FORBIDDEN], wake_at)
    replaced = running if spec["concurrencyPolicy"] == "Replace" else []
    return Turn(Run(due, _job(cron_job, due, zone), replaced), notes, wake_at)


def _has_missed_many(timetable: Timetable, since: float, now: float) -> bool:
    """Estimated from the first gap, so that a long outage costs no more than a short one."""
    first = timetable.first_after(since)
    if first is None or (second := timetable.first_after(first)) is None:
        return False
    return (now - first) // (second - first) + 1 > _MANY_MISSED


def _job(cron_job: Object, moment: int, zone: tzinfo) -> Object:
    """Its name follows from the moment, so that no run can be started twice."""
    template = cron_job["spec"]["jobTemplate"]
    metadata = {
        "name": f"{name_of(cron_job)}-{moment // 60}",
        "namespace": cron_job["metadata"]["namespace"],
        "labels": labels_of(template),
        "annotations": annotations_of(template) | {SCHEDULED: scheduled_stamp(moment, zone)},
        "ownerReferences": [controller_reference(cron_job)],
    }
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": template["spec"]}
