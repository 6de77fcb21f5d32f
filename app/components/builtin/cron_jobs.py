"""Starts the Jobs of CronJobs, and deletes their old ones."""

from datetime import UTC, tzinfo

from ....domain.controllers.cron_jobs.history import active_jobs, review, with_run
from ....domain.controllers.cron_jobs.runs import Run, plan_turn
from ....domain.controllers.owners import is_controlled_by
from ....domain.json_types import Object
from ...client.errors import ApiError
from ...runtime.cache import Name
from ...runtime.effects import Call, Steps
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling, controllers_of_kind
from ...runtime.runtime import Runtime
from .rounds import tell, unless_gone, wake_at

_JOBS = "jobs.batch"


def set_up(runtime: Runtime) -> None:
    cron_jobs, jobs = runtime.cache("cronjobs.batch"), runtime.cache(_JOBS)
    owners = controllers_of_kind("CronJob")
    children = jobs.index(owners)

    def reconcile(kube: Kube, name: Name) -> Reconciling:
        if not (stored := cron_jobs.get(name)):
            return None
        own = [job for job in children.get(name) if is_controlled_by(job, stored)]
        own += yield from _look_up_missing(kube, stored, own)
        cron_job, notes, expired = review(stored, own, kube.now())
        if cron_job["status"] != stored["status"]:
            cron_job = yield kube.update(cron_job, subresource="status")
        yield from tell(kube, cron_job, notes)
        for job in expired:
            yield from _delete(kube, cron_job, job["metadata"])
        if zone := (yield from _zone_of(kube, cron_job)):
            turn = plan_turn(cron_job, zone, kube.now())
            wake_at(loop, kube, name, turn.wake_at)
            yield from tell(kube, cron_job, turn.notes)
            if turn.run:
                yield from _start(kube, cron_job, turn.run)
        return None

    loop = runtime.loop("cronjob-controller", reconcile)
    loop.watch(cron_jobs)
    loop.watch(jobs, owners)


def _look_up_missing(kube: Kube, cron_job: Object, known: list[Object]) -> Steps[list[Object]]:
    """Only the server can say that an active Job is gone."""
    uids, found = {job["metadata"]["uid"] for job in known}, []
    for reference in active_jobs(cron_job):
        if reference.get("uid") not in uids and reference.get("name"):
            namespace = cron_job["metadata"]["namespace"]
            job = yield from unless_gone(kube.get(_JOBS, reference["name"], namespace=namespace))
            if job and job["metadata"]["uid"] == reference.get("uid"):
                found.append(job)
    return found


def _zone_of(kube: Kube, cron_job: Object) -> Steps[tzinfo | None]:
    if not (name := cron_job["spec"].get("timeZone")):
        return UTC
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    try:
        zone: tzinfo = yield Call(lambda: ZoneInfo(name))
    except ZoneInfoNotFoundError:
        message = f'invalid timeZone: "{name}": unknown time zone {name}'
        yield kube.event(cron_job, "UnknownTimeZone", message, warning=True)
        return None
    return zone


def _start(kube: Kube, cron_job: Object, run: Run) -> Steps[None]:
    for reference in run.replaces:
        yield from _delete(kube, cron_job, reference)
    try:
        job = yield kube.create(run.job)
    except ApiError as error:
        # A Job of this name is either somebody else's, or this run and soon in the cache.
        if error.reason == "AlreadyExists":
            return
        message = f"Error creating job: {error.status.get('message')}"
        yield kube.event(cron_job, "FailedCreate", message, warning=True)
        raise
    yield kube.event(cron_job, "SuccessfulCreate", f"Created job {job['metadata']['name']}")
    yield kube.update(with_run(cron_job, job, run.moment), subresource="status")


def _delete(kube: Kube, cron_job: Object, job: Object) -> Steps[None]:
    """`job` holds a name and a UID."""
    name, namespace = job["name"], cron_job["metadata"]["namespace"]
    call = kube.delete(_JOBS, name, namespace=namespace, propagation="Background", uid=job["uid"])
    if (yield from unless_gone(call)):
        yield kube.event(cron_job, "SuccessfulDelete", f"Deleted job {name}")
