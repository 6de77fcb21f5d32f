"""The Endpoints object of a Service that selects pods."""

from collections.abc import Sequence

from ...json_types import Object
from ...kinds.core.services.traits import is_headless
from ...objects.paths import put, with_metadata, without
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

_MANAGED = {"endpoints.kubernetes.io/managed-by": "endpoint-controller"}
_OVER_CAPACITY = "endpoints.kubernetes.io/over-capacity"
_CAPACITY = 1000


def is_managed(endpoints: Object) -> bool:
    return _MANAGED.items() <= labels_of(endpoints).items()


def plan_endpoints(service: Object, pods: Sequence[Object], old: Object | None) -> Object | None:
    """The object to write, if `old` will not do. `pods` are the addressable ones it selects."""
    entries = _entries(service, pods)
    subsets = _subsets(entries[:_CAPACITY], service) or None
    labels = inherited_labels(service) | _MANAGED
    notes = without(annotations_of(old or {}), _OVER_CAPACITY)
    if len(entries) > _CAPACITY:
        notes[_OVER_CAPACITY] = "truncated"
    if old is None:
        metadata = {"name": name_of(service), "namespace": service["metadata"]["namespace"]}
        old = {"apiVersion": "v1", "kind": "Endpoints", "metadata": metadata}
    elif (old.get("subsets"), labels_of(old), annotations_of(old)) == (subsets, labels, notes):
        return None
    notes[TRIGGER_TIME] = trigger_time(service, pods)
    return with_metadata(put(old, ("subsets",), subsets), labels=labels, annotations=notes)


def _entries(service: Object, pods: Sequence[Object]) -> list[tuple[str, str, Object]]:
    """The list that each pod belongs in, its address and the pod, with the ready ones first."""
    spec, entries = service["spec"], []
    lenient = spec.get("publishNotReadyAddresses")
    for pod in pods:
        address = address_of(pod, spec["ipFamilies"][0])
        if address and (lenient or not is_deleting(pod)):
            key = "addresses" if lenient or is_ready(pod) else "notReadyAddresses"
            entries.append((key, address, pod))
    return sorted(entries, key=lambda entry: (*entry[:2], name_of(entry[2])))


def _subsets(entries: Sequence[tuple[str, str, Object]], service: Object) -> list[Object]:
    """Ports that are served by the same pods share a subset."""
    portless = is_headless(service["spec"]) and not service["spec"].get("ports")
    serving: dict[tuple[tuple[str, object], ...], list[int]] = {}
    for position, (_, _, pod) in enumerate(entries):
        for port in [{}] if portless else ports_of(pod, service):
            serving.setdefault(tuple(port.items()), []).append(position)
    shared: dict[tuple[int, ...], list[Object]] = {}
    for fields, positions in serving.items():
        shared.setdefault(tuple(positions), []).append(dict(fields))
    subsets = []
    for members, ports in shared.items():
        subset: Object = {} if portless else {"ports": ports}
        for key, address, pod in (entries[position] for position in members):
            subset.setdefault(key, []).append({"ip": address, **identity_of(pod, service)})
        subsets.append(subset)
    return subsets
