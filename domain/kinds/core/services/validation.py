"""What a Service must satisfy once its addresses and node ports have been allocated."""

from collections.abc import Iterable

from ....json_types import Json, Object
from ....objects import names
from ....objects.field_errors import Errors, duplicate, forbidden, invalid, required
from ....objects.metadata import validate_labels
from ....objects.wording import quote
from ... import addresses
from ...checks import each, named, one_of, repeated, required_name
from . import traits
from .families import validate_cluster_ips, validate_cluster_ips_update

_TYPES = (traits.CLUSTER_IP, traits.EXTERNAL_NAME, traits.LOAD_BALANCER, traits.NODE_PORT)
TRAFFIC_POLICIES = ("Cluster", "Local")
_DISTRIBUTIONS = ("PreferClose", "PreferSameZone", "PreferSameNode")
_LONGEST_AFFINITY = 86400
_ONLY_LOAD_BALANCERS = "may only be used when `type` is 'LoadBalancer'"
_SOURCE_RANGES = "service.beta.kubernetes.io/load-balancer-source-ranges"
_TOPOLOGY_HINTS = "service.kubernetes.io/topology-aware-hints"
_TOPOLOGY_MODE = "service.kubernetes.io/topology-mode"


def validate_service(service: Object) -> Errors:
    spec, annotations = service["spec"], service["metadata"].get("annotations", {})
    yield from _validate_topology(annotations)
    yield from _validate_for_type(spec)
    if "ipFamilyPolicy" not in spec and traits.takes_cluster_ip(spec):
        yield from validate_cluster_ips(spec)  # Made through `status`, so nothing has checked them.
    ports = spec.get("ports", [])
    yield from _validate_ports(ports)
    yield from validate_labels(spec.get("selector"), "spec.selector")
    yield from _validate_affinity(spec)
    for path, address in each("spec.externalIPs", spec.get("externalIPs")):
        yield from named(path, address, addresses.endpoint_ip)
    yield from one_of("spec.type", spec["type"], _TYPES)
    yield from _validate_port_numbers(ports, spec["type"])
    yield from _validate_source_ranges(spec, annotations)
    yield from _validate_balancer_fields(spec)
    yield from _validate_traffic(spec)


def validate_service_update(service: Object, old: Object) -> Errors:
    spec, before = service["spec"], old["spec"]
    yield from validate_cluster_ips_update(spec, before)
    if traits.is_load_balancer(spec) and traits.is_load_balancer(before):
        if (name := spec.get("loadBalancerClass")) != before.get("loadBalancerClass"):
            yield invalid("spec.loadBalancerClass", name, "may not change once set")
        checked = traits.takes_health_check(spec) and traits.takes_health_check(before)
        if checked and spec.get("healthCheckNodePort") != before.get("healthCheckNodePort"):
            yield forbidden("spec.healthCheckNodePort", "field is immutable")
    yield from validate_service(service)


def _validate_topology(annotations: Object) -> Errors:
    mode = annotations.get(_TOPOLOGY_MODE)
    if mode is not None and annotations.get(_TOPOLOGY_HINTS, mode) != mode:
        detail = f"must match annotations[{_TOPOLOGY_HINTS}] when both are specified"
        yield invalid(f"metadata.annotations[{_TOPOLOGY_MODE}]", mode, detail)


def _validate_for_type(spec: Object) -> Errors:
    if not traits.takes_cluster_ip(spec):
        for key in ("clusterIPs", "ipFamilies", "ipFamilyPolicy"):
            if key in spec:
                yield forbidden(f"spec.{key}", "may not be set for ExternalName services")
        target = spec.get("externalName", "").removesuffix(".")
        yield from required_name("spec.externalName", target, names.dns_subdomain)
    elif not traits.is_headless(spec):
        if "ports" not in spec:
            yield required("spec.ports")
    elif traits.takes_node_ports(spec):
        detail = f"may not be set to 'None' for {spec['type']} services"
        yield invalid("spec.clusterIPs[0]", traits.NO_ADDRESS, detail)


def _validate_ports(ports: list[Object]) -> Errors:
    seen: set[Json] = set()
    for path, port in each("spec.ports", ports):
        if name := port.get("name"):
            yield from named(f"{path}.name", name, names.dns_label)
            if repeated(seen, name):
                yield duplicate(f"{path}.name", name)
        elif len(ports) > 1:
            yield required(f"{path}.name")
        yield from addresses.validate_port(f"{path}.port", port["port"])
        yield from addresses.validate_protocol(f"{path}.protocol", port["protocol"])
        yield from addresses.validate_port_or_name(f"{path}.targetPort", port["targetPort"])
        yield from named(f"{path}.appProtocol", port.get("appProtocol"), names.qualified_name)


