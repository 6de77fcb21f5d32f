"""The EndpointSlices of a Service that selects pods."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...json_types import Object
from ..owners import annotations_of, is_deleting, labels_of, name_of
from ..pods import is_ready
from .backends import (
    TRIGGER_TIME,
    address_of,
    identity_of,
    inherited_labels,
    ports_of,
    trigger_time,
)
from .packing import MANAGED_BY, SERVICE_NAME, Group, Wanted

MANAGER = "endpointslice-controller.k8s.io"
_CAPACITY = 100
_TOPOLOGY_MODES = (
    "service.kubernetes.io/topology-mode",
    "service.kubernetes.io/topology-aware-hints",
)


class Selection(NamedTuple):
    wanted: Wanted
    problems: list[str]


def zone_of(node: Object) -> str | None:
    return labels_of(node).get("topology.kubernetes.io/zone")


def select(service: Object, pods: Sequence[Object], nodes: Mapping[str, Object]) -> Selection:
    """`pods` are the addressable ones that it selects, and `nodes` those of theirs that exist."""
    groups: dict[Group, list[Object]] = {}
    families, problems = service["spec"].get("ipFamilies", ()), []
    for pod in pods:
        node_name = pod["spec"].get("nodeName", "")
        node = nodes.get(node_name)
        if node is None and not service["spec"].get("publishNotReadyAddresses"):
            problems.append(
                f"skipping Pod {name_of(pod)} for Service {service['metadata']['namespace']}/"
                f"{name_of(service)}: Node {node_name} Not Found"
            )
            continue
        for family in families:
            if address := address_of(pod, family):
                endpoint = _endpoint(pod, address, service, zone_of(node or {}))
                groups.setdefault(Group.of(family, ports_of(pod, service)), []).append(endpoint)
    served = {group.address_type for group in groups}
    groups |= {Group(family): [] for family in families if family not in served}
    labels = inherited_labels(service) | {SERVICE_NAME: name_of(service), MANAGED_BY: MANAGER}
    annotations = {TRIGGER_TIME: trigger_time(service, pods)}
    return Selection(Wanted(service, groups, labels, annotations, _CAPACITY), problems)


def _endpoint(pod: Object, address: str, service: Object, zone: str | None) -> Object:
    serving, terminating = is_ready(pod), is_deleting(pod)
    ready = service["spec"].get("publishNotReadyAddresses") or (serving and not terminating)
    conditions = {"ready": ready, "serving": serving, "terminating": terminating}
    endpoint = {"addresses": [address], "conditions": conditions, **identity_of(pod, service)}
    if zone:
        endpoint["zone"] = zone
    if ready and (hints := _hints(service, zone, endpoint.get("nodeName"))):
        endpoint["hints"] = hints
    return endpoint


def _hints(service: Object, zone: str | None, node: str | None) -> Object:
    preference = service["spec"].get("trafficDistribution")
    if not preference or _is_topology_aware(service):
        return {}
    hints = {"forZones": [{"name": zone}]} if zone else {}
    if node and preference == "PreferSameNode":
        hints["forNodes"] = [{"name": node}]
    return hints


def _is_topology_aware(service: Object) -> bool:
    return any(annotations_of(service).get(key) in ("Auto", "auto") for key in _TOPOLOGY_MODES)
