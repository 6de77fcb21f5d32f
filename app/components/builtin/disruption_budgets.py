"""Keeps the status of PodDisruptionBudgets."""

from collections.abc import Sequence
from functools import partial

from ....domain.controllers.disruption_budget import assess, closed, depends_on_scale
from ....domain.controllers.owners import controller_of, selector_of
from ....domain.json_types import Object
from ....domain.objects.paths import dig
from ...client.errors import ApiError
from ...client.resources import Served
from ...runtime.cache import Name, name_of
from ...runtime.effects import Call, Steps
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime
from .rounds import tell, wake_at
from .selecting import Selecting

_WORKLOADS = {
    ("apps/v1", "Deployment"): "deployments.apps",
    ("apps/v1", "ReplicaSet"): "replicasets.apps",
    ("apps/v1", "StatefulSet"): "statefulsets.apps",
    ("v1", "ReplicationController"): "replicationcontrollers",
}


class _NoScale(Exception):
    pass


def set_up(runtime: Runtime) -> None:
    _Budgets(runtime)


class _Budgets:
    def __init__(self, runtime: Runtime) -> None:
        self._budgets, pods = map(runtime.cache, ("poddisruptionbudgets.policy", "pods"))
        self._selecting = Selecting(self._budgets, pods, selector_of)
        self._workloads = {key: runtime.cache(resource) for key, resource in _WORKLOADS.items()}
        self._resources = runtime.resources
        self._counted: dict[Name, dict[str, str]] = {}
        # The Events of the real controller name this source.
        self._loop = runtime.loop("controllermanager", self._reconcile)
        self._loop.watch(self._budgets)
        self._loop.watch(pods, self._selecting.selectors_of)
        for cache in self._workloads.values():
            cache.on_change(self._workload_changed)

    def _workload_changed(self, old: Object | None, new: Object | None) -> None:
        if dig(old, "spec", "replicas") != dig(new, "spec", "replicas"):
            namespace = dig(old or new, "metadata", "namespace")
            for budget in filter(depends_on_scale, self._budgets.objects(namespace)):
                self._loop.add(name_of(budget))

    def _reconcile(self, kube: Kube, name: Name) -> Reconciling:
        if not (budget := self._budgets.get(name)):
            self._counted.pop(name, None)
            return None
        pods = self._selecting.pods_of(budget)
        try:
            scale = (yield from self._scale(kube, pods)) if depends_on_scale(budget) else 0
        except _NoScale as problem:
            message = f"Failed to calculate the number of expected pods: {problem}"
            yield kube.event(budget, "CalculateExpectedPodCountFailed", message, warning=True)
            yield from _report(kube, budget, closed(budget, str(problem), kube.now()))
            return None
        found = assess(budget, pods, scale, self._counted.get(name, {}), kube.now())
        wake_at(self._loop, kube, name, found.wake_at)
        yield from tell(kube, budget, found.notes)
        yield from _report(kube, budget, found.status)
        self._counted[name] = {pod["metadata"]["name"]: pod["metadata"]["uid"] for pod in pods}
        for pod in found.overdue:
            message = f"Pod was expected by PDB {name} to be deleted but it wasn't"
            yield kube.event(pod, "NotDeleted", message, warning=True)
        return None

    def _scale(self, kube: Kube, pods: Sequence[Object]) -> Steps[int]:
        """The replicas that the pods' controllers want, all told."""
        asked: set[str] = set()
        scales: dict[str, int] = {}
        for pod in pods:
            if (owner := controller_of(pod)) and owner["uid"] not in asked:
                asked.add(owner["uid"])
                scaled = yield from self._scaled(kube, pod["metadata"]["namespace"], owner)
                if scaled is None:
                    raise _NoScale(f'found no controllers for pod "{pod["metadata"]["name"]}"')
                scales[scaled["metadata"]["uid"]] = scaled["spec"].get("replicas", 0)
        return sum(scales.values())

    def _scaled(self, kube: Kube, namespace: str, owner: Object) -> Steps[Object | None]:
        """The object whose `spec.replicas` speaks for an owner, if that exists."""
        if (cache := self._workloads.get((owner["apiVersion"], owner["kind"]))) is not None:
            found = cache.get((namespace, owner["name"]))
        else:
            found = yield from self._read_scale(kube, namespace, owner)
        if found is None or found["metadata"].get("uid") != owner["uid"]:
            return None
        above = controller_of(found)
        if found["kind"] == "ReplicaSet" and above and above["kind"] == "Deployment":
            return (yield from self._scaled(kube, namespace, above))
        return found

    def _read_scale(self, kube: Kube, namespace: str, owner: Object) -> Steps[Object | None]:
        find = partial(self._resources.of_kind, owner["apiVersion"], owner["kind"])
        try:
            served: Served = yield Call(find)
            if "scale" not in served.subresources:
                resource = f"{served.plural}.{served.api_version.rpartition('/')[0]}".rstrip(".")
                raise _NoScale(f"{resource} does not implement the scale subresource")
            scale: Object = yield kube.get(
                served.plural,
                owner["name"],
                namespace=namespace,
                subresource="scale",
                api_version=served.api_version,
            )
        except ApiError as error:
            if error.code != 404:
                raise
            return None
        return scale


def _report(kube: Kube, budget: Object, status: Object) -> Steps[None]:
    """It fails if an eviction has been charged since the budget was read."""
    if status != budget["status"]:
        yield kube.update(budget | {"status": status}, subresource="status")
