"""A program's iterator as a `Stream`.

It runs on a thread of its own, so a reader can time out, await it or close it while it blocks. It
is asked for a chunk only when the reader wants one, and is closed on that same thread. In a
simulation, which has no threads, the reader runs it.
"""

import contextvars
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from ....domain.objects import status
from ....ports.kube_api import Stream
from ...pace import Pace, Wakeup
from ..refusal import Refused
from ..streams import PolledStream

Blame = Callable[[BaseException], Refused]
_IDLE_SECONDS = 0.1


class _Closable(Protocol):
    def close(self) -> None: ...


class OpenStreams:
    """The replies that are under way, which end when their resource is stopped."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: weakref.WeakValueDictionary[int, _Closable] = weakref.WeakValueDictionary()
        self.closed = False

    def add(self, stream: _Closable) -> None:
        with self._lock:
            self._open[id(stream)] = stream
        if self.closed:
            stream.close()

    def close(self) -> None:
        with self._lock:
            self.closed = True
            streams = list(self._open.values())
        for stream in streams:
            stream.close()


def _as_bytes(chunk: object) -> bytes:
    if isinstance(chunk, bytes | bytearray | memoryview):
        return bytes(chunk)
    if not isinstance(chunk, str):
        raise TypeError(f"a chunk is bytes or text, not {type(chunk).__name__}")
    return chunk.encode()


class _Pump:
    def __init__(self, chunks: Iterable[object], blame: Blame, wakeup: Wakeup) -> None:
        self._chunks, self._blame, self._wakeup = chunks, blame, wakeup
        self._turn = threading.Condition()
        self._chunk = b""
        self._wanted = True
        self._begun = self._ended = self._closed = False
        self._failure: Refused | None = None

    def begin(self) -> None:
        """Wait for the first item. Until then a failure can still be the answer."""
        run = contextvars.copy_context().run
        threading.Thread(target=run, args=(self._run,), name="kubeling-reply", daemon=True).start()
        with self._turn:
            self._turn.wait_for(lambda: self._begun or self._ended or self._closed)
            if not self._begun and self._failure:
                raise self._failure
            if not self._begun and self._closed:
                raise Refused(status.unavailable("the resource has been stopped"))

    def _run(self) -> None:
        failure = None
        try:
            try:
                for chunk in self._chunks:
                    if not self._hand_over(_as_bytes(chunk)):
                        break
            finally:
                getattr(self._chunks, "close", lambda: None)()
        except BaseException as error:
            failure = self._blame(error)
        with self._turn:
            self._ended, self._failure = True, failure
            self._turn.notify_all()
        self._wakeup.set()

    def _hand_over(self, chunk: bytes) -> bool:
        """Returns when another chunk is wanted, or False when none ever will be."""
        with self._turn:
            self._begun, self._chunk, self._wanted = True, chunk, False
            self._turn.notify_all()
            self._wakeup.set()
            self._turn.wait_for(lambda: self._wanted or self._closed)
            return not self._closed

    def poll(self) -> bytes | None:
        with self._turn:
            if self._closed:
                return b""
            if self._chunk:
                chunk, self._chunk = self._chunk, b""
                return chunk
            if self._failure:
                raise ConnectionAbortedError(self._failure.status.message)
            self._wanted = True
            self._turn.notify_all()
            return b"" if self._ended else None

    def due(self) -> None:
        return None

    def close(self) -> None:
        with self._turn:
            self._closed = True
            self._turn.notify_all()
        self._wakeup.set()


class _Pull:
    """Simulated time passes after each empty chunk, so that a reader's timeout still comes."""

    def __init__(self, chunks: Iterable[object], blame: Blame, wakeup: Wakeup) -> None:
        self._chunks, self._blame, self._wakeup = chunks, blame, wakeup
        self._items: Iterator[bytes] = map(_as_bytes, chunks)
        self._first: list[bytes | None] = []
        self._failure: Refused | None = None

    def begin(self) -> None:
        self._first.append(self._next())
        if self._failure:
            raise self._failure

    def _next(self) -> bytes | None:
        try:
            return next(self._items) or None
        except StopIteration:
            pass
        except Exception as error:
            self._failure = self._blame(error)
        self.close()
        return b""

    def poll(self) -> bytes | None:
        chunk = (self._first and self._first.pop()) or self._next()
        if self._failure:
            raise ConnectionAbortedError(self._failure.status.message)
        return chunk

    def due(self) -> float:
        return self._wakeup.monotonic() + _IDLE_SECONDS

    def close(self) -> None:
        chunks, self._chunks, self._items, self._first = self._chunks, (), iter(()), []
        try:
            getattr(chunks, "close", lambda: None)()
        except Exception as error:
            self._blame(error)


def stream_of(chunks: Iterable[object], blame: Blame, streams: OpenStreams, pace: Pace) -> Stream:
    wakeup = pace.wakeup()
    pump = _Pull(chunks, blame, wakeup) if pace.simulated else _Pump(chunks, blame, wakeup)
    stream = PolledStream(pump, wakeup)
    weakref.finalize(stream, pump.close).atexit = False  # a dropped reply must not keep its thread
    streams.add(pump)
    pump.begin()
    return stream
