"""A Deployment with its ReplicaSets, and the limits that its strategy sets."""

from collections.abc import Iterable
from typing import NamedTuple

from ...json_types import Object
from ...objects.paths import dig, put, without
from ..amounts import scaled
from ..owners import annotations_of, by_age, labels_of

HASH_LABEL = "pod-template-hash"
REVISION = "deployment.kubernetes.io/revision"
EARLIER_REVISIONS = "deployment.kubernetes.io/revision-history"
DESIRED_REPLICAS = "deployment.kubernetes.io/desired-replicas"
MAX_REPLICAS = "deployment.kubernetes.io/max-replicas"
ROLLBACK_TO = "deprecated.deployment.rollback.to"


class Family(NamedTuple):
    deployment: Object
    new: Object | None  # the set that has the Deployment's template
    old: list[Object]  # oldest first

    @property
    def sets(self) -> list[Object]:
        return [*self.old, self.new] if self.new else self.old

    @property
    def active(self) -> list[Object]:
        return [each for each in self.sets if size(each)]

    @property
    def wanted(self) -> int:
        return size(self.deployment)

    @property
    def is_rolling(self) -> bool:
        return bool(self.deployment["spec"]["strategy"]["type"] == "RollingUpdate")

    @property
    def max_pods(self) -> int:
        return self.wanted + self._limit("maxSurge", round_up=True)

    @property
    def min_available(self) -> int:
        if not self.is_rolling:
            return self.wanted
        unavailable = self._limit("maxUnavailable", round_up=False)
        if not unavailable and self.max_pods == self.wanted:
            unavailable = 1  # Rounding must not leave a rollout without room to move.
        return max(self.wanted - unavailable, 0)

    def _limit(self, name: str, *, round_up: bool) -> int:
        amount = dig(self.deployment, "spec", "strategy", "rollingUpdate", name)
        return scaled(amount, self.wanted, round_up=round_up)


def family_of(deployment: Object, replica_sets: Iterable[Object]) -> Family:
    sets, template = sorted(replica_sets, key=by_age), unhashed_template(deployment)
    new = next((each for each in sets if unhashed_template(each) == template), None)
    return Family(deployment, new, [each for each in sets if each is not new])


def unhashed_template(workload: Object) -> Object:
    template = workload["spec"]["template"]
    return put(template, ("metadata", "labels"), without(labels_of(template), HASH_LABEL) or None)


def size(workload: Object) -> int:
    replicas: int = workload["spec"]["replicas"]
    return replicas


def counted(workload: Object, field: str) -> int:
    count: int = workload.get("status", {}).get(field, 0)
    return count


def noted_number(obj: Object, annotation: str) -> int | None:
    text = annotations_of(obj).get(annotation, "")
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None


def revision_of(obj: Object) -> int:
    return noted_number(obj, REVISION) or 0
