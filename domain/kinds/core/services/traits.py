"""What a service's `spec` implies."""

from ....json_types import Object

CLUSTER_IP, NODE_PORT = "ClusterIP", "NodePort"
LOAD_BALANCER, EXTERNAL_NAME = "LoadBalancer", "ExternalName"
NO_ADDRESS = "None"


def is_headless(spec: Object) -> bool:
    return spec.get("clusterIPs") == [NO_ADDRESS]


def takes_cluster_ip(spec: Object) -> bool:
    return spec["type"] != EXTERNAL_NAME


def takes_node_ports(spec: Object) -> bool:
    return spec["type"] in (NODE_PORT, LOAD_BALANCER)


def is_given_node_ports(spec: Object) -> bool:
    """Whether a port that names no node port gets one."""
    if spec["type"] == LOAD_BALANCER:
        return spec["allocateLoadBalancerNodePorts"]
    return spec["type"] == NODE_PORT


def is_load_balancer(spec: Object) -> bool:
    return spec["type"] == LOAD_BALANCER


def is_reachable_from_outside(spec: Object) -> bool:
    return takes_node_ports(spec) or (spec["type"] == CLUSTER_IP and "externalIPs" in spec)


def takes_health_check(spec: Object) -> bool:
    return is_load_balancer(spec) and spec.get("externalTrafficPolicy") == "Local"


def node_ports(spec: Object) -> set[int]:
    return {port["nodePort"] for port in spec.get("ports", ()) if "nodePort" in port}
