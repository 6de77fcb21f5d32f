"""A `Stream` over a source that is polled: threads and event loops each wait in their own way."""

from collections.abc import AsyncIterator, Callable, Iterator
from threading import TIMEOUT_MAX, Thread
from typing import TYPE_CHECKING, Protocol

from ..pace import Wakeup

if TYPE_CHECKING:
    from concurrent.futures import Future


class Source(Protocol):
    def poll(self) -> bytes | None:
        """The next chunk, `b""` at the end, or None if there is none yet."""

    def due(self) -> float | None:
        """The monotonic time at which to poll again even without a wake-up."""

    def close(self) -> None: ...


def _in_thread(poll: Callable[[], bytes | None]) -> "Future[bytes | None]":
    from concurrent.futures import Future

    outcome: Future[bytes | None] = Future()

    def run() -> None:
        try:
            outcome.set_result(poll())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, name="kubeling-poll", daemon=True).start()
    return outcome


class PolledStream:
    def __init__(self, source: Source, wakeup: Wakeup, *, may_block: bool = False) -> None:
        """If polling `may_block`, it is kept off the event loop."""
        self._source, self._wakeup, self._may_block = source, wakeup, may_block
        self._polling: Future[bytes | None] | None = None
        self._closed = False

    @property
    def is_prompt(self) -> bool:
        return not (self._may_block or self._wakeup.simulated)

    def on_wake(self, wake: Callable[[], object] | None) -> None:
        self._wakeup.listener = wake

    def due(self) -> float | None:
        return self._source.due()

    def poll(self) -> bytes | None:
        self._wakeup.clear()
        chunk = b"" if self._closed else self._source.poll()
        if chunk == b"":
            self._closed = True
            self._source.close()
        return chunk

    def _patience(self, deadline: float | None) -> float | None:
        now = self._wakeup.monotonic()
        if deadline is not None and now >= deadline:
            raise TimeoutError("nothing arrived on the stream in time")
        times = [time for time in (deadline, self._source.due()) if time is not None]
        return min(max(min(times) - now, 0), TIMEOUT_MAX) if times else None

    def read(self, timeout: float | None = None) -> bytes:
        deadline = None if timeout is None else self._wakeup.monotonic() + timeout
        while (chunk := self.poll()) is None:
            self._wakeup.wait(self._patience(deadline))
        return chunk

    async def aread(self, timeout: float | None = None) -> bytes:
        deadline = None if timeout is None else self._wakeup.monotonic() + timeout
        while (
            chunk := await self._poll_aside(deadline) if self._may_block else self.poll()
        ) is None:
            await self._wakeup.wait_in_loop(self._patience(deadline))
        return chunk

    async def _poll_aside(self, deadline: float | None) -> bytes | None:
        """A poll that outlasts its reader's patience is left for the next read to take up."""
        import asyncio

        polling = self._polling = self._polling or _in_thread(self.poll)
        async with asyncio.timeout(
            None if deadline is None else deadline - self._wakeup.monotonic()
        ):
            await asyncio.wait([asyncio.wrap_future(polling)])
        self._polling = None
        return polling.result()

    def close(self) -> None:
        self._closed = True
        self._source.close()
        self._wakeup.set()

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.read, b"")

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while chunk := await self.aread():
            yield chunk
