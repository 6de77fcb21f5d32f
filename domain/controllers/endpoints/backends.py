"""What slices and classic Endpoints both take from a Service and its pods."""

from collections.abc import Iterator, Sequence

from ...json_types import Object
from ...kinds.conditions import condition_of
from ...kinds.core.services.traits import is_headless
from ...objects.ip import parse_ip
from ...objects.labels import LabelSelector, Requirement
from ...objects.paths import dig, without
from ..owners import labels_of, name_of
from ..pods import is_finished

TRIGGER_TIME = "endpoints.kubernetes.io/last-change-trigger-time"
_HEADLESS = "service.kubernetes.io/headless"


def pod_selector(service: Object) -> LabelSelector:
    """It selects nothing if the Service's endpoints are somebody else's business."""
    spec = service["spec"]
    if spec.get("type") == "ExternalName" or not spec.get("selector"):
        return LabelSelector(selects_nothing=True)
    pairs = sorted(spec["selector"].items())
    return LabelSelector(tuple(Requirement(key, "=", frozenset([value])) for key, value in pairs))


def is_addressable(pod: Object) -> bool:
    return bool(pod["status"].get("podIP")) and not is_finished(pod)


def address_of(pod: Object, family: str) -> str | None:
    for each in pod["status"].get("podIPs", ()):
        if (address := parse_ip(each["ip"])) and address.family == family:
            return str(address)
    return None


def identity_of(pod: Object, service: Object) -> Object:
    """The fields that an endpoint has in both forms."""
    metadata, spec = pod["metadata"], pod["spec"]
    reference = {"kind": "Pod"} | {key: metadata[key] for key in ("namespace", "name", "uid")}
    identity: Object = {"targetRef": reference}
    if spec.get("nodeName"):
        identity["nodeName"] = spec["nodeName"]
    if spec.get("hostname") and spec.get("subdomain") == name_of(service):
        identity["hostname"] = spec["hostname"]
    return identity


def ports_of(pod: Object, service: Object) -> Iterator[Object]:
    """The Service's ports as this pod serves them. A name that the pod lacks is left out."""
    for port in service["spec"].get("ports", ()):
        target = port["targetPort"]
        number = _named_port(pod, target, port["protocol"]) if isinstance(target, str) else target
        if number is not None:
            yield without(port, "targetPort", "nodePort") | {"port": number}


def _named_port(pod: Object, name: str, protocol: str) -> int | None:
    starters = pod["spec"].get("initContainers", ())
    sidecars = [each for each in starters if each.get("restartPolicy") == "Always"]
    for container in (*pod["spec"]["containers"], *sidecars):
        for port in container.get("ports", ()):
            if (port.get("name"), port.get("protocol")) == (name, protocol):
                return int(port["containerPort"])
    return None


def inherited_labels(service: Object) -> dict[str, str]:
    marks = {_HEADLESS: ""} if is_headless(service["spec"]) else {}
    return without(labels_of(service), _HEADLESS) | marks


def trigger_time(service: Object, pods: Sequence[Object]) -> str:
    """The time of the latest change that the endpoints reflect."""
    changes = (dig(condition_of(pod, "Ready"), "lastTransitionTime") or "" for pod in pods)
    return str(max((service["metadata"]["creationTimestamp"], *changes)))
