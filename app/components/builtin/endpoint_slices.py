"""Keeps the EndpointSlices of Services: from their pods, or as a copy of their Endpoints."""

from collections.abc import Callable

from ....domain.controllers.endpoints import mirroring, slices
from ....domain.controllers.endpoints.backends import is_addressable, pod_selector
from ....domain.controllers.endpoints.packing import MANAGED_BY, SERVICE_NAME, pack
from ....domain.controllers.owners import labels_of
from ....domain.controllers.writes import Write
from ....domain.json_types import Object
from ....domain.objects.wording import join_problems
from ...runtime.cache import Name, name_of
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime
from .owned import perform
from .selecting import Selecting

_SLICES = "endpointslices.discovery.k8s.io"


def set_up(runtime: Runtime) -> None:
    _follow_pods(runtime)
    _mirror_endpoints(runtime)


def _service_if_managed_by(manager: str) -> Callable[[Object], list[Name]]:
    def names(slice_: Object) -> list[Name]:
        labels = labels_of(slice_)
        if labels.get(MANAGED_BY) != manager or SERVICE_NAME not in labels:
            return []
        return [Name(slice_["metadata"]["namespace"], labels[SERVICE_NAME])]

    return names


def _follow_pods(runtime: Runtime) -> None:
    services, pods, nodes = map(runtime.cache, ("services", "pods", "nodes"))
    selecting = Selecting(services, pods, pod_selector)
    service_of = _service_if_managed_by(slices.MANAGER)
    existing = runtime.cache(_SLICES).index(service_of)

    def reconcile(kube: Kube, name: Name) -> Reconciling:
        service = services.get(name)
        if service is None or pod_selector(service).selects_nothing:
            return None
        backends = list(filter(is_addressable, selecting.pods_of(service)))
        homes = (nodes.get(("", pod["spec"].get("nodeName", ""))) for pod in backends)
        known = {node["metadata"]["name"]: node for node in homes if node}
        wanted, problems = slices.select(service, backends, known)
        yield from perform(kube, service, pack(wanted, existing.get(name)))
        if problems:
            why = join_problems(problems)
            message = f"Error updating Endpoint Slices for Service {name}: {why}"
            yield kube.event(service, "FailedToUpdateEndpointSlices", message, warning=True)
        return None

    def node_changed(old: Object | None, new: Object | None) -> None:
        if not (old and new and slices.zone_of(old) == slices.zone_of(new)):
            for service in services.objects():
                loop.add(name_of(service))

    loop = runtime.loop("endpoint-slice-controller", reconcile)
    loop.watch(services)
    loop.watch(pods, lambda pod: selecting.selectors_of(pod) if is_addressable(pod) else ())
    loop.watch(runtime.cache(_SLICES), service_of)
    nodes.on_change(node_changed)


def _mirror_endpoints(runtime: Runtime) -> None:
    services, endpoints = runtime.cache("services"), runtime.cache("endpoints")
    service_of = _service_if_managed_by(mirroring.MANAGER)
    existing = runtime.cache(_SLICES).index(service_of)

    def reconcile(kube: Kube, name: Name) -> Reconciling:
        wanted = mirroring.mirror(endpoints.get(name), services.get(name))
        if wanted:
            yield from perform(kube, wanted.owner, pack(wanted, existing.get(name)))
        else:
            for copy in existing.get(name):
                yield from perform(kube, copy, [Write("delete", copy)])
        return None

    loop = runtime.loop("endpoint-slice-mirroring-controller", reconcile)
    loop.watch(services)
    loop.watch(endpoints)
    loop.watch(runtime.cache(_SLICES), service_of)
