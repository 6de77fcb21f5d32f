"""Which pods a running Job lacks, and which it has too many."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...json_types import Object
from ..pods import deletion_order
from .backoff import Streak, delay_after
from .job_pods import (
    FAILURES,
    IGNORED_FAILURES,
    awaits_termination,
    finish_time,
    index_of,
    new_indexed_pod,
    new_pod,
)
from .policies import rule_on_failure
from .states import is_indexed
from .tally import Tally, failures_before, indexes_of

_MOST_AT_ONCE = 500


class Staffing(NamedTuple):
    create: Sequence[Object] = ()
    dismiss: Sequence[Object] = ()
    retry_at: float | None = None


def staff(job: Object, tally: Tally, streak: Streak, now: float) -> Staffing:
    wanted = _wanted(job, tally)
    if surplus := _surplus(job, tally.active, wanted):
        return Staffing(dismiss=surplus)
    present = tally.active + (tally.terminating if awaits_termination(job) else [])
    lacking = min(wanted - len(present), _MOST_AT_ONCE)
    if lacking <= 0:
        return Staffing()
    if "backoffLimitPerIndex" in job["spec"]:
        return _retry_indexes(job, tally, islice(_vacant(job, tally, present), lacking), now)
    if now < streak.ends_at:
        return Staffing(retry_at=streak.ends_at)
    if is_indexed(job):
        indexes = islice(_vacant(job, tally, present), lacking)
        return Staffing([new_indexed_pod(job, index, {}) for index in indexes])
    return Staffing([new_pod(job)] * lacking)


def _wanted(job: Object, tally: Tally) -> int:
    spec = job["spec"]
    parallelism: int = spec["parallelism"]
    if spec["suspend"]:
        return 0
    if "completions" not in spec:
        # The first success says that the work queue is empty; the other pods may finish.
        return len(tally.active) if tally.succeeded else parallelism
    remaining: int = spec["completions"] - tally.succeeded
    return max(0, min(parallelism, remaining))


def _surplus(job: Object, active: Sequence[Object], wanted: int) -> list[Object]:
    misfits = _misfits(job, active) if is_indexed(job) else []
    excess = len(active) - len(misfits) - wanted
    if excess <= 0:
        return misfits
    gone = {pod["metadata"]["uid"] for pod in misfits}
    rest = [pod for pod in active if pod["metadata"]["uid"] not in gone]
    return misfits + deletion_order(rest)[:excess]


def _misfits(job: Object, active: Sequence[Object]) -> list[Object]:
    """The pods without a valid index, and all but the best one of each index."""
    by_index: dict[int | None, list[Object]] = {}
    for pod in active:
        by_index.setdefault(index_of(pod, job), []).append(pod)
    misfits = by_index.pop(None, [])
    for rivals in by_index.values():
        if len(rivals) > 1:
            misfits += deletion_order(rivals)[:-1]
    return misfits


def _vacant(job: Object, tally: Tally, present: Sequence[Object]) -> Iterator[int]:
    taken = (tally.completed_indexes | tally.failed_indexes).adding(indexes_of(present, job))
    return taken.missing(job["spec"]["completions"])


def _retry_indexes(job: Object, tally: Tally, indexes: Iterator[int], now: float) -> Staffing:
    """Each index has its own back-off, and hands its failure counts from pod to pod."""
    pods, waits = [], []
    for index in indexes:
        counted = ignored = 0
        if last := tally.predecessors.get(index):
            counts = rule_on_failure(job, last).counts
            counted, ignored = failures_before(last)
            counted, ignored = counted + counts, ignored + (not counts)
            if now < (due := finish_time(last) + delay_after(counted + ignored)):
                waits.append(due)
                continue
        notes = {FAILURES: str(counted)} | ({IGNORED_FAILURES: str(ignored)} if ignored else {})
        pods.append(new_indexed_pod(job, index, notes))
    return Staffing(pods, retry_at=min(waits, default=None))
