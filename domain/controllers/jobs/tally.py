"""What a Job has achieved so far: its status together with the pods that it does not yet show."""

from collections.abc import Sequence
from typing import NamedTuple

from ...json_types import Object
from ...objects.paths import dig
from ..pods import is_active, is_terminating, phase_of
from .index_set import IndexSet
from .job_pods import (
    FAILURES,
    IGNORED_FAILURES,
    finish_time,
    has_failed,
    index_of,
    is_tracked,
    noted_number,
)
from .policies import rule_on_failure
from .states import is_indexed


class Tally(NamedTuple):
    active: list[Object]
    terminating: list[Object]
    failures: list[Object]  # the failed pods that are still tracked
    succeeded: int
    failed: int
    completed_indexes: IndexSet
    failed_indexes: IndexSet
    # For each index that is to be retried, the pod that carries its failure count until then.
    predecessors: dict[int, Object]


def uncounted(job: Object, outcome: str) -> list[str]:
    return dig(job, "status", "uncountedTerminatedPods", outcome) or []


def is_countable(pod: Object, job: Object) -> bool:
    return not is_indexed(job) or index_of(pod, job) is not None


def failures_before(pod: Object) -> tuple[int, int]:
    """How many counted and how many ignored failures its index had when the pod was made."""
    return noted_number(pod, FAILURES) or 0, noted_number(pod, IGNORED_FAILURES) or 0


def take_tally(job: Object, pods: Sequence[Object]) -> Tally:
    tracked = [pod for pod in pods if is_tracked(pod) and is_countable(pod, job)]
    successes = [pod for pod in tracked if phase_of(pod) == "Succeeded"]
    failures = [pod for pod in tracked if has_failed(pod, job)]
    active = list(filter(is_active, pods))
    completed = _indexes(job, "completedIndexes", successes) if is_indexed(job) else IndexSet()
    lost, predecessors = IndexSet(), {}
    if "backoffLimitPerIndex" in job["spec"]:
        fatal = [pod for pod in failures if _fails_its_index(pod, job, completed)]
        lost = _indexes(job, "failedIndexes", fatal)
        taken = (completed | lost).adding(indexes_of(active, job))
        predecessors = _predecessors(job, failures, taken)
    return Tally(
        active=active,
        terminating=list(filter(is_terminating, pods)),
        failures=failures,
        succeeded=len(completed) if is_indexed(job) else _total(job, "succeeded", successes),
        failed=_total(job, "failed", [p for p in failures if rule_on_failure(job, p).counts]),
        completed_indexes=completed,
        failed_indexes=lost,
        predecessors=predecessors,
    )


def indexes_of(pods: Sequence[Object], job: Object) -> list[int]:
    return [index for pod in pods if (index := index_of(pod, job)) is not None]


def _indexes(job: Object, key: str, pods: Sequence[Object]) -> IndexSet:
    recorded = IndexSet.parse(job["status"].get(key), job["spec"]["completions"])
    return recorded.adding(indexes_of(pods, job))


def _total(job: Object, outcome: str, pods: Sequence[Object]) -> int:
    listed = {*uncounted(job, "succeeded"), *uncounted(job, "failed")}
    fresh = sum(pod["metadata"]["uid"] not in listed for pod in pods)
    counted: int = job["status"].get(outcome, 0)
    return counted + len(uncounted(job, outcome)) + fresh


def _fails_its_index(pod: Object, job: Object, completed: IndexSet) -> bool:
    index, ruling = index_of(pod, job), rule_on_failure(job, pod)
    if index is None or index in completed or not ruling.counts:
        return False
    limit: int = job["spec"]["backoffLimitPerIndex"]
    return ruling.action == "FailIndex" or failures_before(pod)[0] >= limit


def _predecessors(job: Object, failures: Sequence[Object], taken: IndexSet) -> dict[int, Object]:
    in_order = sorted(failures, key=lambda pod: (sum(failures_before(pod)), finish_time(pod)))
    latest = dict(zip(indexes_of(in_order, job), in_order, strict=True))
    return {index: pod for index, pod in latest.items() if index not in taken}
