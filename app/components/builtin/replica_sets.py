"""The controllers of ReplicaSets and of ReplicationControllers."""

from collections.abc import Iterator
from functools import partial

from ....domain.controllers.pods import is_active
from ....domain.controllers.replica_set import plan, report
from ....domain.json_types import Object
from ...runtime.cache import Name
from ...runtime.effects import Steps
from ...runtime.kube import Kube
from ...runtime.runtime import Runtime
from .owned import Owned, carry_out


def set_up(runtime: Runtime) -> None:
    _replicate(runtime, "replicaset-controller", "replicasets.apps", "ReplicaSet")
    _replicate(runtime, "replication-controller", "replicationcontrollers", "ReplicationController")


def _replicate(runtime: Runtime, controller: str, resource: str, kind: str) -> None:
    sets, pods = runtime.cache(resource), Owned(runtime.cache("pods"))
    siblings = Owned(sets)

    def related(owner: Object) -> Iterator[Object]:
        return (pod for sibling in siblings.beside(owner) for pod in pods.of(sibling))

    def reconcile(kube: Kube, name: Name) -> Steps[None]:
        if not (owner := sets.get(name)):
            return
        active = yield from pods.claim(kube, owner, among=is_active)
        now = kube.now()
        planned = plan(owner, active, now, partial(related, owner))
        yield from carry_out(loop, kube, owner, planned, partial(report, owner, active, now))

    loop = runtime.loop(controller, reconcile)
    loop.watch(sets)
    pods.wake(loop, sets, kind)
