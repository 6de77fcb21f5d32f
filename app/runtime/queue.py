"""Names that wait for a worker. A name waits at most once, and only one worker has it at a time."""

from collections import deque
from collections.abc import Callable, Hashable
from heapq import heappop, heappush
from itertools import count
from typing import Generic, Literal, TypeAlias, TypeVar

from ...domain.controllers.retries import Backoff, Bucket, is_passing
from ..client.errors import ApiError
from .effects import Signal, Steps, Wait

K = TypeVar("K", bound=Hashable)
_Reason: TypeAlias = Literal["again", "retry", "rest"]

_BACKOFF = Backoff(first=0.005, longest=1000)
_RETRIES = Bucket(rate=10, burst=100)
_BRIEF = 0.1


def is_owed(error: Exception, delay: float) -> bool:
    """A retry counts as work to do while it is near, or while the failure is likely to pass."""
    return delay <= _BRIEF or (isinstance(error, ApiError) and is_passing(error.code))


class WorkQueue(Generic[K]):
    def __init__(self, uptime: Callable[[], float]) -> None:
        self._uptime, self._changed = uptime, Signal()
        self._line: deque[K] = deque()
        self._wanted: set[K] = set()
        self._busy: set[K] = set()
        self._timers: dict[tuple[K, _Reason], float] = {}
        self._owed: set[tuple[K, _Reason]] = set()
        self._agenda: list[tuple[float, int, tuple[K, _Reason]]] = []
        self._order = count()
        self._retries = _RETRIES
        self.failures: dict[K, tuple[int, Exception]] = {}

    def __len__(self) -> int:
        return len(self._wanted)

    def add(self, name: K, *, after: float = 0, owed: bool = False) -> None:
        """Of two delays for one name the earlier counts."""
        if after > 0:
            self._set_timer((name, "again"), self._uptime() + after, owed)
        elif name not in self._wanted:
            self._wanted.add(name)
            if name not in self._busy:
                self._line.append(name)
                self._changed.notify()

    def take(self) -> Steps[K]:
        while True:
            due = self._fire_timers()
            if self._line:
                name = self._line.popleft()
                self._wanted.remove(name)
                self._busy.add(name)
                self._clear_timer((name, "retry"))
                return name
            yield Wait(self._changed, due, bool(self._owed))

    def done(self, name: K, error: Exception | None = None, *, rest: float = 0) -> None:
        """Give a name back. It is tried again after an error, and not taken while it rests."""
        if error is None:
            self.failures.pop(name, None)
        else:
            failures = self.failures.get(name, (0,))[0] + 1
            self.failures[name] = failures, error
            now, delay = self._uptime(), _BACKOFF.after(failures)
            self._retries, allowed = self._retries.take(now)
            self._set_timer((name, "retry"), max(now + delay, allowed), is_owed(error, delay))
        if rest:
            self._set_timer((name, "rest"), self._uptime() + rest, owed=True)
        else:
            self._release(name)

    def hurry(self) -> None:
        """Queue the names that wait for a retry. That extra try does not lengthen their backoff."""
        self._retries = _RETRIES
        for name, (failures, error) in self.failures.items():
            if (name, "retry") in self._timers:
                self._clear_timer((name, "retry"))
                self.failures[name] = failures - 1, error
                self.add(name)

    def _release(self, name: K) -> None:
        self._busy.remove(name)
        if name in self._wanted:
            self._line.append(name)
            self._changed.notify()

    def _set_timer(self, timer: tuple[K, _Reason], due: float, owed: bool) -> None:
        if due < self._timers.get(timer, float("inf")):
            self._timers[timer] = due
            heappush(self._agenda, (due, next(self._order), timer))
        if owed:
            self._owed.add(timer)
        self._changed.notify()

    def _clear_timer(self, timer: tuple[K, _Reason]) -> None:
        self._timers.pop(timer, None)
        self._owed.discard(timer)

    def _fire_timers(self) -> float | None:
        """Returns when the next one is due."""
        while self._agenda:
            due, _, timer = self._agenda[0]
            if self._timers.get(timer) == due:
                if due > self._uptime():
                    return due
                self._clear_timer(timer)
                name, reason = timer
                (self._release if reason == "rest" else self.add)(name)
            heappop(self._agenda)
        return None
