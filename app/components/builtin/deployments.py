"""The Deployment controller."""

from functools import partial

from ....domain.controllers.deployment.family import family_of
from ....domain.controllers.deployment.rollout import Surroundings, plan, report
from ....domain.controllers.pods import is_finished
from ....domain.json_types import Object
from ...runtime.cache import Name
from ...runtime.effects import Steps
from ...runtime.kube import Kube
from ...runtime.loop import controllers_of_kind
from ...runtime.runtime import Runtime
from .owned import Owned, carry_out, finder

_sets_of, _deployments_of = controllers_of_kind("ReplicaSet"), controllers_of_kind("Deployment")


def set_up(runtime: Runtime) -> None:
    deployments, sets = runtime.cache("deployments.apps"), runtime.cache("replicasets.apps")
    pods = runtime.cache("pods")
    owned_sets, owned_pods = Owned(sets), Owned(pods)

    def reconcile(kube: Kube, name: Name) -> Steps[None]:
        if not (deployment := deployments.get(name)):
            return
        family = family_of(deployment, (yield from owned_sets.claim(kube, deployment)))
        around = Surroundings(owned_pods.of, finder(sets, deployment))
        planned = plan(family, around, now := kube.now())
        yield from carry_out(loop, kube, deployment, planned, partial(report, deployment, now))

    def wake_recreating(old: Object | None, new: Object | None) -> None:
        """The last of the old pods may go long after its ReplicaSet stopped counting it."""
        if old is None or (new and not is_finished(new) and _sets_of(new) == _sets_of(old)):
            return
        for replica_set in filter(None, map(sets.get, _sets_of(old))):
            for name in _deployments_of(replica_set):
                deployment = deployments.get(name)
                if deployment and deployment["spec"]["strategy"]["type"] == "Recreate":
                    loop.add(name)

    loop = runtime.loop("deployment-controller", reconcile)
    loop.watch(deployments)
    owned_sets.wake(loop, deployments, "Deployment")
    pods.on_change(wake_recreating)
