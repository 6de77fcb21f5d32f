"""What one object uses, by the names that a quota's `hard` may give.

A resource is named like `pods` or `deployments.apps` throughout.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache, reduce

from ...json_types import Object
from ...kinds.core.pods.resources import (
    COUNTED_RESOURCES,
    CPU_AND_MEMORY,
    HUGE_PAGES,
    Amounts,
    Side,
    added,
    amounts_of,
    containers_total,
    is_extended,
    is_pod_level,
    larger,
)
from ...objects.paths import dig
from ...objects.quantity import Quantity
from ...objects.times import parse_time
from ..conditions import find_condition
from ..owners import annotations_of
from ..pods import is_finished

PODS, SERVICES, CLAIMS = "pods", "services", "persistentvolumeclaims"
DEVICE_CLAIMS = "resourceclaims.resource.k8s.io"
_COUNT = "count/"
_NEVER_COUNTED = ("events", "events.events.k8s.io")
_COMPUTE = (*CPU_AND_MEMORY, "ephemeral-storage")
_OF_STORAGE_CLASS = ".storageclass.storage.k8s.io/"
_OF_DEVICE_CLASS = ".deviceclass.resource.k8s.io/devices"
_OF_CLAIMS = (CLAIMS, "requests.storage")
_OLD_CLASS = "volume.beta.kubernetes.io/storage-class"
_ALL_DEVICES = 32  # as many as one claim can be given


def whole(number: int) -> Quantity:
    return Quantity(Fraction(number))


@lru_cache(maxsize=1024)
def resource_of(name: str) -> str | None:
    """The resource whose objects use what a quota calls `name`."""
    if name.startswith(_COUNT):
        counted = name.removeprefix(_COUNT)
        return None if counted in _NEVER_COUNTED else counted
    if name in COUNTED_RESOURCES:
        return name.partition(".")[0]
    if name in _OF_CLAIMS or name.partition(_OF_STORAGE_CLASS)[2] in _OF_CLAIMS:
        return CLAIMS
    if name.endswith(_OF_DEVICE_CLASS):
        return DEVICE_CLAIMS
    requested = name.removeprefix("requests.")
    if requested in _COMPUTE or name.removeprefix("limits.") in _COMPUTE:
        return PODS
    extended = requested != name and is_extended(requested)
    return PODS if extended or requested.startswith(HUGE_PAGES) else None


def usage_of(resource: str, obj: Object, now: float) -> Amounts:
    """Only of a resource in `MEASURED` is anything read from the object."""
    count = {_COUNT + resource: whole(1)}
    if measure := MEASURED.get(resource):
        return count | measure(obj, now)
    return count | {resource: whole(1)} if resource in COUNTED_RESOURCES else count


def written_off_at(pod: Object) -> float | None:
    """When a deleted pod that never goes, as on a lost node, stops being charged."""
    deadline = parse_time(pod["metadata"].get("deletionTimestamp", ""))
    grace: int = pod["metadata"].get("deletionGracePeriodSeconds", 0)
    return None if deadline is None else deadline + grace


def _pod(pod: Object, now: float) -> Amounts:
    end = written_off_at(pod)
    if is_finished(pod) or (end is not None and now > end):
        return {}
    usage = {PODS: whole(1)}
    for name, amount in _pod_total(pod, "requests").items():
        if name in _COMPUTE or name.startswith(HUGE_PAGES):
            usage[name] = amount
        usage[f"requests.{name}"] = amount
    limits = _pod_total(pod, "limits")
    return usage | {f"limits.{name}": limits[name] for name in _COMPUTE if name in limits}


def _pod_total(pod: Object, side: Side) -> Amounts:
    spec = pod["spec"]
    own = amounts_of(dig(spec, "resources", side))
    total = containers_total(_as_running(pod, side), side)
    total |= {name: amount for name, amount in own.items() if is_pod_level(name)}
    overhead = amounts_of(spec.get("overhead"))
    return added(total, {k: v for k, v in overhead.items() if side == "requests" or k in total})


def _as_running(pod: Object, side: Side) -> Object:
    """The spec, in which a container that is being resized has the larger of its two sizes."""
    spec, status = pod["spec"], pod.get("status", {})
    statuses = (*status.get("containerStatuses", ()), *status.get("initContainerStatuses", ()))
    actual = {each["name"]: each["resources"] for each in statuses if "resources" in each}
    if not actual:
        return dict(spec)
    pending = find_condition(status.get("conditions", ()), "PodResizePending")
    refused = dig(pending, "reason") == "Infeasible"

    def sized(container: Object) -> Object:
        if container["name"] not in actual:
            return container
        wanted = {} if refused else amounts_of(container["resources"].get(side))
        size = larger(wanted, amounts_of(actual[container["name"]].get(side)))
        return container | {"resources": {side: {k: str(v) for k, v in size.items()}}}

    return {key: list(map(sized, spec.get(key, ()))) for key in ("containers", "initContainers")}


def _service(service: Object, _: float) -> Amounts:
    spec = service["spec"]
    type_ = spec.get("type")
    ports = spec.get("ports", ()) if type_ in ("NodePort", "LoadBalancer") else ()
    if type_ == "LoadBalancer" and spec.get("allocateLoadBalancerNodePorts") is False:
        ports = [port for port in ports if port.get("nodePort")]
    return {
        SERVICES: whole(1),
        "services.loadbalancers": whole(int(type_ == "LoadBalancer")),
        "services.nodeports": whole(len(ports)),
    }


def _claim(claim: Object, _: float) -> Amounts:
    asked = amounts_of(dig(claim, "spec", "resources", "requests"))
    size = larger(asked, amounts_of(dig(claim, "status", "allocatedResources"))).get("storage")
    usage = {CLAIMS: whole(1)} | ({"requests.storage": size.rounded_up(0)} if size else {})
    if class_ := annotations_of(claim).get(_OLD_CLASS, claim["spec"].get("storageClassName")):
        usage |= {f"{class_}{_OF_STORAGE_CLASS}{name}": amount for name, amount in usage.items()}
    return usage


def _devices(request: Object) -> Amounts:
    count = _ALL_DEVICES if request.get("allocationMode") == "All" else request.get("count", 0)
    return {request["deviceClassName"] + _OF_DEVICE_CLASS: whole(count)}


def _device_claim(claim: Object, _: float) -> Amounts:
    """Of a request's alternatives, each class is charged the most that it might have to give."""
    requests = dig(claim, "spec", "devices", "requests") or ()
    choices = (each.get("firstAvailable") or [each["exactly"]] for each in requests)
    return total(reduce(larger, map(_devices, each)) for each in choices)


def total(parts: Iterable[Amounts]) -> Amounts:
    return reduce(added, parts, {})


MEASURED: dict[str, Callable[[Object, float], Amounts]] = {
    PODS: _pod,
    SERVICES: _service,
    CLAIMS: _claim,
    DEVICE_CLAIMS: _device_claim,
}
