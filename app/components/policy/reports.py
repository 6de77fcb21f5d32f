"""What a `Reviewer` tells of each review, for metrics and logs."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ....domain.json_types import Object
from ....domain.policy.outcomes import Outcome

_LOG_KEYS = {
    "ClusterOverridePolicy": "policy.kcloudlabs.io/applied-cluster-overrides",
    "OverridePolicy": "policy.kcloudlabs.io/applied-overrides",
}


class Step(NamedTuple):
    what: str  # holds no credential
    seconds: float


class Report(NamedTuple):
    phase: Literal["mutate", "validate"]
    operation: str
    resource_type: str  # such as `/v1/Pod` or `apps/v1/Deployment`
    namespace: str
    name: str
    allowed: bool
    outcomes: Sequence[Outcome]
    steps: Sequence[Step]  # each read, call and CUE evaluation, in order
    seconds: float

    def applied(self) -> dict[str, list[Object]]:
        """The rules that changed the object, under their log keys, with credentials masked."""
        applied: dict[str, list[Object]] = {}
        for outcome in self.outcomes if self.allowed else ():
            if outcome.change:
                name = outcome.policy.rpartition("/")[2]
                entry = {"policyName": name, "overriders": outcome.overriders}
                applied.setdefault(_LOG_KEYS[outcome.kind], []).append(entry)
        return applied
