"""Spreading endpoints over EndpointSlices while rewriting as few of them as possible."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ...json_types import Object
from ...objects.paths import dig, with_metadata, without
from ..owners import annotations_of, controller_reference, is_controlled_by, is_deleting, name_of
from ..writes import Write
from .backends import TRIGGER_TIME

SERVICE_NAME = "kubernetes.io/service-name"
MANAGED_BY = "endpointslice.kubernetes.io/managed-by"


class Group(NamedTuple):
    """What all the endpoints of one slice have in common."""

    address_type: str
    ports: tuple[tuple[tuple[str, str | int], ...], ...] = ()

    @classmethod
    def of(cls, address_type: str, ports: Iterable[Object]) -> "Group":
        return cls(address_type, tuple(tuple(sorted({"name": "", **p}.items())) for p in ports))


class Wanted(NamedTuple):
    owner: Object
    groups: Mapping[Group, Sequence[Object]]  # One without endpoints gets an empty slice.
    labels: dict[str, str]
    annotations: dict[str, str]
    capacity: int


def pack(wanted: Wanted, slices: Iterable[Object]) -> list[Write]:
    """The writes that turn the `slices` that bear the owner's name into what is wanted."""
    present = sorted((each for each in slices if not is_deleting(each)), key=name_of)
    own = [each for each in present if is_controlled_by(each, wanted.owner)]
    by_group: dict[Group, list[Object]] = {}
    for each in own:
        by_group.setdefault(Group.of(each["addressType"], each.get("ports") or ()), []).append(each)
    spare = [each for group, old in by_group.items() if group not in wanted.groups for each in old]
    writes, homeless = [], []
    for group, endpoints in wanted.groups.items():
        old = by_group.get(group, [])
        contents = _spread(endpoints, old, wanted.capacity)
        for each, content in zip(old, contents, strict=False):
            if content is None:
                spare.append(each)
            elif content != (each.get("endpoints") or []) or not _is_marked(each, wanted):
                writes.append(Write("update", _filled(each, group, content, wanted)))
        homeless += [(group, content or []) for content in contents[len(old) :]]
    for group, content in homeless:
        if reused := next((s for s in spare if s["addressType"] == group.address_type), None):
            spare.remove(reused)
            writes.append(Write("update", _filled(reused, group, content, wanted)))
        elif not is_deleting(wanted.owner):
            blank = _blank(wanted.owner, group)
            writes.append(Write("create", _filled(blank, group, content, wanted)))
    inherited = [each for each in present if not is_controlled_by(each, wanted.owner)]
    return writes + [Write("delete", each) for each in spare + inherited]


def _key(endpoint: Object) -> tuple[str | None, ...]:
    return dig(endpoint, "targetRef", "uid"), endpoint.get("hostname"), *endpoint["addresses"]


def _spread(
    endpoints: Sequence[Object], old: Sequence[Object], capacity: int
) -> list[list[Object] | None]:
    """The content of each old slice, or None if it is not needed, and then of each new one."""
    if not endpoints:
        return [[], *[None] * (len(old) - 1)]
    unplaced = {_key(each): each for each in endpoints}
    before = [each.get("endpoints") or [] for each in old]
    kept = [[unplaced.pop(k) for k in map(_key, held) if k in unplaced] for held in before]
    rest = list(unplaced.values())
    for content, held in zip(kept, before, strict=True):
        if content != held and (room := capacity - len(content)) > 0:
            content += rest[:room]
            del rest[:room]
    fresh = [rest[start : start + capacity] for start in range(0, len(rest), capacity)]
    if fresh:
        # An untouched slice is rewritten only if that saves making one.
        roomy = [content for content in kept if len(content) + len(fresh[-1]) <= capacity]
        if roomy:
            max(roomy, key=len).extend(fresh.pop())
    return [content or None for content in kept + fresh]


def _is_marked(old: Object, wanted: Wanted) -> bool:
    notes = without(annotations_of(old), TRIGGER_TIME)
    is_noted = without(wanted.annotations, TRIGGER_TIME).items() <= notes.items()
    return is_noted and old["metadata"].get("labels") == wanted.labels


def _blank(owner: Object, group: Group) -> Object:
    return {
        "apiVersion": "discovery.k8s.io/v1",
        "kind": "EndpointSlice",
        "metadata": {
            "generateName": name_of(owner) + "-",
            "namespace": owner["metadata"]["namespace"],
            "ownerReferences": [controller_reference(owner)],
        },
        "addressType": group.address_type,
    }


def _filled(old: Object, group: Group, endpoints: list[Object], wanted: Wanted) -> Object:
    content = {
        "ports": [dict(port) for port in group.ports] or None,
        "endpoints": endpoints or None,
    }
    annotations = annotations_of(old) | wanted.annotations
    return with_metadata(old | content, labels=wanted.labels, annotations=annotations)
