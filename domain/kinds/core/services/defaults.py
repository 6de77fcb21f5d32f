"""The defaults of a Service."""

from ....json_types import Object
from ....objects.paths import dig, put
from ....schema.typed import Default
from . import traits


def _port(port: Object) -> Object:
    return {"protocol": "TCP", **port, "targetPort": port["targetPort"] or port["port"]}


def _spec(given: Object) -> Object:
    spec = {"type": traits.CLUSTER_IP, "sessionAffinity": "None", **given}
    timeout = dig(spec, "sessionAffinityConfig", "clientIP", "timeoutSeconds")
    if spec["sessionAffinity"] == "None":
        spec.pop("sessionAffinityConfig", None)
    elif spec["sessionAffinity"] == "ClientIP" and timeout is None:
        spec["sessionAffinityConfig"] = {"clientIP": {"timeoutSeconds": 10800}}
    if traits.is_reachable_from_outside(spec):
        spec.setdefault("externalTrafficPolicy", "Cluster")
    if spec["type"] == traits.CLUSTER_IP or traits.takes_node_ports(spec):
        spec.setdefault("internalTrafficPolicy", "Cluster")
    if traits.is_load_balancer(spec):
        spec.setdefault("allocateLoadBalancerNodePorts", True)
    return spec


def _service(service: Object) -> Object:
    entries = service["status"]["loadBalancer"].get("ingress")
    if not entries or not traits.is_load_balancer(service["spec"]):
        return service
    entries = [{"ipMode": "VIP", **entry} if "ip" in entry else entry for entry in entries]
    return put(service, ("status", "loadBalancer", "ingress"), entries)


SERVICE_DEFAULTS: dict[str, Default] = {
    "core.v1.ServicePort": _port,
    "core.v1.ServiceSpec": _spec,
    "core.v1.Service": _service,
}
