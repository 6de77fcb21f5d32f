"""The next step of a Deployment.

A plan holds one step, and its writes bring the controller back for the next. Every step is told
from the objects alone. The status is written when nothing else is left to write.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...json_types import Object
from ...objects.paths import put
from ..owners import annotations_of, is_deleting, name_of
from ..pods import is_finished
from ..writes import Note, Plan, Setback, Write, status_writes
from . import history, sizing, status
from .family import EARLIER_REVISIONS, REVISION, Family, counted, revision_of, size

_NOT_CREATED = "ReplicaSetCreateError"


class Surroundings(NamedTuple):
    """What is looked up only when a step needs it."""

    pods_of: Callable[[Object], Iterable[Object]]
    find_set: Callable[[str], Object | None]  # among all of the namespace


def plan(family: Family, around: Surroundings, now: float) -> Plan:
    deployment = family.deployment
    if is_deleting(deployment):
        return Plan(status_writes(deployment, status.counts(family, now)))
    if writes := _keep_books(family, now):
        return Plan(writes)
    if deployment["spec"].get("paused"):
        writes = sizing.resize(family, sizing.scaling_step(family)) or history.forget(family)
        return Plan(writes or status_writes(deployment, status.counts(family, now)))
    if writes := history.roll_back(family) or _scale(family) or _roll(family, around, now):
        return Plan(writes)
    if writes := status_writes(deployment, status.rollout_status(family, now)):
        return Plan(writes)
    if status.is_complete(deployment):
        return Plan(history.forget(family))
    return Plan([], status.deadline(deployment))


def report(deployment: Object, now: float, setback: Setback | None) -> list[Write]:
    """The status that tells of a ReplicaSet that could not be made."""
    if setback is None or setback.write.failed is None:
        return []
    message = setback.write.failed.filled(error=setback.message).message
    failed = status.with_progress(deployment, "False", _NOT_CREATED, message, now)
    return status_writes(deployment, failed["status"])


def _keep_books(family: Family, now: float) -> list[Write]:
    """Bring the revision, the annotations and the note of a pause up to date."""
    deployment, new = family.deployment, family.new
    noted = status.with_pause_noted(deployment, now)
    if new and noted == deployment:
        if (latest := history.as_latest(family, new)) != new:
            return [Write("update", latest)]
        if revision_of(new) != revision_of(deployment) and not _is_reused(family, new):
            noted = _with_creation(noted, new, now)
        noted = _with_revision(noted, new)
        if status.progress_reason(noted) is None:
            found = f'Found new replica set "{name_of(new)}"'
            noted = status.with_progress(noted, "True", "FoundNewReplicaSet", found, now)
    return [] if noted == deployment else [Write("status", noted)]


def _is_reused(family: Family, new: Object) -> bool:
    """If it is not, the status write that should have followed its creation was lost."""
    return EARLIER_REVISIONS in annotations_of(new) or not revision_of(family.deployment)


def _with_revision(deployment: Object, new: Object) -> Object:
    revision = annotations_of(new)[REVISION]
    if annotations_of(deployment).get(REVISION) == revision:
        return deployment
    return _recounting(put(deployment, ("metadata", "annotations", REVISION), revision))


def _recounting(deployment: Object) -> Object:
    """Beside the count of the set before, the first pods of this one would seem no progress."""
    return put(deployment, ("status", "updatedReplicas"), None)


def _with_creation(deployment: Object, new: Object, now: float) -> Object:
    message = f'Created new replica set "{name_of(new)}"'
    created = status.with_progress(deployment, "True", "NewReplicaSetCreated", message, now)
    return _recounting(created)


def _scale(family: Family) -> list[Write]:
    return sizing.resize(family, sizing.scaling_step(family)) if sizing.was_scaled(family) else []


def _roll(family: Family, around: Surroundings, now: float) -> list[Write]:
    if not family.is_rolling:
        if running := [(each, 0) for each in family.old if size(each)]:
            return sizing.resize(family, running)
        if any(_may_have_pods(each, around) for each in family.old):
            return []
    if family.new is None:
        return _create(family, around, now)
    if family.is_rolling:
        return sizing.resize(family, sizing.rolling_step(family, family.new))
    is_sized = size(family.new) == family.wanted
    return [] if is_sized else sizing.resize(family, [(family.new, family.wanted)])


def _may_have_pods(replica_set: Object, around: Surroundings) -> bool:
    return (
        counted(replica_set, "replicas") > 0
        or counted(replica_set, "observedGeneration") < replica_set["metadata"]["generation"]
        or not all(map(is_finished, around.pods_of(replica_set)))
    )


def _create(family: Family, around: Surroundings, now: float) -> list[Write]:
    deployment, new = family.deployment, history.new_set(family)
    if around.find_set(name_of(new)):
        collisions = counted(deployment, "collisionCount") + 1
        return [Write("status", put(deployment, ("status", "collisionCount"), collisions))]
    failure = f'Failed to create new replica set "{name_of(new)}": {{error}}'
    done, failed = sizing.scaling_notes(new, 0, size(new)), Note(_NOT_CREATED, failure, "Warning")
    noted = _with_revision(_with_creation(deployment, new, now), new)
    return [Write("create", new, done, failed), Write("status", noted)]
