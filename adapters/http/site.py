"""An HTTP or HTTPS listener in front of a function from `Request` to `Response`.

Each connection has a thread to itself, because a handler may block and call back.
"""

import os
import selectors
import socket
import ssl
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack

from ...ports.kube_api import Headers
from .connection import Authenticate, Connection, Handler, Terms
from .holder import Holder

_ABORT_SECONDS = 1.0
_ACCEPT_RETRY_SECONDS = 0.05


class Site(Holder):
    """Listens from the moment it is built until it is closed.

    An empty `host` is every address, and port 0 is a free one. A reply with a `stream` is sent
    as it comes, and the stream is closed when the client leaves. A handler that raises gives 500.

    `authenticate` sees a request's headers before its body is read, and gives those to pass on,
    or None for 401. A connection may rest for `idle` seconds between requests; the default
    outlasts the 90 s of Go's clients, so that they hang up first and lose no request to it.
    On `close`, the calls under way get `grace` seconds to finish. `after_answer` is for work that
    a client need not wait for, and is called even if the answer could not be sent.

    Raises an `OSError` that says why if the address cannot be had.
    """

    def __init__(
        self,
        handler: Handler,
        *,
        host: str = "127.0.0.1",
        port: int = 0,
        tls: ssl.SSLContext | None = None,
        max_body: int = 3 * 1024 * 1024,
        idle: float = 120.0,
        grace: float = 10.0,
        authenticate: Authenticate = Headers,
        after_answer: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__()
        self._terms = Terms(handler, authenticate, max_body, idle, after_answer)
        self._tls = tls
        self._grace = grace
        self._connections: dict[threading.Thread, Connection] = {}
        self._finished: deque[threading.Thread] = deque()
        with ExitStack() as resources:
            self._listener = resources.enter_context(_listen(host, port))
            bound, port = self._listener.getsockname()[:2]
            self.port: int = port
            self.url = f"{'https' if tls else 'http'}://{_address(bound, port)}"
            resources.callback(self._end_connections)
            self._start_accepting(resources)
            self._resources = resources.pop_all()

    def use_tls(self, tls: ssl.SSLContext) -> None:
        """Greet later connections with `tls`. Those that are open stay open."""
        self._tls = tls

    def drain(self) -> None:
        """Go on serving, but end each connection after its next answer, so that clients move on."""
        self._terms.keep_alive = False

    def _start_accepting(self, resources: ExitStack) -> None:
        # Closing a listener wakes `accept` on some systems only; a pair of sockets does on all.
        alarm, bell = map(resources.enter_context, socket.socketpair())
        selector = resources.enter_context(selectors.DefaultSelector())
        selector.register(self._listener, selectors.EVENT_READ)
        selector.register(alarm, selectors.EVENT_READ)

        def accept_until_woken() -> None:
            while all(key.fileobj is not alarm for key, _ in selector.select()):
                self._accept()

        thread = threading.Thread(target=accept_until_woken, name="kubeling-accept", daemon=True)
        thread.start()
        resources.callback(self._listener.close)
        resources.callback(thread.join)
        resources.callback(bell.send, b"!")

    def _accept(self) -> None:
        try:
            client = self._secured(self._listener.accept()[0])
        except (BlockingIOError, ConnectionError):
            return
        except OSError:  # Out of descriptors, most likely; the client waits in the backlog.
            time.sleep(_ACCEPT_RETRY_SECONDS)
            return
        connection = Connection(client, self._terms)

        def serve() -> None:
            connection.serve()
            self._finished.append(threading.current_thread())

        thread = threading.Thread(target=serve, name="kubeling-connection", daemon=True)
        try:
            thread.start()
        except RuntimeError:  # The system has no thread to give.
            client.close()
            return
        self._connections[thread] = connection
        while self._finished:
            finished = self._finished.popleft()
            finished.join()
            del self._connections[finished]

    def _secured(self, plain: socket.socket) -> socket.socket:
        if self._tls is None:
            return plain
        with plain:
            return self._tls.wrap_socket(plain, server_side=True, do_handshake_on_connect=False)

    def _end_connections(self) -> None:
        """Runs after the accepting thread, the only one that adds connections, has ended."""
        self.drain()
        connections = self._connections
        others = [thread for thread in connections if thread is not threading.current_thread()]
        for connection in connections.values():
            connection.stop()
        _join(others, self._grace)
        for thread in others:
            connections[thread].abort()
        self._terms.fan_out.close(_ABORT_SECONDS)
        _join(others, _ABORT_SECONDS)


def _listen(host: str, port: int) -> socket.socket:
    if not isinstance(port, int) or not 0 <= port <= 65535:
        raise ValueError(f"a port is a number from 0 to 65535, not {port!r}")
    both = host in ("", "::") and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if both or ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=socket.SOMAXCONN, dualstack_ipv6=both
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise OSError(error.errno, f"cannot listen on {_address(host, port)}: {cause}") from None
    listener.setblocking(False)
    return listener


def _address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _join(threads: list[threading.Thread], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for thread in threads:
        thread.join(max(0.0, deadline - time.monotonic()))