def _validate_port_numbers(ports: list[Object], type_: str) -> Errors:
    on_nodes = [(path, port) for path, port in each("spec.ports", ports) if "nodePort" in port]
    for path, _ in on_nodes if type_ == traits.CLUSTER_IP else ():
        yield forbidden(f"{path}.nodePort", "may not be used when `type` is 'ClusterIP'")
    seen: set[Json] = set()
    for path, port in on_nodes:
        if repeated(seen, (port["protocol"], port["nodePort"])):
            yield duplicate(f"{path}.nodePort", port["nodePort"])
    seen = set()
    for path, port in each("spec.ports", ports):
        if repeated(seen, (port["protocol"], port["port"])):
            shown = {"Name": "", "Protocol": port["protocol"], "AppProtocol": None}
            yield duplicate(path, shown | {"Port": port["port"], "TargetPort": 0, "NodePort": 0})


def _validate_affinity(spec: Object) -> Errors:
    yield from one_of("spec.sessionAffinity", spec["sessionAffinity"], ("ClientIP", "None"))
    if spec["sessionAffinity"] == "ClientIP":
        seconds = spec["sessionAffinityConfig"]["clientIP"]["timeoutSeconds"]
        if not 0 < seconds <= _LONGEST_AFFINITY:
            detail = f"must be greater than 0 and less than {_LONGEST_AFFINITY}"
            yield invalid("spec.sessionAffinityConfig.clientIP.timeoutSeconds", seconds, detail)


def _validate_source_ranges(spec: Object, annotations: Object) -> Errors:
    if "loadBalancerSourceRanges" in spec:
        path = "spec.LoadBalancerSourceRanges"
        ranges = list(each(path, spec["loadBalancerSourceRanges"]))
    elif _SOURCE_RANGES in annotations:
        path, text = f"metadata.annotations[{_SOURCE_RANGES}]", annotations[_SOURCE_RANGES].strip()
        ranges = [(path, cidr) for cidr in text.split(",") if text]
    else:
        return
    if not traits.is_load_balancer(spec):
        yield forbidden(path, _ONLY_LOAD_BALANCERS)
    for at, cidr in ranges:
        yield from named(at, cidr.strip(), addresses.legacy_cidr)


def _validate_balancer_fields(spec: Object) -> Errors:
    if traits.is_load_balancer(spec):
        return named("spec.loadBalancerClass", spec.get("loadBalancerClass"), names.qualified_name)
    keys = ("allocateLoadBalancerNodePorts", "loadBalancerClass")
    return [forbidden(f"spec.{key}", _ONLY_LOAD_BALANCERS) for key in keys if key in spec]


def _validate_traffic(spec: Object) -> Errors:
    path, policy = "spec.externalTrafficPolicy", spec.get("externalTrafficPolicy")
    if traits.is_reachable_from_outside(spec):
        yield from one_of(path, policy, TRAFFIC_POLICIES)
    elif policy:
        yield invalid(path, policy, "may only be set for externally-accessible services")
    path, port = "spec.healthCheckNodePort", spec.get("healthCheckNodePort")
    if traits.takes_health_check(spec):
        yield from addresses.validate_port(path, port)
    elif port:
        when = "`type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'"
        yield invalid(path, port, f"may only be set when {when}")
    policy = spec.get("internalTrafficPolicy")
    yield from one_of("spec.internalTrafficPolicy", policy, TRAFFIC_POLICIES)
    yield from one_of("spec.trafficDistribution", spec.get("trafficDistribution"), _DISTRIBUTIONS)


def service_warnings(service: Object, _: Object | None) -> Iterable[str]:
    spec = service["spec"]
    if _TOPOLOGY_HINTS in service["metadata"].get("annotations", ()):
        yield f"annotation {_TOPOLOGY_HINTS} is deprecated, please use {_TOPOLOGY_MODE} instead"
    for path, address in each("spec.clusterIPs", spec.get("clusterIPs")):
        yield from addresses.ip_warnings(path, address)
    if traits.is_headless(spec):
        ignored = [key for key in ("loadBalancerIP", "externalIPs") if key in spec]
        ignored += ["SessionAffinity"] if spec["sessionAffinity"] != "None" else []
        yield from (f"spec.{key} is ignored for headless services" for key in ignored)
    for path, address in each("spec.externalIPs", spec.get("externalIPs")):
        yield from addresses.ip_warnings(path, address)
    if "loadBalancerIP" in spec:
        yield from addresses.ip_warnings("spec.loadBalancerIP", spec["loadBalancerIP"])
    for path, cidr in each("spec.loadBalancerSourceRanges", spec.get("loadBalancerSourceRanges")):
        yield from addresses.cidr_warnings(path, cidr)
    if spec["type"] == traits.EXTERNAL_NAME:
        if "externalIPs" in spec:
            yield f"spec.externalIPs is ignored when spec.type is {quote(traits.EXTERNAL_NAME)}"
    elif "externalName" in spec:
        yield f"spec.externalName is ignored when spec.type is not {quote(traits.EXTERNAL_NAME)}"
