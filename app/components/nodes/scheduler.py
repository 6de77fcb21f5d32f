"""Binds pods to nodes. One that finds none is parked until something changes."""

from collections.abc import Mapping

from ....domain.controllers.nodes.moves import Move, status_move
from ....domain.controllers.nodes.strays import disrupted
from ....domain.controllers.owners import annotations_of, controller_of, is_deleting, labels_of
from ....domain.controllers.pods import is_finished
from ....domain.controllers.scheduling import decision as deciding
from ....domain.controllers.scheduling.decision import SCHEDULER, Decision
from ....domain.controllers.scheduling.fit import Surroundings
from ....domain.controllers.scheduling.load import load_of
from ....domain.controllers.scheduling.neighbours import depends_on_others
from ....domain.controllers.scheduling.volumes import Claims, sort_claims
from ....domain.controllers.storage.claims import SELECTED_NODE, claim_names
from ....domain.json_types import Object
from ....domain.objects.paths import put
from ....domain.objects.times import format_time
from ...client.errors import ApiError
from ...runtime.cache import Name, name_of
from ...runtime.effects import Steps
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime
from .ledger import Ledger, Seat
from .moving import node_of, write
from .volumes import CLAIMS, CLASSES, VOLUMES, storage_of

# What may make a place for a parked pod.
_ROOM, _COMPANY, _STORAGE = "room", "company", "storage"
# Changes within this time cost the parked pods one try together.
_GATHERING = 0.02
_REFUSALS = (400, 403, 422)
_PREEMPTING = f"{SCHEDULER}: preempting to accommodate a higher priority pod"


def set_up(runtime: Runtime) -> None:
    _Scheduler(runtime)


def _footprint(pod: Object) -> tuple[object, ...]:
    """What its seat depends on. Most changes of a pod are to its status, and leave this alone."""
    return pod["spec"], labels_of(pod), controller_of(pod), is_deleting(pod), is_finished(pod)


class _Scheduler:
    def __init__(self, runtime: Runtime) -> None:
        self._pods, self._claims = runtime.cache("pods"), runtime.cache(CLAIMS)
        self._namespaces, self._storage = runtime.cache("namespaces"), storage_of(runtime)
        self._on_node, self._ledger = self._pods.index(node_of), Ledger()
        self._parked: dict[str, dict[Name, None]] = {_ROOM: {}, _COMPANY: {}, _STORAGE: {}}
        self._sent: dict[Name, str] = {}  # the nodes of bindings that may have landed
        self._loop = runtime.loop(SCHEDULER, self._reconcile)
        self._pods.on_change(self._pod_changed)
        runtime.cache("nodes").on_change(self._node_changed)
        self._namespaces.on_change(lambda *_: self._wake(_ROOM))
        for resource in (CLAIMS, VOLUMES, CLASSES):
            runtime.cache(resource).on_change(lambda *_: self._wake(_STORAGE))

    def _wake(self, cause: str) -> None:
        woken, self._parked[cause] = self._parked[cause], {}
        for name in woken:
            self._loop.add(name, after=_GATHERING, owed=True)

    def _park(self, pod: Object) -> None:
        hopes = {_ROOM: True, _COMPANY: depends_on_others(pod), _STORAGE: claim_names(pod)}
        for cause in filter(hopes.get, hopes):
            self._parked[cause][name_of(pod)] = None

    def _unpark(self, name: Name) -> None:
        for parked in self._parked.values():
            parked.pop(name, None)

    def _seat(self, name: Name, seat: Seat | None) -> None:
        if (old := self._ledger.put_seat(name, seat)) != seat:
            self._wake(_ROOM if old else _COMPANY)

    def _node_changed(self, old: Object | None, new: Object | None) -> None:
        self._ledger.put_node(name_of(new or old or {}).name, new)
        self._wake(_ROOM)

    def _pod_changed(self, old: Object | None, new: Object | None) -> None:
        name = name_of(new or old or {})
        if new and deciding.awaits_node(new):
            self._loop.add(name)
            return
        self._unpark(name)
        self._sent.pop(name, None)
        if not new or not node_of(new) or is_finished(new):
            self._seat(name, None)
        elif not old or _footprint(old) != _footprint(new):
            self._seat(name, Seat(new["spec"]["nodeName"], load_of(new)))

    def _labels_of_namespace(self, name: str) -> Mapping[str, str]:
        return labels_of(self._namespaces.get(("", name)) or {})

    def _pods_on(self, node: str) -> list[Object]:
        return [pod for pod in self._on_node.get(node) if not is_finished(pod)]

    def _reconcile(self, kube: Kube, name: Name) -> Reconciling:
        pod = self._pods.get(name)
        if pod is None or not deciding.awaits_node(pod):
            return None
        if self._sent.get(name) in self._ledger.sites:
            yield from self._bind(kube, pod, self._sent[name])
            return None
        self._unpark(name)
        load = load_of(pod)
        claims = sort_claims(pod, lambda n: self._claims.get((name.namespace, n)), self._storage)
        sites = self._ledger.sites_without(name)
        around = Surroundings(sites, self._labels_of_namespace, self._storage)
        decision = deciding.decide(pod, load, claims, around, self._pods_on)
        self._seat(name, Seat(decision.node, load) if decision.node else None)
        if decision.problem:
            self._park(pod)
            yield from self._turn_down(kube, pod, decision)
        elif isinstance(claims, Claims) and claims.late:
            self._park(pod)
            yield from _select_node(kube, claims, decision.node)
        else:
            yield from self._bind(kube, pod, decision.node)
        return None

    def _bind(self, kube: Kube, pod: Object, node: str) -> Steps[None]:
        name = name_of(pod)
        self._sent[name] = node
        try:
            yield kube.create(deciding.binding(pod, node), resource="pods", subresource="binding")
        except ApiError as error:
            if error.code in _REFUSALS:
                self._sent.pop(name, None)
                yield kube.event(
                    pod, "FailedScheduling", f"Binding rejected: {error}", warning=True
                )
            raise
        yield kube.event(pod, "Scheduled", f"Successfully assigned {name} to {node}")

    def _turn_down(self, kube: Kube, pod: Object, decision: Decision) -> Steps[None]:
        marked = deciding.marked_unschedulable(pod, decision, format_time(kube.now()))
        if (move := status_move(pod, marked)).verb:
            yield write(kube, move)
            yield kube.event(pod, "FailedScheduling", decision.problem, warning=True)
        for victim in decision.victims:
            if not is_deleting(victim):
                marked = disrupted(victim, "PreemptionByScheduler", _PREEMPTING, kube.now())
                yield write(kube, Move("status", marked))
                yield write(kube, Move("delete", victim))
                by = f"Preempted by pod {pod['metadata']['uid']} on node {decision.node}"
                yield kube.event(victim, "Preempted", by)


def _select_node(kube: Kube, claims: Claims, node: str) -> Steps[None]:
    """The pod keeps its seat while these claims get their volumes."""
    for claim in claims.late:
        if SELECTED_NODE not in annotations_of(claim):
            yield kube.update(put(claim, ("metadata", "annotations", SELECTED_NODE), node))
