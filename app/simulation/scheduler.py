"""Runs every task in the caller's thread, in an order and at times that depend on a seed alone.

Time stands still while any task can run, and then leaps to the next timer. A blocking read outside
a task runs the tasks until it has its answer; inside one, it parks that task.
"""

from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from heapq import heapify, heappop, heappush
from itertools import count
from math import inf, nextafter
from random import Random

from ..pace import Pace, Wakeup
from ..runtime.effects import Call, Effect, Read, Signal, Steps, Task, Troubled, Wait

# How many steps of others a task may sit out. Were all alike, a race that needs one task to fall
# far behind would almost never come up.
_SLUGGISHNESS = (2, 2, 2, 8, 8, 64)


class _WouldBlock(BaseException):
    """Carries a wait from inside a stream, through whatever wraps it, to the task that reads."""

    def __init__(self, wait: Wait) -> None:
        self.wait = wait


class Scheduler(Pace):
    simulated = True

    def __init__(
        self, seed: str, start: float, budget: int, exhausted: Callable[[str], Exception]
    ) -> None:
        super().__init__()
        self._now = lambda: start + self._uptime
        self._take = Random(f"entropy {seed}").randbytes
        self.budget, self.steps = budget, 0
        self.components: list[Troubled] = []
        self.current: _Task | None = None
        self.exhausted = exhausted
        self.recent: deque[str] = deque(maxlen=200)  # the names of the tasks that ran last
        self._random = Random(f"order {seed}").random
        self._ready: list[tuple[float, int, _Task]] = []
        self._timers: list[tuple[float, int, _Task, Wait]] = []
        self._tidy_at = 256
        self._order = count()
        self._owed = 0
        self._bugs: list[Exception] = []

    def monotonic(self) -> float:
        return self._uptime

    uptime = monotonic

    def wakeup(self) -> Wakeup:
        return _Wakeup(self)

    def sleep(self, seconds: float) -> None:
        if self.current:  # The call that it is in cannot be suspended.
            self._uptime += seconds
        else:
            self.run(until=self._uptime + seconds)

    def crew(self) -> "_Crew":
        return _Crew(self)

    def run(
        self,
        *,
        until: float | None = None,
        done: Callable[[], bool] = lambda: False,
        settling: bool = False,
        budget: int | None = None,
    ) -> None:
        """Until `done`, or the uptime `until`, or nothing is left to do.

        While `settling`, time passes only for work that is owed, and reaching `until` is a failure.
        Otherwise the budget of steps holds for each instant.
        """
        if self.current:
            raise RuntimeError(
                "in a simulation, a controller and what it calls cannot settle, advance or wait; "
                "a reconciler returns the seconds until it wants to run again"
            )
        budget = self.budget if budget is None else budget
        last_step = self.steps + budget
        while not done():
            if self._bugs:
                raise self._bugs.pop(0)
            if self._ready:
                if self.steps >= last_step:
                    raise self.exhausted(f"after {budget:,} steps (steps= allows more)")
                self._step(heappop(self._ready)[2])
            elif settling and not self._owed:
                return
            elif self._leap(until):
                last_step = last_step if settling or until is None else self.steps + budget
            elif settling:
                raise self.exhausted("after hours of retries")
            else:
                self._uptime = max(self._uptime, until or 0)
                return

    def troubles(self) -> list[str]:
        return [each for component in self.components for each in component.troubles()]

    def hurry(self) -> None:
        for component in self.components:
            component.hurry()

    def _step(self, task: "_Task") -> None:
        self.steps += 1
        self.recent.append(task.name)
        outer, self.current = self.current, task
        try:
            task.step()
        finally:
            self.current = outer

    def _leap(self, until: float | None) -> bool:
        """To the next timer, if it is not past `until`."""
        timers = self._timers
        while timers and timers[0][2].waiting is not timers[0][3]:
            heappop(timers)
        if not timers or (until is not None and timers[0][0] > until):
            return False
        self._uptime = max(self._uptime, timers[0][0])
        while timers and timers[0][0] <= self._uptime:
            _, _, task, wait = heappop(timers)
            if task.waiting is wait:
                task.wake()
        return True

    def draw_sluggishness(self) -> int:
        return _SLUGGISHNESS[int(self._random() * len(_SLUGGISHNESS))]

    def enqueue(self, task: "_Task") -> None:
        place = self.steps + self._random() * task.sluggishness
        heappush(self._ready, (place, next(self._order), task))

    def park(self, task: "_Task", wait: Wait) -> None:
        self._owed += wait.owed
        if wait.until is not None:
            heappush(self._timers, (wait.until, next(self._order), task, wait))
            if len(self._timers) > self._tidy_at:
                self._timers = [each for each in self._timers if each[2].waiting is each[3]]
                heapify(self._timers)
                self._tidy_at = 2 * len(self._timers) + 256

    def unpark(self, wait: Wait) -> None:
        self._owed -= wait.owed

    def finish(self, tasks: list["_Task"]) -> None:
        """Run these tasks alone, for as long as they can run."""
        while mine := [each for each in self._ready if each[2] in tasks]:
            self._ready = [each for each in self._ready if each[2] not in tasks]
            heapify(self._ready)
            for _, _, task in mine:
                self._step(task)

    def report(self, error: Exception) -> None:
        self._bugs.append(error)


