"""Keeps Nodes described and tainted, and deals with the pods of those that are in trouble."""

from collections.abc import Callable
from itertools import count

from ....domain.controllers.nodes import strays
from ....domain.controllers.nodes.node import (
    address_of,
    introduce,
    is_introduced,
    node_address,
    plan_node,
)
from ....domain.json_types import Object
from ....domain.objects.times import format_time
from ...runtime.cache import Name, name_of
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime
from .moving import Mover, fetch, node_of

_NODE_CONTROLLER = "node-controller"


def set_up(runtime: Runtime) -> None:
    _keep_nodes(runtime)
    mover = Mover(runtime.cache("pods"))
    tainted_since: dict[str, float] = {}  # by the pod's UID

    def forget(old: Object | None, new: Object | None) -> None:
        if old and not new:
            tainted_since.pop(old["metadata"]["uid"], None)

    def mark_unready(kube: Kube, pod: Object, node: Object | None) -> Reconciling:
        return mover.make(kube, pod, strays.plan_unready(pod, node, kube.now()))

    def evict(kube: Kube, pod: Object, node: Object | None) -> Reconciling:
        uid, now, patience = pod["metadata"]["uid"], kube.now(), strays.patience(pod, node)
        if patience is None:
            tainted_since.pop(uid, None)
            return None
        due = tainted_since.setdefault(uid, now) + patience
        return (yield from mover.make(kube, pod, strays.plan_eviction(pod, due, now)))

    def collect(kube: Kube, pod: Object, node: Object | None) -> Reconciling:
        if node is None and strays.plan_collection(pod, node, kube.now()).verb:
            node = yield from fetch(kube, "nodes", Name("", pod["spec"]["nodeName"]))
        return (yield from mover.make(kube, pod, strays.plan_collection(pod, node, kube.now())))

    runtime.cache("pods").on_change(forget)
    _for_strays(runtime, _NODE_CONTROLLER, mark_unready)
    _for_strays(runtime, "taint-eviction-controller", evict)
    _for_strays(runtime, "pod-garbage-collector", collect)


def _keep_nodes(runtime: Runtime) -> None:
    nodes, numbers = runtime.cache("nodes"), count(1)
    mover, at_address = Mover(nodes), nodes.index(lambda node: [address_of(node)])

    def new_address() -> str:
        return next(each for each in map(node_address, numbers) if not at_address.count(each))

    def reconcile(kube: Kube, name: Name) -> Reconciling:
        if (node := nodes.get(name)) is None:
            return None
        now = format_time(kube.now())
        move = plan_node(node, now) if is_introduced(node) else introduce(node, new_address, now)
        return (yield from mover.make(kube, node, move))

    runtime.loop(_NODE_CONTROLLER, reconcile).watch(nodes)


def _for_strays(
    runtime: Runtime, name: str, handle: Callable[[Kube, Object, Object | None], Reconciling]
) -> None:
    """A loop over pods, which those on healthy nodes never enter."""
    pods, nodes = runtime.cache("pods"), runtime.cache("nodes")
    on_node = pods.index(node_of)

    def home(pod: Object) -> Object | None:
        return nodes.get(("", pod["spec"]["nodeName"]))

    def reconcile(kube: Kube, pod_name: Name) -> Reconciling:
        if (pod := pods.get(pod_name)) is None or not node_of(pod):
            return None
        return (yield from handle(kube, pod, home(pod)))

    def pod_changed(_: Object | None, pod: Object | None) -> None:
        if pod and node_of(pod) and strays.is_troubled(home(pod)):
            loop.add(name_of(pod))

    def node_changed(old: Object | None, new: Object | None) -> None:
        if strays.is_troubled(new) or (old and strays.is_troubled(old)):
            for pod in on_node.get(name_of(new or old or {}).name):
                loop.add(name_of(pod))

    loop = runtime.loop(name, reconcile)
    pods.on_change(pod_changed)
    nodes.on_change(node_changed)
