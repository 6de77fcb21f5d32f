"""The DaemonSet controller."""

from ....domain.controllers.daemon_set.respite import Respites, after_writes
from ....domain.controllers.daemon_set.rollout import plan, report, survey
from ....domain.controllers.owners import labels_of
from ....domain.json_types import Object
from ...runtime.cache import Name, name_of
from ...runtime.effects import Steps
from ...runtime.kube import Kube
from ...runtime.runtime import Runtime
from .history import History
from .owned import Owned, carry_out


def _suitability(node: Object | None) -> object:
    return node and (labels_of(node), node["spec"].get("taints"))


def set_up(runtime: Runtime) -> None:
    sets, nodes = runtime.cache("daemonsets.apps"), runtime.cache("nodes")
    pods, revisions = Owned(runtime.cache("pods")), History(runtime)
    respites: dict[Name, Respites] = {}

    def reconcile(kube: Kube, name: Name) -> Steps[None]:
        if not (owner := sets.get(name)):
            respites.pop(name, None)
            return
        if not (history := (yield from revisions.up_to_date(kube, owner))):
            return
        own = yield from pods.claim(kube, owner)
        rollout = survey(owner, nodes.objects(), own, history, kube.now())
        earlier = respites.get(name, {})
        planned = plan(rollout, earlier)
        respites[name] = after_writes(earlier, planned.writes, rollout.now)
        yield from carry_out(loop, kube, owner, planned, lambda _: report(rollout))

    def wake_all(old: Object | None, new: Object | None) -> None:
        if _suitability(old) != _suitability(new):
            for owner in sets.objects():
                loop.add(name_of(owner))

    loop = runtime.loop("daemonset-controller", reconcile)
    loop.watch(sets)
    pods.wake(loop, sets, "DaemonSet")
    revisions.wake(loop, sets, "DaemonSet")
    nodes.on_change(wake_all)
