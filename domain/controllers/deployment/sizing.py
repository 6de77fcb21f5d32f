"""How large each ReplicaSet should be next: in a rollout, and when the Deployment is scaled."""

from collections.abc import Iterator
from typing import TypeAlias

from ...json_types import Object
from ...objects.paths import put, with_metadata
from ..owners import annotations_of, by_age, name_of
from ..writes import Note, Write
from .family import DESIRED_REPLICAS, MAX_REPLICAS, Family, counted, noted_number, size

Sizes: TypeAlias = list[tuple[Object, int]]


def with_size(family: Family, replica_set: Object, replicas: int) -> Object:
    """A set notes the Deployment's size, so that scaling can be told from a step of a rollout."""
    sizes = {DESIRED_REPLICAS: str(family.wanted), MAX_REPLICAS: str(family.max_pods)}
    noted = with_metadata(replica_set, annotations=annotations_of(replica_set) | sizes)
    return put(noted, ("spec", "replicas"), replicas)


def scaling_notes(replica_set: Object, before: int, after: int) -> tuple[Note, ...]:
    if before == after:
        return ()
    way = "up" if after > before else "down"
    message = f"Scaled {way} replica set {name_of(replica_set)} from {before} to {after}"
    return (Note("ScalingReplicaSet", message),)


def resize(family: Family, sizes: Sizes) -> list[Write]:
    return [
        Write("update", resized, scaling_notes(replica_set, size(replica_set), replicas))
        for replica_set, replicas in sizes
        if (resized := with_size(family, replica_set, replicas)) != replica_set
    ]


def first_size(family: Family) -> int:
    return min(_room(family), family.wanted) if family.is_rolling else family.wanted


def _room(family: Family) -> int:
    """A set that was scaled down takes up room until it has deleted its pods."""
    taken = sum(max(size(each), counted(each, "replicas")) for each in family.sets)
    return max(family.max_pods - taken, 0)


def _available(replica_set: Object) -> int:
    """A status that lags behind a scale-down still counts pods that are about to go."""
    return min(counted(replica_set, "availableReplicas"), size(replica_set))


def rolling_step(family: Family, new: Object) -> Sizes:
    """Grow the new set as far as the surge allows, or else shrink the old ones."""
    grown = min(size(new) + _room(family), family.wanted)
    return [(new, grown)] if grown != size(new) else list(_shrunk(family, new))


def _shrunk(family: Family, new: Object) -> Iterator[tuple[Object, int]]:
    """Unavailable pods go first, but not all at once: the new ones may never come up either."""
    sick = sum(map(size, family.old)) + _available(new) - family.min_available
    spare = sum(map(_available, family.sets)) - family.min_available
    for old in family.old:
        sick_cut = max(min(sick, size(old) - _available(old)), 0)
        spare_cut = max(min(spare, _available(old)), 0)
        sick, spare = sick - sick_cut, spare - spare_cut
        if sick_cut or spare_cut:
            yield old, size(old) - sick_cut - spare_cut


def was_scaled(family: Family) -> bool:
    noted = (noted_number(each, DESIRED_REPLICAS) for each in family.active)
    return any(number not in (None, family.wanted) for number in noted)


def scaling_step(family: Family) -> Sizes:
    """Follow `replicas` without moving the rollout on."""
    active, new = family.active, family.new
    if len(active) <= 1:
        return [(each, family.wanted) for each in active or family.sets[-1:]]
    if new and size(new) == _available(new) == noted_number(new, DESIRED_REPLICAS) == family.wanted:
        return [(each, 0) for each in active if each is not new]
    return _in_proportion(family) if family.is_rolling else []


def _in_proportion(family: Family) -> Sizes:
    """The largest set is served first, and takes what rounding leaves over."""
    change = (family.max_pods if family.wanted else 0) - sum(map(size, family.active))
    sets = sorted(family.active, key=by_age, reverse=change > 0)
    sets.sort(key=size, reverse=True)
    sizes, left = [], change
    for each in sets:
        share = _fair_size(family, each) - size(each) if left else 0
        share = min(share, left) if change > 0 else max(share, left)
        sizes.append(size(each) + share)
        left -= share
    sizes[0] = max(sizes[0] + left, 0)
    return list(zip(sets, sizes, strict=True))


def _fair_size(family: Family, replica_set: Object) -> int:
    before = noted_number(replica_set, MAX_REPLICAS) or counted(family.deployment, "replicas")
    if not family.wanted:
        return 0
    if not before:
        return size(replica_set)
    return (2 * size(replica_set) * family.max_pods + before) // (2 * before)
