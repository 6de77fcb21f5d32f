"""How long a Job waits after failures before it makes another pod."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from ...json_types import Object
from ..pods import phase_of
from .job_pods import finish_time, has_failed, is_tracked

_DELAYS = (10, 20, 40, 80, 160, 320, 600)


def delay_after(failures: int) -> int:
    return _DELAYS[min(failures, len(_DELAYS)) - 1]


class Streak(NamedTuple):
    """The failures since the last success. It is kept in memory, since pods may be deleted."""

    failures: tuple[tuple[str, float], ...] = ()  # UID and time, the latest last

    def seeing(self, job: Object, pods: Sequence[Object]) -> "Streak":
        tracked = list(filter(is_tracked, pods))
        successes = [finish_time(pod) for pod in tracked if phase_of(pod) == "Succeeded"]
        since = max(successes, default=-inf)
        seen = {pod["metadata"]["uid"]: finish_time(pod) for pod in tracked if has_failed(pod, job)}
        later = [(uid, time) for uid, time in (seen | dict(self.failures)).items() if time > since]
        return Streak(tuple(sorted(later, key=lambda each: each[::-1])[-len(_DELAYS) :]))

    @property
    def ends_at(self) -> float:
        return self.failures[-1][1] + delay_after(len(self.failures)) if self.failures else -inf
