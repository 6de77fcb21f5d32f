"""The next step of a StatefulSet: make pods from the lowest ordinal up, remove surplus ones from
the highest down, then replace outdated ones from the highest down.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from attrs import frozen

from ...json_types import Object
from ...objects.paths import dig
from .. import revisions
from ..owners import is_deleting, name_of
from ..pods import is_available, is_finished, is_ready, next_available, phase_of
from ..replica_set import BURST
from ..writes import Plan, Write, status_writes
from . import claims
from .members import (
    has_identity,
    new_pod,
    ordinal_of,
    ordinals,
    revision_name,
    told,
    with_identity,
)


@frozen
class Rollout:
    owner: Object
    pods: dict[int, Object]  # by ordinal, lowest first
    history: Sequence[Object]  # in order, so the last holds the owner's template
    find_claim: claims.FindClaim
    find_pod: Callable[[str], Object | None]  # among all of the namespace
    now: float

    @property
    def update(self) -> Object:
        return self.history[-1]

    @property
    def current(self) -> Object:
        """The revision that the pods had when the last rollout was done."""
        name = self.owner["status"].get("currentRevision")
        return next((each for each in self.history if name_of(each) == name), self.update)

    @property
    def is_ordered(self) -> bool:
        return bool(self.owner["spec"]["podManagementPolicy"] != "Parallel")

    @property
    def is_rolling(self) -> bool:
        return bool(self.owner["spec"]["updateStrategy"]["type"] == "RollingUpdate")

    @property
    def partition(self) -> int | None:
        partition: int | None = dig(
            self.owner, "spec", "updateStrategy", "rollingUpdate", "partition"
        )
        return partition

    @property
    def min_ready(self) -> int:
        return int(self.owner["spec"].get("minReadySeconds", 0))

    def is_available(self, pod: Object) -> bool:
        return phase_of(pod) == "Running" and is_available(pod, self.min_ready, self.now)

    def is_healthy(self, pod: Object | None) -> bool:
        return pod is not None and self.is_available(pod) and not is_deleting(pod)


def by_ordinal(pods: Sequence[Object]) -> dict[int, Object]:
    return {ordinal_of(pod): pod for pod in sorted(pods, key=ordinal_of)}


def plan(rollout: Rollout) -> Plan:
    wake_at = next_available(rollout.pods.values(), rollout.min_ready, rollout.now)
    if is_deleting(rollout.owner):
        return Plan([], wake_at)
    # Claims get their owners before any pod goes, or those of a surplus pod would stay for ever.
    writes = list(_upkeep(rollout)) or list(islice(_changes(rollout), BURST)) or _forget(rollout)
    return Plan(writes, wake_at)


def _upkeep(rollout: Rollout) -> Iterator[Write]:
    owner = rollout.owner
    for pod in rollout.pods.values():
        yield from claims.apply_retention(owner, pod, rollout.find_claim)
        if not is_deleting(pod) and ordinal_of(pod) in ordinals(owner):
            if phase_of(pod) == "Pending":
                yield from claims.create_missing(owner, pod, rollout.find_claim)
            if not has_identity(pod):
                yield told(owner, Write("update", with_identity(pod)))


def _changes(rollout: Rollout) -> Iterator[Write]:
    for ordinal in ordinals(rollout.owner):
        pod = rollout.pods.get(ordinal)
        if pod is None:
            yield from _create(rollout, ordinal)
        elif is_finished(pod):
            yield from _delete(rollout, pod)
        if rollout.is_ordered and not rollout.is_healthy(pod):
            return
    wanted = ordinals(rollout.owner)
    surplus = [pod for ordinal, pod in rollout.pods.items() if ordinal not in wanted]
    if surplus and rollout.is_ordered:
        # The last pod may go whatever its state, unless it would be the second one that is down.
        if rollout.is_available(surplus[-1]) or all(map(rollout.is_healthy, surplus[:-1])):
            yield from _delete(rollout, surplus[-1])
        return
    for pod in reversed(surplus):
        yield from _delete(rollout, pod)
    if rollout.is_rolling:
        yield from _replace_one(rollout)


def _create(rollout: Rollout, ordinal: int) -> Iterator[Write]:
    owner, held_back = rollout.owner, rollout.partition
    if held_back is None:
        held_back = owner["status"].get("currentReplicas", 0) if rollout.is_rolling else 0
    revision = rollout.current if ordinal in ordinals(owner)[:held_back] else rollout.update
    pod = new_pod(owner, revision, ordinal)
    if not rollout.find_pod(name_of(pod)) and not claims.are_leaving(
        owner, pod, rollout.find_claim
    ):
        yield from claims.create_missing(owner, pod, rollout.find_claim)
        yield told(owner, Write("create", pod))


def _delete(rollout: Rollout, pod: Object) -> Iterator[Write]:
    if not is_deleting(pod):
        yield told(rollout.owner, Write("delete", pod))


def _replace_one(rollout: Rollout) -> Iterator[Write]:
    for ordinal in reversed(ordinals(rollout.owner)[rollout.partition :]):
        pod = rollout.pods.get(ordinal)
        if pod and not is_finished(pod) and revision_name(pod) != name_of(rollout.update):
            yield from _delete(rollout, pod)
            return
        if not rollout.is_healthy(pod):
            return


def _forget(rollout: Rollout) -> list[Write]:
    in_use = {name_of(rollout.current), name_of(rollout.update)}
    in_use.update(map(revision_name, rollout.pods.values()))
    limit = rollout.owner["spec"]["revisionHistoryLimit"]
    return revisions.forget(rollout.history, in_use, limit) if limit >= 0 else []


def report(rollout: Rollout) -> list[Write]:
    owner, pods = rollout.owner, rollout.pods.values()
    names = [revision_name(pod) for pod in pods if not is_deleting(pod)]
    current, update = name_of(rollout.current), name_of(rollout.update)
    ready = [pod for pod in pods if phase_of(pod) == "Running" and is_ready(pod)]
    if rollout.is_rolling and min(names.count(update), len(ready)) >= len(ordinals(owner)):
        current = update
    status = {
        **owner["status"],
        "observedGeneration": owner["metadata"]["generation"],
        "replicas": len(pods),
        "readyReplicas": len(ready),
        "availableReplicas": sum(map(rollout.is_available, ready)),
        "currentReplicas": names.count(current),
        "updatedReplicas": names.count(update),
        "currentRevision": current,
        "updateRevision": update,
        "collisionCount": owner["status"].get("collisionCount", 0),
    }
    return status_writes(owner, status)
