"""A thread for each task. Only the one that holds the turn is inside its generator."""

from collections.abc import Callable
from functools import partial
from threading import Event, RLock, Thread, current_thread
from time import monotonic

from ...ports.kube_api import Stream
from ..pace import Pace
from .effects import Call, Effect, Read, Steps, Task, Troubled, Wait

# A call that hangs must not hold up a stop. Its thread ends when the call does.
_PATIENCE = 2.0


class LiveCrew:
    def __init__(self, pace: Pace) -> None:
        self.pace, self.lock = pace, RLock()
        self._threads: list[Thread] = []

    def turn(self) -> RLock:
        return self.lock

    def start(self, steps: Steps[object], name: str, fail: Callable[[Exception], None]) -> Task:
        task = _LiveTask(self, steps, name, fail)
        thread = Thread(target=task.run, name=f"kubeling-{name}", daemon=True)
        thread.start()
        self._threads = [*filter(Thread.is_alive, self._threads), thread]
        return task

    def join(self) -> bool:
        deadline = monotonic() + _PATIENCE
        others = [thread for thread in self._threads if thread is not current_thread()]
        for thread in others:
            thread.join(max(deadline - monotonic(), 0))
        return not any(thread.is_alive() for thread in others)

    def report(self, error: Exception) -> bool:
        return False

    def work_for(self, component: Troubled) -> None:
        """Nobody asks: a live run logs each failure as it happens."""


class _LiveTask(Task):
    def __init__(
        self, crew: LiveCrew, steps: Steps[object], name: str, fail: Callable[[Exception], None]
    ) -> None:
        super().__init__(steps, name, fail)
        self._turn, self._pace = crew.lock, crew.pace
        self._woken = Event()
        self._reading: Stream | None = None

    def cancel(self) -> None:
        super().cancel()
        self._woken.set()
        if self._reading:
            self._reading.close()

    def run(self) -> None:
        with self._turn:
            while effect := self._resume():
                self._carry_out(effect)

    def _carry_out(self, effect: Effect) -> None:
        if isinstance(effect, Call):
            self._without_turn(effect.function)
        elif isinstance(effect, Read):
            self._reading = effect.stream
            self._without_turn(effect.stream.read)
            self._reading = None
        else:
            waiters = effect.signal.waiters if effect.signal else {}
            self._woken.clear()
            waiters[self._woken.set] = None
            self._without_turn(partial(self._pause, effect))
            waiters.pop(self._woken.set, None)

    def _without_turn(self, function: Callable[[], object]) -> None:
        self._turn.release()
        try:
            self._perform(function)
        finally:
            self._turn.acquire()

    def _pause(self, wait: Wait) -> None:
        if wait.until is None:
            self._woken.wait()
            return
        while (left := wait.until - self._pace.uptime()) > 0:
            if self._woken.wait(min(left, self._pace.longest_wait)):
                return
