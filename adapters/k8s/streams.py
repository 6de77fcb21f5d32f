"""A reply that is still arriving from a real cluster, as a `Stream`.

A thread reads the socket, at most one chunk ahead, so a slow reader holds the server back.
"""

import socket
import threading
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import suppress

import httpcore

from ..http.duplex import BLOCK, Duplex, hang_up

BROKEN = (
    httpcore.NetworkError,
    httpcore.TimeoutException,
    httpcore.ProtocolError,
    httpcore.ProxyError,
    OSError,
)
# A peer that has vanished is noticed within about a minute.
_PROBES = {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 3}


class ReplyStream:
    """A connection that breaks ends the stream."""

    def __init__(self, reply: httpcore.Response) -> None:
        self._reply = reply
        self._socket: socket.socket = reply.extensions["network_stream"].get_extra_info("socket")
        self._changed = threading.Condition()
        self._chunk = b""
        self._ended = self._closed = False
        self._wake_loop: Callable[[], object] | None = None
        _keep_alive(self._socket)

    def start(self) -> None:
        threading.Thread(target=self._pump, name="kubeling-stream", daemon=True).start()

    def _chunks(self) -> Iterable[bytes]:
        return self._reply.iter_stream()

    def _pump(self) -> None:
        try:
            with suppress(*BROKEN):
                for chunk in filter(None, self._chunks()):
                    with self._changed:
                        self._changed.wait_for(lambda: self._closed or not self._chunk)
                        if self._closed:
                            break
                        self._chunk = chunk
                        self._announce()
        finally:
            with self._changed:
                self._ended = True  # From here on the socket may serve another request.
                self._reply.close()
                self._announce()

    def _announce(self) -> None:
        self._changed.notify_all()
        if self._wake_loop:
            with suppress(RuntimeError):  # the reader's loop has been closed
                self._wake_loop()

    def _is_ready(self) -> bool:
        return bool(self._chunk) or self._ended or self._closed

    def read(self, timeout: float | None = None) -> bytes:
        patience = None if timeout is None else min(timeout, threading.TIMEOUT_MAX)
        with self._changed:
            if not self._changed.wait_for(self._is_ready, patience):
                raise TimeoutError("nothing arrived on the stream in time")
            chunk, self._chunk = self._chunk, b""
            self._changed.notify_all()
            return chunk

    async def aread(self, timeout: float | None = None) -> bytes:
        import asyncio

        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        self._wake_loop = lambda: loop.call_soon_threadsafe(woken.set)
        try:
            if not self._is_ready():
                async with asyncio.timeout(timeout):
                    while not self._is_ready():
                        await woken.wait()
                        woken.clear()
        finally:
            with self._changed:
                self._wake_loop = None
        return self.read(0)

    def close(self) -> None:
        with self._changed:
            self._closed, self._chunk = True, b""
            if not self._ended:
                hang_up(self._socket)
            self._announce()

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.read, b"")

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while chunk := await self.aread():
            yield chunk


class ReplyTunnel(ReplyStream):
    """The connection itself, after a 101."""

    def __init__(self, reply: httpcore.Response) -> None:
        super().__init__(reply)
        self._network = reply.extensions["network_stream"]
        self._duplex = Duplex(self._socket, self._receive, self._network.write)

    def _receive(self, timeout: float) -> bytes:
        try:
            return self._network.read(BLOCK, timeout)
        except httpcore.ReadTimeout:
            raise TimeoutError from None

    def _chunks(self) -> Iterable[bytes]:
        return iter(self._duplex.read, b"")

    def write(self, data: bytes) -> None:
        with suppress(*BROKEN):  # The reader learns of it, after the bytes that came before.
            self._duplex.write(data)


def _keep_alive(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _PROBES.items():
            if hasattr(socket, name):
                connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
