"""A component that has been started: its election, its restarts and its stop."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import orjson

from ...domain.objects.status import CLOSED, Status
from ...ports.kube_api import KubeApi, Request, Response
from ..client.errors import ApiError
from ..client.verbs import Verbs
from ..log import logger
from ..pace import pace_of
from .effects import Signal, Steps, Task, Wait
from .election import Candidate, Election
from .loop import GaveUp, Retry
from .runtime import Runtime
from .wire import AGENT_MARK, RESTART

_STOPPED = Response(503, body=orjson.dumps(Status(503, "", "the controller stopped").as_object()))
_CLOSED = CLOSED.message.encode()


class Running:
    def __init__(
        self,
        api: KubeApi,
        name: str,
        set_up: Callable[[Runtime], object],
        election: Election | None,
        at_end: Callable[[], object],
    ) -> None:
        self.api, self.name, self._set_up, self._at_end = api, name, set_up, at_end
        self.pace = pace_of(api)
        self._crew = self.pace.crew()
        self._crew.work_for(self)
        self.runtime: Runtime | None = None  # None while it does not lead, and after its end
        self.error: Exception | None = None  # what it died of
        self.ended = False
        self._unreported: Exception | None = None
        self._leads_until = float("-inf" if election else "inf")
        self._renewed = Signal()
        self._tasks: list[Task] = []
        self._candidate = election and Candidate(
            election, Verbs(self.api_for("election", None)), self.pace
        )

    def turn(self) -> AbstractContextManager[object]:
        """Held by another thread while it touches the state of the component's tasks."""
        return self._crew.turn()

    def begin(self) -> None:
        with self.turn():
            if self._candidate:
                campaign = self._candidate.campaign(self._lead_until)
                self._tasks = [self.spawn("election", campaign), self.spawn("lease", self._guard())]
            else:
                self._begin_term()
            if not self.ended:
                self.pace.type_listeners[self._announce_types] = None

    def stop(self) -> None:
        """End all tasks, and raise what it died of, or a bug that it is still retrying."""
        with self.turn():
            candidate, self._candidate = self._candidate, None
            error, self._unreported = self._unreported or self._bug(), None
            self._end()
        # While a write may still be under way, the lease must run its course.
        if self._crew.join() and candidate:
            with self.turn():
                self.spawn("resignation", candidate.resign())
            self._crew.join()
        if error:
            raise error

    def _announce_types(self) -> None:
        with self.turn():
            if self.runtime:
                self.runtime.types_changed.notify()

    def spawn(self, name: str, steps: Steps[object]) -> Task:
        return self._crew.start(steps, name, self._die)

    def blame(self, error: Exception) -> bool:
        bug = None if isinstance(error, GaveUp) else error
        logger().error("%s: %s", self.name, error, exc_info=bug)
        return self._crew.report(error)

    def api_for(self, sender: str, runtime: Runtime | None) -> KubeApi:
        return _Guarded(self, runtime, f"{self.name}/{sender} {AGENT_MARK}")

    def _die(self, error: Exception) -> None:
        self.error = self.error or error
        if not self.blame(error):
            self._unreported = self.error
        self._end()

    def _end(self) -> None:
        was_over, self.ended = self.ended, True
        self.pace.type_listeners.pop(self._announce_types, None)
        self._end_term()
        for task in self._tasks:
            task.cancel()
        if not was_over:
            self._at_end()

    def _begin_term(self) -> None:
        if not self.ended:
            self.runtime = Runtime(self)
            try:
                self.runtime.set_up(self._set_up)
            except BaseException:
                self._end_term()
                raise

    def _end_term(self) -> None:
        if self.runtime:
            self.runtime.end()
            self.runtime = None

    def _lead_until(self, uptime: float) -> None:
        if self.runtime and min(uptime, self._leads_until) <= self.pace.uptime():
            logger().warning("%s no longer leads", self.name)
            self._end_term()
        self._leads_until = uptime
        if not self.runtime and uptime > self.pace.uptime():
            logger().info("%s leads", self.name)
            self._begin_term()
        self._renewed.notify()

    def _guard(self) -> Steps[None]:
        """The campaign may be stuck in a call when its time is up."""
        while True:
            yield Wait(self._renewed, self._leads_until if self.runtime else None)
            if self._leads_until <= self.pace.uptime():
                self._lead_until(self._leads_until)

    def may_send(self, runtime: Runtime) -> bool:
        leads = self._leads_until == float("inf") or self.pace.uptime() < self._leads_until
        return leads and not runtime.ended

    def heed(self, response: Response, runtime: Runtime | None) -> None:
        with self.turn():
            if _CLOSED in response.body:
                self._end()
            elif RESTART in response.headers and runtime and runtime is self.runtime:
                self._end_term()
                self._begin_term()

    def _bug(self) -> Exception | None:
        failures = self.runtime.failures() if self.runtime and not self.pace.simulated else ()
        return next((e for _, e in failures if not isinstance(e, ApiError | Retry)), None)

    def hurry(self) -> None:
        if self.runtime:
            self.runtime.hurry()

    def troubles(self) -> list[str]:
        failures = self.runtime.failures() if self.runtime else ()
        return [f"{what}: {error}" for what, error in failures]


class _Guarded:
    def __init__(self, running: Running, runtime: Runtime | None, agent: str) -> None:
        self._running, self._runtime, self._agent = running, runtime, ("User-Agent", agent)

    def send(self, request: Request) -> Response:
        running = self._running
        if self._runtime and not running.may_send(self._runtime):
            return _STOPPED
        others = (pair for pair in request.headers.pairs if pair[0].lower() != "user-agent")
        named = Request(request.method, request.target, request.body, (*others, self._agent))
        response = running.api.send(named)
        if "Warning" in response.headers:  # such as of a deprecation, which each write would repeat
            logger().debug("%s: %s", self._agent[1], response.headers["Warning"])
            kept = [pair for pair in response.headers.pairs if pair[0].lower() != "warning"]
            response = Response(response.status, kept, response.body, response.stream)
        if response.status == 503:
            running.heed(response, self._runtime)
        return response


def start(
    api: KubeApi,
    name: str,
    set_up: Callable[[Runtime], object],
    *,
    election: Election | None = None,
    at_end: Callable[[], object] = lambda: None,
) -> Running:
    """Run a component until it is stopped, dies or finds its cluster closed; then `at_end` is
    called. `name` manages the fields that it writes."""
    running = Running(api, name, set_up, election, at_end)
    running.begin()
    return running
