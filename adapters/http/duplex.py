"""A connection that one thread reads while another writes, which TLS does not allow by itself."""

import selectors
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from ...ports.kube_api import Tunnel

BLOCK = 64 * 1024
# A socket that reports room takes this much without blocking.
_PIECE = 4 * 1024
_GLANCE_SECONDS = 0.001
_RECHECK_SECONDS = 0.25


def hang_up(connection: socket.socket) -> None:
    """Wake whoever waits on `connection`, from any thread."""
    with suppress(OSError):
        # `SSLSocket.shutdown` would drop the encryption under the other thread's feet.
        socket.socket.shutdown(connection, socket.SHUT_RDWR)


class Duplex:
    """The two take turns, and neither waits during its turn.

    `receive` is given a timeout, and raises `TimeoutError` when that has passed.
    """

    def __init__(
        self,
        connection: socket.socket,
        receive: Callable[[float], bytes],
        send: Callable[[bytes], object],
    ) -> None:
        self._connection, self._receive, self._send = connection, receive, send
        self._turn = threading.Lock()

    def read(self) -> bytes:
        while True:
            with self._turn, suppress(TimeoutError):
                return self._receive(_GLANCE_SECONDS)
            self._is_ready(selectors.EVENT_READ)

    def write(self, data: bytes) -> None:
        for start in range(0, len(data), _PIECE):
            while not self._is_ready(selectors.EVENT_WRITE):
                pass
            with self._turn:
                self._send(data[start : start + _PIECE])

    def _is_ready(self, event: int) -> bool:
        with selectors.DefaultSelector() as selector:
            try:
                selector.register(self._connection, event)
            except ValueError:
                raise ConnectionAbortedError("the connection has been closed") from None
            return bool(selector.select(_RECHECK_SECONDS))


def relay(client: socket.socket, early: bytes, tunnel: Tunnel) -> None:
    """Carry bytes both ways until either end hangs up. `early` has been read from `client`."""

    def receive(timeout: float) -> bytes:
        client.settimeout(timeout)
        return client.recv(BLOCK)

    def send(data: bytes) -> None:
        client.settimeout(None)
        client.sendall(data)

    duplex = Duplex(client, receive, send)

    def carry_up() -> None:
        with suppress(OSError):
            tunnel.write(early)
            while data := duplex.read():
                tunnel.write(data)
        tunnel.close()

    thread = threading.Thread(target=carry_up, name="kubeling-tunnel", daemon=True)
    thread.start()
    try:
        for chunk in tunnel:
            duplex.write(chunk)
        # The client reads to the end and then hangs up. Closing first could reset its last bytes.
        socket.socket.shutdown(client, socket.SHUT_WR)
        thread.join(1)
    finally:
        tunnel.close()
        hang_up(client)
        thread.join()