class _Task(Task):
    def __init__(
        self,
        scheduler: Scheduler,
        steps: Steps[object],
        name: str,
        fail: Callable[[Exception], None],
    ) -> None:
        super().__init__(steps, name, fail)
        self._scheduler, self.sluggishness = scheduler, scheduler.draw_sluggishness()
        self.effect: Effect | None = None
        self.waiting: Wait | None = None
        scheduler.enqueue(self)

    def cancel(self) -> None:
        super().cancel()
        self.wake()

    def wake(self) -> None:
        if wait := self.waiting:
            self.waiting = None
            if wait.signal:
                wait.signal.waiters.pop(self.wake, None)
            self._scheduler.unpark(wait)
            self._scheduler.enqueue(self)

    def step(self) -> None:
        effect = None if self.ended else self.effect
        if isinstance(effect, Call):
            self._perform(effect.function)
        elif isinstance(effect, Read):
            try:
                self._perform(effect.stream.read)
            except _WouldBlock as blocked:
                self._park(blocked.wait)
                return
        self.effect = self._resume()
        if isinstance(self.effect, Wait):
            self._park(self.effect)
        elif self.effect:
            self._scheduler.enqueue(self)

    def _park(self, wait: Wait) -> None:
        self.waiting = wait
        if wait.signal:
            wait.signal.waiters[self.wake] = None
        self._scheduler.park(self, wait)


class _Crew:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._tasks: list[_Task] = []

    def turn(self) -> AbstractContextManager[object]:
        return nullcontext()

    def start(self, steps: Steps[object], name: str, fail: Callable[[Exception], None]) -> Task:
        task = _Task(self._scheduler, steps, name, fail)
        self._tasks.append(task)
        return task

    def join(self) -> bool:
        self._scheduler.finish(self._tasks)
        self._tasks = [task for task in self._tasks if not task.ended]
        return not self._tasks

    def report(self, error: Exception) -> bool:
        self._scheduler.report(error)
        return True

    def work_for(self, component: Troubled) -> None:
        self._scheduler.components.append(component)


class _Wakeup(Wakeup):
    simulated = True

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler, self._signal, self._is_set = scheduler, Signal(), False

    def monotonic(self) -> float:
        return self._scheduler.uptime()

    def set(self) -> None:
        self._is_set = True
        self._signal.notify()

    def is_set(self) -> bool:
        return self._is_set

    def clear(self) -> None:
        self._is_set = False

    def wait(self, seconds: float | None) -> None:
        scheduler = self._scheduler
        # A sum can fall a hair short of the time that was meant, and then time would never pass.
        until = None if seconds is None else nextafter(scheduler.uptime() + seconds, inf)
        if scheduler.current and isinstance(scheduler.current.effect, Read):
            raise _WouldBlock(Wait(self._signal, until, owed=until is not None))
        scheduler.run(until=until, done=self.is_set)
        if until is None and not self._is_set:
            raise RuntimeError("this would wait for ever: nothing is left to run in the simulation")

    async def wait_in_loop(self, seconds: float | None) -> None:
        self.wait(seconds)
