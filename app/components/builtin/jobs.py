"""Runs the pods of Jobs, and lets go of the pods that no Job will count."""

from collections.abc import Iterable

from ....domain.controllers.jobs.backoff import Streak
from ....domain.controllers.jobs.job_pods import (
    TRACKING,
    is_abandoned,
    is_settled,
    is_tracked,
    untracking,
)
from ....domain.controllers.jobs.plan import JobPlan, announcements, plan_job
from ....domain.controllers.jobs.states import final_condition, is_managed_elsewhere
from ....domain.controllers.owners import controller_of, is_controlled_by, labels_of, selector_of
from ....domain.controllers.writes import pod_creation, pod_deletion
from ....domain.json_types import Object
from ...client.errors import ApiError
from ...runtime.cache import Name, name_of
from ...runtime.effects import Steps
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling, controllers_of_kind
from ...runtime.runtime import Runtime
from .owned import Owned, perform
from .rounds import tell, unless_gone, wake_at

_JOBS = "jobs.batch"
_job_names = controllers_of_kind("Job")


def _unsettled_by_job(pod: Object) -> list[str]:
    """Leaving out the pods that are done with keeps each round of a long Job short."""
    owner = controller_of(pod)
    if owner is None or owner["kind"] != "Job":
        return []
    is_in_place = labels_of(pod).get("batch.kubernetes.io/controller-uid") == owner["uid"]
    return [] if is_in_place and is_settled(pod) else [owner["uid"]]


class _UnsettledPods(Owned):
    def of(self, owner: Object) -> list[Object]:
        return self._cache.index(_unsettled_by_job).get(owner["metadata"]["uid"])


def set_up(runtime: Runtime) -> None:
    _Jobs(runtime)
    _free_abandoned_pods(runtime)


class _Jobs:
    def __init__(self, runtime: Runtime) -> None:
        self._jobs, self._pods = runtime.cache(_JOBS), _UnsettledPods(runtime.cache("pods"))
        self._streaks: dict[str, Streak] = {}
        self._unsure: set[str] = set()  # Jobs with a pod that may or may not have been made
        self._loop = runtime.loop("job-controller", self._reconcile)
        self._loop.watch(self._jobs)
        self._pods.wake(self._loop, self._jobs, "Job")
        self._jobs.on_change(self._forget)

    def _forget(self, old: Object | None, new: Object | None) -> None:
        if old and (new is None or final_condition(new)):
            self._streaks.pop(old["metadata"]["uid"], None)
            self._unsure.discard(old["metadata"]["uid"])

    def _reconcile(self, kube: Kube, name: Name) -> Reconciling:
        job = self._jobs.get(name)
        if job is None or is_managed_elsewhere(job) or final_condition(job):
            return None
        uid = job["metadata"]["uid"]
        pods = yield from self._pods.claim(kube, job, finalizers=[TRACKING])
        if uid in self._unsure and (yield from self._is_behind(kube, job, pods)):
            return None
        self._unsure.discard(uid)
        self._streaks[uid] = streak = self._streaks.get(uid, Streak()).seeing(job, pods)
        plan = plan_job(job, pods, streak, kube.now())
        wake_at(self._loop, kube, name, plan.wake_at)
        yield from self._carry_out(kube, job, plan)
        return None

    def _is_behind(self, kube: Kube, job: Object, known: list[Object]) -> Steps[bool]:
        """Whether the server has a pod that the cache lacks. Its arrival starts another round."""
        namespace, uids = job["metadata"]["namespace"], {p["metadata"]["uid"] for p in known}
        pods = yield kube.list("pods", namespace=namespace, labels=str(selector_of(job)))
        own = (pod for pod in pods if is_controlled_by(pod, job) and is_tracked(pod))
        return any(pod["metadata"]["uid"] not in uids for pod in own)

    def _carry_out(self, kube: Kube, job: Object, plan: JobPlan) -> Steps[None]:
        for pod in plan.dismiss:
            yield from _untrack(kube, [pod])
            yield from perform(kube, job, [pod_deletion(pod)])
        for made, pod in enumerate(plan.create):
            try:
                yield from perform(kube, job, [pod_creation(pod)])
            except ApiError as error:
                if error.code >= 500:
                    self._unsure.add(job["metadata"]["uid"])
                yield from _report(kube, job, plan.status_lacking(len(plan.create) - made))
                yield from _untrack(kube, plan.release)
                raise
        yield from _report(kube, job, plan.status)
        yield from perform(kube, job, map(pod_deletion, plan.stop))
        yield from _untrack(kube, plan.release)


def _report(kube: Kube, job: Object, status: Object) -> Steps[None]:
    if status != job["status"]:
        stored = yield kube.update(job | {"status": status}, subresource="status")
        yield from tell(kube, job, announcements(job, stored))


def _untrack(kube: Kube, pods: Iterable[Object]) -> Steps[None]:
    for pod in filter(is_tracked, pods):
        (namespace, name), patch = name_of(pod), untracking(pod)
        call = kube.patch("pods", name, patch, namespace=namespace, type="strategic")
        yield from unless_gone(call)


def _tracked_by_job(pod: Object) -> list[Name]:
    return _job_names(pod) if is_tracked(pod) else []


def _free_abandoned_pods(runtime: Runtime) -> None:
    jobs, pods = runtime.cache(_JOBS), runtime.cache("pods")
    tracked = pods.index(_tracked_by_job)

    def suspects(pod: Object) -> list[Name]:
        if not is_tracked(pod):
            return []
        job = next(map(jobs.get, _job_names(pod)), None)
        return [name_of(pod)] if is_abandoned(pod, job) else []

    def reconcile(kube: Kube, name: Name) -> Reconciling:
        if (pod := pods.get(name)) and suspects(pod):
            # The cache may not have heard of the Job yet.
            job = None
            for namespace, owner in _job_names(pod):
                job = yield from unless_gone(kube.get(_JOBS, owner, namespace=namespace))
            if is_abandoned(pod, job):
                yield from _untrack(kube, [pod])
        return None

    def job_changed(old: Object | None, new: Object | None) -> None:
        if (job := new or old) and (new is None or final_condition(new)):
            for pod in tracked.get(name_of(job)):
                loop.add(name_of(pod))

    loop = runtime.loop("job-orphan-controller", reconcile)
    loop.watch(pods, suspects)
    jobs.on_change(job_changed)
