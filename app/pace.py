"""How time passes and who runs controllers: all that a live and a simulated run do not share."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from threading import TIMEOUT_MAX, Event, Lock
from typing import TYPE_CHECKING

from ..ports.clock import Clock
from ..ports.entropy import Entropy

if TYPE_CHECKING:
    from .runtime.effects import Crew

# A clock that is set by hand tells nobody, so those who wait look at it this often.
_GLANCE = 0.05


class Wakeup:
    """Tells a reader, from any thread, that polling is worth it again."""

    simulated = False

    def __init__(self) -> None:
        self._event = Event()
        self.listener: Callable[[], object] | None = None

    def monotonic(self) -> float:
        """The time by which this waits."""
        return time.monotonic()

    def set(self) -> None:
        self._event.set()
        if listener := self.listener:
            with suppress(RuntimeError):  # the reader's loop has been closed
                listener()

    def is_set(self) -> bool:
        return self._event.is_set()

    def clear(self) -> None:
        if self._event.is_set():  # which takes no lock
            self._event.clear()

    def wait(self, seconds: float | None) -> None:
        self._event.wait(seconds)

    async def wait_in_loop(self, seconds: float | None) -> None:
        import asyncio

        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        self.listener = lambda: loop.call_soon_threadsafe(woken.set)
        try:
            if not self._event.is_set():
                with suppress(TimeoutError):
                    async with asyncio.timeout(seconds):
                        await woken.wait()
        finally:
            self.listener = None


class Pace:
    """Real time and threads. A simulation has a subclass."""

    simulated = False

    def __init__(self, clock: Clock | None = None, entropy: Entropy | None = None) -> None:
        self._now = clock.now if clock else time.time
        self._take = entropy.take if entropy else os.urandom
        self.longest_wait = _GLANCE if clock else TIMEOUT_MAX
        # Each is called when a type in code comes or goes, which no watch shows.
        self.type_listeners: dict[Callable[[], object], None] = {}
        self._lock = Lock()
        self._uptime = 0.0
        self._last: tuple[float, float] | None = None

    def now(self) -> float:
        return self._now()

    def take(self, count: int) -> bytes:
        return self._take(count)

    def monotonic(self) -> float:
        """The time of clients' timeouts, which no `Clock` changes."""
        return time.monotonic()

    def uptime(self) -> float:
        """The time of timers and leases: it follows real time or the clock, whichever is faster.

        So a clock that stands still stalls no retry, and one that leaps ahead fires what is due.
        """
        shown = self.now()
        with self._lock:
            real = time.monotonic()
            last_shown, last_real = self._last or (shown, real)
            self._uptime += max(shown - last_shown, real - last_real)
            self._last = max(shown, last_shown), real
            return self._uptime

    def wakeup(self) -> Wakeup:
        return Wakeup()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def announce_types(self) -> None:
        for listener in list(self.type_listeners):
            listener()

    def crew(self) -> "Crew":
        from .runtime.live import LiveCrew

        return LiveCrew(self)


_REAL = Pace()


def pace_of(api: object) -> Pace:
    """An embedded cluster, and what wraps one, has a `pace`; any other runs in real time."""
    pace = getattr(api, "pace", None)
    return pace if isinstance(pace, Pace) else _REAL
