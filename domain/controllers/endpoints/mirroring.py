"""The EndpointSlices that copy Endpoints which somebody else writes."""

from ...json_types import Object
from ...objects.ip import parse_ip
from ...objects.paths import without
from ..owners import annotations_of, labels_of, name_of
from .backends import TRIGGER_TIME
from .packing import MANAGED_BY, SERVICE_NAME, Group, Wanted

MANAGER = "endpointslicemirroring-controller.k8s.io"
_SKIP = "endpointslice.kubernetes.io/skip-mirror"
_LEADER = "control-plane.alpha.kubernetes.io/leader"
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_MOST_OF_A_SUBSET = 1000


def mirror(endpoints: Object | None, service: Object | None) -> Wanted | None:
    """None if there should be no copy."""
    if endpoints is None or service is None or service["spec"].get("selector"):
        return None
    if labels_of(endpoints).get(_SKIP) == "true" or _LEADER in annotations_of(endpoints):
        return None
    groups: dict[Group, list[Object]] = {}
    for subset in endpoints.get("subsets", ()):
        entries = [(each, True) for each in subset.get("addresses", ())]
        entries += [(each, False) for each in subset.get("notReadyAddresses", ())]
        for entry, ready in entries[:_MOST_OF_A_SUBSET]:
            if address := parse_ip(entry["ip"]):
                copy = {"addresses": [str(address)], "conditions": {"ready": ready}}
                group = Group.of(address.family, subset.get("ports", ()))
                groups.setdefault(group, []).append(copy | without(entry, "ip"))
    labels = labels_of(endpoints) | {SERVICE_NAME: name_of(endpoints), MANAGED_BY: MANAGER}
    annotations = without(annotations_of(endpoints), TRIGGER_TIME, _LAST_APPLIED)
    return Wanted(endpoints, groups, labels, annotations, _MOST_OF_A_SUBSET)
