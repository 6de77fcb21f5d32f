"""What a task may ask for by yielding, and the crew that does it."""

from collections.abc import Callable, Generator
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

from ...ports.kube_api import Response, Stream

T = TypeVar("T")


class Signal:
    """Wakes the tasks that are waiting on it now. Each checks again what it was waiting for."""

    def __init__(self) -> None:
        self.waiters: dict[Callable[[], object], None] = {}

    def notify(self) -> None:
        if self.waiters:
            waiters, self.waiters = self.waiters, {}
            for wake in waiters:
                wake()


class Call(NamedTuple):
    """Run a function while other tasks go on. The yield gives its result, or raises its error."""

    function: Callable[[], Any]


class Read(NamedTuple):
    """The yield gives the next chunk, or `b""` at the end."""

    stream: Stream


class Wait(NamedTuple):
    """Pause until the signal comes or the uptime is `until`."""

    signal: Signal | None = None
    until: float | None = None
    # Whether work is left undone meanwhile, as before a retry. A simulation that is settling lets
    # such time pass, and no other.
    owed: bool = False


Effect: TypeAlias = Call | Read | Wait
Steps: TypeAlias = Generator[Effect, Any, T]


class Task:
    """A generator, as far as it has come."""

    def __init__(self, steps: Steps[object], name: str, fail: Callable[[Exception], None]) -> None:
        self._steps, self.name, self._fail = steps, name, fail
        self.ended = False
        self._answer: object = None
        self._error: Exception | None = None

    def cancel(self) -> None:
        """It is not resumed again. A call that is under way may still take effect."""
        self.ended = True

    def _perform(self, function: Callable[[], object]) -> None:
        try:
            self._answer = function()
        except Exception as error:
            self._error = error

    def _resume(self) -> Effect | None:
        """What it asks for next, or None at its end."""
        answer, error = self._answer, self._error
        self._answer = self._error = None
        if self.ended:
            if isinstance(answer, Response) and answer.stream:
                answer.stream.close()
        else:
            try:
                effect = self._steps.throw(error) if error else self._steps.send(answer)
            except StopIteration:
                pass
            except Exception as failure:
                self._fail(failure)
            else:
                if not self.ended:
                    return effect
        self.ended = True
        self._steps.close()
        return None


class Troubled(Protocol):
    def troubles(self) -> list[str]:
        """What failed when it was last tried, and why."""

    def hurry(self) -> None:
        """Try those things again now, whatever their backoff."""


class Crew(Protocol):
    """Tasks that take turns: between two yields of one, no other runs."""

    def turn(self) -> AbstractContextManager[object]:
        """Held by whoever touches the tasks' state from outside, or from within a `Call`."""

    def start(self, steps: Steps[object], name: str, fail: Callable[[Exception], None]) -> Task:
        """Needs the turn. `fail` is told of an exception that ends the task."""

    def join(self) -> bool:
        """Wait briefly, without the turn, for the tasks to end. Says whether they have."""

    def report(self, error: Exception) -> bool:
        """A bug that the tasks outlive. Says whether it will be raised to the program."""

    def work_for(self, component: Troubled) -> None:
        """Whom to ask about what these tasks keep failing at."""
