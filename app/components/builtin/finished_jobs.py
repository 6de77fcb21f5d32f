"""Deletes a Job once its `ttlSecondsAfterFinished` have passed."""

from ....domain.controllers.jobs.states import expires_at
from ...runtime.cache import Name
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime


def set_up(runtime: Runtime) -> None:
    jobs = runtime.cache("jobs.batch")

    def reconcile(kube: Kube, name: Name) -> Reconciling:
        job = jobs.get(name)
        if job is None or (expiry := expires_at(job)) is None:
            return None
        if (remaining := expiry - kube.now()) > 0:
            return remaining
        yield kube.delete(
            "jobs.batch",
            name.name,
            namespace=name.namespace,
            propagation="Foreground",
            # Its time may have been extended since.
            resource_version=job["metadata"]["resourceVersion"],
        )
        return None

    runtime.loop("ttl-after-finished-controller", reconcile).watch(jobs)
