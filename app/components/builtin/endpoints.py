"""Keeps the classic Endpoints object of each Service that selects pods."""

from ....domain.controllers.endpoints.backends import is_addressable, pod_selector
from ....domain.controllers.endpoints.classic import is_managed, plan_endpoints
from ....domain.controllers.writes import Write
from ....domain.json_types import Object
from ...runtime.cache import Name, name_of
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime
from .owned import perform
from .selecting import Selecting


def set_up(runtime: Runtime) -> None:
    services, pods, endpoints = map(runtime.cache, ("services", "pods", "endpoints"))
    selecting = Selecting(services, pods, pod_selector)
    # Somebody else's Endpoints go with their Service, but may be written ahead of it.
    bereft: dict[Name, str] = {}

    def reconcile(kube: Kube, name: Name) -> Reconciling:
        service, old = services.get(name), endpoints.get(name)
        if service is None:
            if old and (is_managed(old) or bereft.get(name) == old["metadata"]["uid"]):
                yield from perform(kube, old, [Write("delete", old)])
        elif not pod_selector(service).selects_nothing:
            backends = list(filter(is_addressable, selecting.pods_of(service)))
            if new := plan_endpoints(service, backends, old):
                yield from perform(kube, service, [Write("update" if old else "create", new)])
        return None

    def service_changed(old: Object | None, new: Object | None) -> None:
        if new:
            bereft.pop(name_of(new), None)
        elif old and (left := endpoints.get(name_of(old))):
            bereft[name_of(old)] = left["metadata"]["uid"]

    def endpoints_changed(old: Object | None, new: Object | None) -> None:
        if old and not new:
            bereft.pop(name_of(old), None)

    loop = runtime.loop("endpoint-controller", reconcile)
    services.on_change(service_changed)
    endpoints.on_change(endpoints_changed)
    loop.watch(services)
    loop.watch(endpoints)
    loop.watch(pods, lambda pod: selecting.selectors_of(pod) if is_addressable(pod) else ())
