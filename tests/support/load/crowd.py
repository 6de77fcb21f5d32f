"""Writers, watchers and nuisances, all at once against one cluster."""

import asyncio
import ssl
import time
from contextlib import AsyncExitStack, asynccontextmanager

from . import nuisances
from .ledger import Ledger, State
from .watchers import Watcher, scopes
from .ways import Loopback
from .writers import Writers, ask, path

PATIENCE = 120  # Seconds after which a crowd that waits for something is called hung.
_LEAST_STEPS = 5
_TIMEOUTS = (None, 1, None, 30, None, 3, None)


async def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain until {what}"
        await asyncio.sleep(0.02)


class Crowd:
    """Half of the writers have an object each, a quarter count, and a quarter patch one object."""

    def __init__(self, way, writers, watchers):
        self._way, self._size = way, writers
        self.writers = Writers()
        self.watchers = [
            Watcher(scope, _TIMEOUTS[number % len(_TIMEOUTS)])
            for number, scope in enumerate(scopes(watchers, writers // 2))
        ]
        # These list before the history turns over, and watch after it.
        self._late = self.watchers[::11]
        self.stored = []
        self._steps = {}
        self._busy = 0
        self._go = asyncio.Event()
        self._ending = False
        self._tasks = []

    @asynccontextmanager
    async def gathered(self, *chores):
        """All are connected, and the writers are ready. `chores` name more jobs for them."""
        writers, quarter = self.writers, self._size // 4
        jobs = [(writers.own, number) for number in range(2 * quarter)]
        jobs += [(job, n) for job in (writers.increment, writers.patch) for n in range(quarter)]
        jobs += [(getattr(writers, chore), number) for number, chore in enumerate(chores)]
        async with asyncio.TaskGroup() as self._group, AsyncExitStack() as lines:
            self._line = await lines.enter_async_context(self._way.connect())
            await writers.prepare(self._line)
            if isinstance(self._way, Loopback):
                await nuisances.stall(self._way, lines)
                self._start(self._work(nuisances.vanish(self._way)))
            for watcher in self._late:
                await watcher.list(self._line)
            await writers.flood(self._line)
            for watcher in self.watchers:
                self._start(self._watch(watcher))
            for job in jobs:
                self._start(self._write(*job))
            await until(lambda: all(each.sightings for each in self.watchers), "all have listed")
            await until(lambda: len(self._steps) >= len(jobs), "all writers have connected")
            yield self
            for task in self._tasks:
                task.cancel()

    def _start(self, client):
        async def until_the_end():
            try:
                await client
            except (ConnectionError, EOFError, ssl.SSLError):
                if not self._ending:
                    raise

        self._tasks.append(self._group.create_task(until_the_end()))

    async def _watch(self, watcher):
        async with self._way.connect() as line:
            if not watcher.sightings:
                await watcher.list(line)
            await watcher.follow(line)

    async def _write(self, job, number):
        async with self._way.connect() as line:
            await self._work(job(line, number))

    async def _work(self, steps):
        self._steps[steps] = 0
        while True:
            while not self._go.is_set():
                await self._go.wait()
            self._busy += 1
            await anext(steps)
            self._busy -= 1
            self._steps[steps] += 1

    async def _let_all_step(self, count):
        goals = {job: steps + count for job, steps in self._steps.items()}
        self._go.set()
        await until(
            lambda: all(self._steps[job] >= goals[job] for job in goals), "all have written"
        )

    async def work(self, seconds):
        """Write for `seconds`, and at least until each has had some turns. Then check it all."""
        await asyncio.gather(self._let_all_step(_LEAST_STEPS), asyncio.sleep(seconds))
        await until(lambda: any(each.resumptions for each in self.watchers), "a watch has ended")
        self._go.clear()
        await until(lambda: not self._busy, "all writes are answered")
        ledger = Ledger(self.writers.acknowledged)
        ledger.check_writes()
        self.stored = [*map(State.of, (await ask(self._line, "GET", path()))["items"])]
        ledger.check_store(self.stored, self.writers.unanswered)
        await until(lambda: all(w.has_caught_up(ledger) for w in self.watchers), "all is seen")
        for watcher in self.watchers:
            ledger.check_watcher(watcher.scope, watcher.sightings)
        await until(lambda: all(len(w.sightings) > 1 for w in self._late), "the late have relisted")
        for watcher in self.watchers:
            # One that resumes may have seen nothing for so long that its revision has expired.
            if watcher.timeout is None:
                lists = 1 + (watcher in self._late)
                assert len(watcher.sightings) == lists, f"{watcher.scope} was left behind"

    async def interrupt(self, stop):
        """Call `stop` amid the writing, and see every client let go. Returns its seconds."""
        await self._let_all_step(1)
        self._ending = True
        started = time.monotonic()
        await asyncio.wait_for(asyncio.to_thread(stop), PATIENCE)
        seconds = time.monotonic() - started
        await until(lambda: all(task.done() for task in self._tasks), "all clients are let go")
        return seconds

    def totals(self):
        sightings = [sighting for each in self.watchers for sighting in each.sightings]
        return {
            "writes": len(self.writers.acknowledged),
            "conflicts": self.writers.conflicts,
            "events": sum(len(each.events) for each in sightings),
            "resumptions": sum(each.resumptions for each in self.watchers),
            "relists": len(sightings) - len(self.watchers),
        }
