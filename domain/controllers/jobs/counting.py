"""Counting each pod that ends exactly once, whatever crashes or lags.

A finalizer holds the pod through three steps: its UID is written to `uncountedTerminatedPods`, its
finalizer is removed, and once that is *observed* the UID gives way to a count. An Indexed Job's
successes need no list, because recording an index twice changes nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...json_types import Object
from ..owners import is_deleting
from ..pods import phase_of
from .job_pods import has_failed, is_tracked
from .policies import rule_on_failure
from .states import is_indexed
from .tally import Tally, is_countable, uncounted
from .verdicts import Verdict

_OUTCOMES = ("succeeded", "failed")
_MOST_AT_ONCE = 500  # Keeps the status small.


class Count(NamedTuple):
    status: Object  # the fields of the Job's status that hold counts
    release: list[Object]  # the pods that may lose their finalizer once those are stored


def count(job: Object, pods: Sequence[Object], tally: Tally, verdict: Verdict | None) -> Count:
    tracked = {pod["metadata"]["uid"]: pod for pod in pods if is_tracked(pod)}
    lists = {key: [uid for uid in uncounted(job, key) if uid in tracked] for key in _OUTCOMES}
    status = {
        key: job["status"].get(key, 0) + len(uncounted(job, key)) - len(lists[key])
        for key in _OUTCOMES
    }
    release = list(tracked.values())
    if verdict is None and not is_deleting(job):
        held = {pod["metadata"]["uid"] for pod in tally.predecessors.values()}
        release = [pod for uid, pod in tracked.items() if _has_ended(pod, job) and uid not in held]
    release = release[:_MOST_AT_ONCE]
    listed = {*lists["succeeded"], *lists["failed"]}
    for pod in release:
        if pod["metadata"]["uid"] not in listed and (outcome := _outcome(pod, job, verdict)):
            lists[outcome].append(pod["metadata"]["uid"])
    status["uncountedTerminatedPods"] = {key: uids for key, uids in lists.items() if uids}
    if is_indexed(job):
        status |= {"succeeded": tally.succeeded, "completedIndexes": str(tally.completed_indexes)}
    if "backoffLimitPerIndex" in job["spec"]:
        status["failedIndexes"] = str(tally.failed_indexes)
    return Count(status, release)


def _has_ended(pod: Object, job: Object) -> bool:
    return phase_of(pod) == "Succeeded" or has_failed(pod, job)


def _outcome(pod: Object, job: Object, verdict: Verdict | None) -> str | None:
    if phase_of(pod) == "Succeeded":
        return None if is_indexed(job) else "succeeded"
    is_lost = has_failed(pod, job) or (verdict is not None and not verdict.succeeded)
    is_counted = is_countable(pod, job) and rule_on_failure(job, pod).counts
    return "failed" if is_lost and is_counted else None
