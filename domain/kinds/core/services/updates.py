"""What an update of a service inherits from the stored one, and what a change of type sheds."""

from ....json_types import Object
from ....objects.paths import put, without
from . import traits

# Fields that are dropped, if the update leaves them as they were, once a trait is lost.
_SHED = (
    (traits.takes_cluster_ip, ("clusterIP", "clusterIPs")),
    (traits.takes_cluster_ip, ("ipFamilies",)),
    (traits.takes_cluster_ip, ("ipFamilyPolicy",)),
    (traits.takes_health_check, ("healthCheckNodePort",)),
    (traits.is_load_balancer, ("allocateLoadBalancerNodePorts",)),
    (traits.is_load_balancer, ("loadBalancerClass",)),
    (traits.is_reachable_from_outside, ("externalTrafficPolicy",)),
)
# Fields that an update may leave out while a trait lasts.
_INHERITED = (
    (traits.takes_cluster_ip, "clusterIP"),
    (traits.takes_cluster_ip, "clusterIPs"),
    (traits.takes_health_check, "healthCheckNodePort"),
)


def with_inherited(spec: Object, old: Object) -> Object:
    """The spec with what the server once allocated, wherever it leaves that out."""
    kept = {key: old[key] for has, key in _INHERITED if key in old and has(old) and has(spec)}
    spec = spec | {key: value for key, value in kept.items() if key not in spec}
    if "ports" in spec and traits.is_given_node_ports(old) and traits.is_given_node_ports(spec):
        named = traits.node_ports(spec)
        spare = {
            port.get("name"): {"nodePort": port["nodePort"]}
            for port in old.get("ports", ())
            if "nodePort" in port and port["nodePort"] not in named
        }
        spec["ports"] = [spare.get(port.get("name"), {}) | port for port in spec["ports"]]
    return spec


def with_cluster_ips(spec: Object, old: Object | None) -> Object:
    """`clusterIPs` follows `clusterIP`, for clients that know only the latter."""
    primary, listed = spec.get("clusterIP"), spec.get("clusterIPs")
    if old is None:
        follows = listed is None
    elif primary == old.get("clusterIP"):
        return put(spec, ("clusterIPs",), listed or old.get("clusterIPs"))
    else:
        follows = listed == old.get("clusterIPs")
    return put(spec, ("clusterIPs",), primary and [primary]) if follows else spec


def without_leftovers(service: Object, old: Object) -> Object:
    spec, before = service["spec"], old["spec"]
    for has, keys in _SHED:
        if has(before) and not has(spec) and all(spec.get(k) == before.get(k) for k in keys):
            spec = without(spec, *keys)
    lost_node_ports = traits.takes_node_ports(before) and not traits.takes_node_ports(spec)
    if lost_node_ports and "ports" in spec and traits.node_ports(spec) <= traits.node_ports(before):
        spec = {**spec, "ports": [without(port, "nodePort") for port in spec["ports"]]}
    if not traits.is_load_balancer(spec):
        service = put(service, ("status", "loadBalancer"), {})
    return {**service, "spec": spec}
