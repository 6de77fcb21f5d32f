"""A `Stream` over a source that is polled: threads and event loops each wait in their own way."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from threading import TIMEOUT_MAX, Event
from time import monotonic
from typing import Protocol


class Source(Protocol):
    def poll(self) -> bytes | None:
        """The next chunk, `b""` at the end, or None if there is none yet."""

    def due(self) -> float | None:
        """The monotonic time at which to poll again even without a wake-up."""

    def close(self) -> None: ...


class Wakeup:
    """Tells the reader, from any thread, that polling is worth it again."""

    def __init__(self) -> None:
        self._event = Event()
        self._wake_loop: Callable[[], object] | None = None

    def set(self) -> None:
        self._event.set()
        if wake_loop := self._wake_loop:
            with suppress(RuntimeError):  # the reader's loop has been closed
                wake_loop()

    def clear(self) -> None:
        self._event.clear()

    def wait(self, seconds: float | None) -> None:
        self._event.wait(seconds)

    async def wait_in_loop(self, seconds: float | None) -> None:
        import asyncio

        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        self._wake_loop = lambda: loop.call_soon_threadsafe(woken.set)
        try:
            if not self._event.is_set():
                with suppress(TimeoutError):
                    async with asyncio.timeout(seconds):
                        await woken.wait()
        finally:
            self._wake_loop = None


class PolledStream:
    def __init__(self, source: Source, wakeup: Wakeup) -> None:
        self._source, self._wakeup = source, wakeup
        self._closed = False

    def _poll(self) -> bytes | None:
        self._wakeup.clear()
        chunk = b"" if self._closed else self._source.poll()
        if chunk == b"":
            self._closed = True
            self._source.close()
        return chunk

    def _patience(self, deadline: float | None) -> float | None:
        now = monotonic()
        if deadline is not None and now >= deadline:
            raise TimeoutError("nothing arrived on the stream in time")
        times = [time for time in (deadline, self._source.due()) if time is not None]
        return min(max(min(times) - now, 0), TIMEOUT_MAX) if times else None

    def read(self, timeout: float | None = None) -> bytes:
        deadline = None if timeout is None else monotonic() + timeout
        while (chunk := self._poll()) is None:
            self._wakeup.wait(self._patience(deadline))
        return chunk

    async def aread(self, timeout: float | None = None) -> bytes:
        deadline = None if timeout is None else monotonic() + timeout
        while (chunk := self._poll()) is None:
            await self._wakeup.wait_in_loop(self._patience(deadline))
        return chunk

    def close(self) -> None:
        self._closed = True
        self._source.close()
        self._wakeup.set()

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.read, b"")

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while chunk := await self.aread():
            yield chunk
