"""A KubeApi behind TLS on the loopback address, for clients outside this process.

Each connection has a thread to itself, because admission code may block and call back.
"""

import hmac
import os
import selectors
import shutil
import socket
import tempfile
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from ...ports.kube_api import Headers, KubeApi
from .certificates import loopback_tls
from .connection import Connection
from .kubeconfig import new_token, write_kubeconfig

_HOST = "127.0.0.1"
_GRACE_SECONDS = 0.25
_ABORT_SECONDS = 1.0
_ACCEPT_RETRY_SECONDS = 0.05


def _no_other_token(token: str) -> bool:
    return False


class LoopbackServer:
    """Listens from the moment it is built until it is closed.

    `token` is the administrator's and never reaches `api`. Another bearer token is passed on if
    `accepts_token` knows it; every other request gets 401. Without a `kubeconfig` path, the file
    is put in a temporary folder that goes with the server.

    Raises an `OSError` that says why if the port or the path cannot be had.
    """

    def __init__(
        self,
        api: KubeApi,
        *,
        port: int = 0,
        kubeconfig: Path | None = None,
        max_body: int = 3 * 1024 * 1024,
        accepts_token: Callable[[str], bool] = _no_other_token,
        on_close: Callable[["LoopbackServer"], object] = lambda _: None,
    ) -> None:
        self._api = api
        self._max_body = max_body
        self._accepts_token = accepts_token
        self._connections: dict[threading.Thread, Connection] = {}
        self._lock = threading.Lock()
        self.token = new_token()
        with ExitStack() as resources:
            self._listener = resources.enter_context(_listen(port))
            self.url = f"https://{_HOST}:{self._listener.getsockname()[1]}"
            self._tls, authority = loopback_tls()
            if kubeconfig is None:
                kubeconfig = Path(tempfile.mkdtemp(prefix="kubeling-"), "kubeconfig")
                # A finalizer also runs when the program ends without closing.
                resources.callback(weakref.finalize(self, _remove, kubeconfig.parent, os.getpid()))
            self.kubeconfig = Path(kubeconfig).expanduser().absolute()
            write_kubeconfig(self.kubeconfig, url=self.url, authority=authority, token=self.token)
            resources.callback(self._end_connections)
            self._start_accepting(resources)
            resources.callback(on_close, self)
            self._resources = resources.pop_all()

    def close(self) -> None:
        """Stop listening, end every watch and hang up. Safe from any thread, any number of times.

        A thread that is stuck in admission code is not waited for; it ends when that code does.
        """
        with self._lock:
            resources = self._resources.pop_all()
        resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.url}>"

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
            with self._listener.accept()[0] as plain:
                client = self._tls.wrap_socket(
                    plain, server_side=True, do_handshake_on_connect=False
                )
        except (BlockingIOError, ConnectionError):
            return
        except OSError:  # Out of descriptors, most likely; the client waits in the backlog.
            time.sleep(_ACCEPT_RETRY_SECONDS)
            return
        connection = Connection(client, self._api, self._authenticate, self._max_body)
        thread = threading.Thread(target=connection.serve, name="kubeling-connection", daemon=True)
        try:
            thread.start()
        except RuntimeError:  # The system has no thread to give.
            client.close()
            return
        alive = {each: served for each, served in self._connections.items() if each.is_alive()}
        self._connections = alive | {thread: connection}

    def _end_connections(self) -> None:
        """Runs after the accepting thread, the only one that adds connections, has ended."""
        connections = self._connections
        others = [thread for thread in connections if thread is not threading.current_thread()]
        for connection in connections.values():
            connection.stop()
        _join(others, _GRACE_SECONDS)
        for thread in others:
            connections[thread].abort()
        _join(others, _ABORT_SECONDS)

    def _authenticate(self, headers: list[tuple[str, str]]) -> Headers | None:
        others = [pair for pair in headers if pair[0].lower() != "authorization"]
        if len(others) != len(headers) - 1:
            return None
        credentials = next(value for name, value in headers if name.lower() == "authorization")
        scheme, _, token = credentials.partition(" ")
        if scheme.lower() != "bearer" or not token:
            return None
        if hmac.compare_digest(token.encode(), self.token.encode()):
            return Headers(others)
        return Headers(headers) if self._accepts_token(token) else None


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # A forked child leaves it to its parent.
        shutil.rmtree(folder, ignore_errors=True)


def _listen(port: int) -> socket.socket:
    if not isinstance(port, int) or not 0 <= port <= 65535:
        raise ValueError(f"a port is a number from 0 to 65535, not {port!r}")
    try:
        listener = socket.create_server((_HOST, port), backlog=socket.SOMAXCONN)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise OSError(error.errno, f"cannot listen on {_HOST}:{port}: {cause}") from None
    listener.setblocking(False)
    return listener


def _join(threads: list[threading.Thread], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for thread in threads:
        thread.join(max(0.0, deadline - time.monotonic()))
