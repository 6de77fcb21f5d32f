"""The webhook's metrics, under the names that Kinitiras gives them."""

from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress

from ....domain.policy.kinds import KINDS, VALIDATE
from ....domain.policy.outcomes import Outcome
from ....domain.policy.policy_set import PolicySet
from ..metrics import Metrics, Series
from ..policy.logs import log_report
from ..policy.reports import Report

_BY_POLICY = ("name", "resource_type")


class Telemetry:
    def __init__(self, policies: Callable[[], PolicySet]) -> None:
        self._policies = policies
        self._unlogged: deque[Report] = deque()
        self.metrics = metrics = Metrics("kcloudlabs_")
        metrics.gauge("policy_total_number", "Stored policies.", self._totals, ["policy_type"])
        metrics.gauge(
            "policy_enable", "1 for each stored policy.", self._enabled, ["policy_type", "name"]
        )
        self._rules_matched = metrics.counter(
            "override_policy_matched_count", "Override rules that matched.", _BY_POLICY
        )
        self._changes = metrics.counter(
            "override_policy_override_count", "Override rules that changed something.", _BY_POLICY
        )
        self._policies_matched = metrics.counter(
            "validate_policy_matched_count", "Validate policies that matched.", _BY_POLICY
        )
        self._refusals = metrics.counter("validate_policy_reject_count", "Refusals.", _BY_POLICY)
        self._successes = metrics.counter(
            "policy_success_count", "Matches that ran without an error.", _BY_POLICY
        )
        self._errors = metrics.counter(
            "policy_error_count", "Matches that ended in an error.", [*_BY_POLICY, "error_type"]
        )
        self.sync_errors = metrics.counter(
            "resource_sync_error_count",
            "Failures to start the cache of a referenced kind.",
            ["resource_type"],
        )

    def observe(self, report: Report) -> None:
        for outcome in report.outcomes:
            self._count(outcome, report.resource_type)
        self._unlogged.append(report)

    def write_log(self) -> None:
        """Apart from `observe`, since a line takes as long as a review. Safe from any thread."""
        while self._unlogged:
            with suppress(IndexError):  # Another thread took the last.
                log_report(self._unlogged.popleft())

    def _count(self, outcome: Outcome, resource_type: str) -> None:
        labels = outcome.policy, resource_type
        (self._policies_matched if outcome.kind == VALIDATE.name else self._rules_matched).inc(
            *labels
        )
        if outcome.error_type:
            self._errors.inc(*labels, outcome.error_type)
            return
        self._successes.inc(*labels)
        if outcome.refused:
            self._refusals.inc(*labels)
        if outcome.change:
            self._changes.inc(*labels)

    def _totals(self) -> Series:
        counts = Counter(policy.kind for policy in self._policies().policies)
        return {(kind,): counts[kind] for kind in KINDS}

    def _enabled(self) -> Series:
        return {(policy.kind, policy.name): 1 for policy in self._policies().policies}
