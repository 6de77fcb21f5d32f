"""`Simulation` and `explore`: a cluster wired to a seeded scheduler."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from math import inf
from typing import Any, NoReturn

from ...domain.objects import paths
from ...ports.clock import Clock
from ...ports.entropy import Entropy
from ...ports.fetcher import Fetch, Fetcher
from ..cluster import NODES, Cluster
from ..pace import Pace
from ..simulation.scheduler import Scheduler
from ..simulation.trace import Trace
from ..simulation.unsettled import Unsettled, unsettled

START = 1_767_225_600  # 2026-01-01T00:00:00Z
STEPS = 200_000
LAST_CALLS = 30
_LAST_START = 253_402_300_800  # the year 10000, which no timestamp can hold
# By then whatever keeps failing has been tried some forty times.
_LONGEST_SETTLING = 6 * 3600


class _NoNetwork:
    def fetch(self, request: Fetch, /) -> NoReturn:
        raise OSError("a simulation has no network; give it a fetcher that answers instead")


class Simulation(Cluster):
    """A cluster whose controllers run only inside `settle`, `advance`, `wait` and `watch`, in an
    order that the seed decides. It is for one thread."""

    def __init__(
        self,
        seed: int = 0,
        *,
        controllers: bool = True,
        nodes: int = NODES,
        base: Cluster | None = None,
        start: float | None = None,
        steps: int = STEPS,
        fetcher: Fetcher | None = None,
        services: Mapping[str, str] | None = None,
        reported_version: str | None = None,
        without: Iterable[str] = (),
    ) -> None:
        if not isinstance(seed, int):
            raise TypeError(f"a seed is an integer, not {seed!r}")
        self.seed = seed
        inherited = base._server.plane if isinstance(base, Cluster) else None
        if start is None:
            start = inherited.clock.now() if inherited else START
        elif not isinstance(start, int | float) or not 0 <= start < _LAST_START:
            raise ValueError(f"start is a time in seconds since the Unix epoch, not {start!r}")
        # With the same bytes as its base, it would give out UIDs that are in use.
        salted = f"{seed} {inherited.store.revision if inherited else 0}"
        self._scheduler = Scheduler(salted, start, _budget(steps), self._unsettled)
        super().__init__(
            clock=self._scheduler,
            entropy=self._scheduler,
            fetcher=fetcher or _NoNetwork(),
            services=services,
            controllers=controllers,
            nodes=nodes,
            base=base,
            reported_version=reported_version,
            without=without,
        )
        self._may_block = lambda _: False
        self._settled_state: object = None
        self._trace = self._server.plane.trace = Trace(self._server.plane)

    def _new_pace(self, clock: Clock | None, entropy: Entropy | None) -> Pace:
        return self._scheduler

    def _unsettled(self, when: str) -> Unsettled:
        return unsettled(when, self._trace, self._scheduler.troubles(), self._scheduler.recent)

    def _state(self) -> object:
        return self._server.plane.store.revision, list(self._installed)

    def fork(self, seed: int | None = None) -> "Simulation":
        """An independent simulation that goes on from here, with nothing installed."""
        kept = paths.without(self._settings, "clock", "entropy", "max_body")
        seed = self.seed if seed is None else seed
        return Simulation(seed, base=self, steps=self._scheduler.budget, **kept)

    def now(self) -> float:
        """The simulated time, in seconds since the Unix epoch."""
        return self._scheduler.now()

    def settle(self, steps: int | None = None) -> None:
        """Run until nothing is left to do, or raise `Unsettled`. Time passes only for retries."""
        self._require_open()
        scheduler = self._scheduler
        until = scheduler.uptime() + _LONGEST_SETTLING
        budget = None if steps is None else _budget(steps)
        scheduler.run(until=until, settling=True, budget=budget)
        # A change may have removed the cause of a refusal, and so may each retry that succeeds.
        before = 0 if self._state() == self._settled_state else inf
        while 0 < (failing := len(scheduler.troubles())) < before:
            before = failing
            scheduler.hurry()
            scheduler.run(until=until, settling=True, budget=budget)
        self._settled_state = self._state()

    def advance(self, seconds: float) -> None:
        """Let exactly so much time pass, and run all that falls due in it."""
        self._require_open()
        if not isinstance(seconds, int | float) or not 0 <= seconds < inf:
            raise ValueError(f"advance takes a number of seconds from 0, not {seconds!r}")
        self._scheduler.run(until=self._scheduler.uptime() + seconds)

    def trace(self, last: int | None = None, *, about: str = "") -> str:
        """The `last` calls and what they changed, as far as their text holds `about`."""
        if not isinstance(last, int | None):
            raise TypeError(f"last is a number of calls, not {last!r}; search with about=")
        return self._trace.text(last, about)

    def serve(self, **options: object) -> NoReturn:
        """Raises, since outside clients would not keep to the seed."""
        raise RuntimeError(
            "a simulation has no socket; for outside clients use Cluster(controllers=True)"
        )


def _budget(steps: int) -> int:
    if not isinstance(steps, int) or steps < 1:
        raise ValueError(f"steps is a number from 1, not {steps!r}")
    return steps


class SeedFailed(AssertionError):
    """A scenario failed, and fails again on a `Simulation` with this `seed`."""

    def __init__(self, message: str, seed: int) -> None:
        super().__init__(message, seed)
        self.seed = seed

    def __str__(self) -> str:
        return self.args[0]


def _failures() -> tuple[type[BaseException], ...]:
    """What `pytest.fail` and `pytest.raises` raise is no `Exception`."""
    pytest = sys.modules.get("pytest")
    return (Exception, pytest.fail.Exception) if pytest else (Exception,)


def explore(
    scenario: Callable[[Simulation], object], seeds: int | Iterable[int] = 100, **options: Any
) -> None:
    """Call `scenario` on a new `Simulation(seed, **options)` for each seed; a number counts from 0.

    Raises `SeedFailed` for the first on which it raises.
    """
    if inspect.iscoroutinefunction(scenario) or inspect.isgeneratorfunction(scenario):
        raise TypeError("a scenario is a plain function: this one would never run")
    seed = None
    for seed in range(seeds) if isinstance(seeds, int) else seeds:
        with Simulation(seed, **options) as simulation:
            try:
                scenario(simulation)
            except _failures() as error:
                message = (
                    f"seed {seed} failed: {type(error).__name__}: {error}\n"
                    f"Replay it with seeds=[{seed}]. The last calls:\n"
                    f"{simulation.trace(last=LAST_CALLS)}"
                )
                raise SeedFailed(message, seed) from error
    if seed is None:
        raise ValueError(f"there is no seed to try in {seeds!r}")


def reproducible_cluster() -> Cluster:
    """A live cluster whose UIDs and times are the same in every run, as a simulation's base."""
    sources = Scheduler("base", START, STEPS, Unsettled)
    return Cluster(clock=sources, entropy=sources)
