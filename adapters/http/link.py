"""One outgoing HTTP/1.1 connection.

httpx's own know no trailers, and do not let the caller see an address before it is dialled.
"""

import selectors
import socket
import ssl
import time
from collections.abc import Callable

import h11
import httpx

from ...ports.fetcher import Fetch
from ...ports.kube_api import Headers, Response
from .duplex import BLOCK

_IDLE_SECONDS = 90
_MAX_HEAD = 100 * 1024


class Link:
    """Is used by one thread at a time. A `deadline` is on the monotonic clock."""

    def __init__(
        self, request: Fetch, url: httpx.URL, tls: ssl.SSLContext | None, deadline: float
    ) -> None:
        host, port = url.raw_host.decode(), url.port
        if port is None:
            port = 443 if tls else 80
        self._socket = _dial(host, port, request.may_dial, deadline)
        try:
            self._address = self._socket.getpeername()[0]
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if tls:
                name = request.server_name or host
                self._socket = tls.wrap_socket(self._socket, server_hostname=name)
        except BaseException:
            self._socket.close()
            raise
        self._http = h11.Connection(h11.CLIENT, _MAX_HEAD)
        self._used = time.monotonic()

    def suits(self, request: Fetch) -> bool:
        """Whether the server is still there, at an address that `request` could have dialled."""
        if time.monotonic() - self._used > _IDLE_SECONDS:
            return False
        with selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            hung_up = bool(selector.select(0))
        return not hung_up and (request.may_dial is None or request.may_dial(self._address))

    def exchange(self, request: Fetch, url: httpx.URL, deadline: float) -> Response:
        try:
            message = b"".join(self._http.send(event) or b"" for event in _events(request, url))
        except h11.LocalProtocolError:  # Its text would quote the header, which may be a secret.
            raise OSError("the request is not valid HTTP") from None
        self._socket.settimeout(_left(deadline))
        try:
            self._socket.sendall(message)
        except (BrokenPipeError, ConnectionResetError):  # It may have answered before hanging up.
            self._http.send_failed()
        try:
            return self._read_reply(request.max_reply, deadline)
        except h11.RemoteProtocolError:
            raise OSError("the server hung up, or its reply is not valid HTTP") from None

    def rest(self) -> bool:
        """Get ready for another exchange. False if this connection can carry none."""
        finished = self._http.our_state is h11.DONE and self._http.their_state is h11.DONE
        if not finished or self._http.trailing_data[0]:
            return False
        self._http.start_next_cycle()
        self._used = time.monotonic()
        return True

    def close(self) -> None:
        self._socket.close()

    def _read_reply(self, max_reply: int, deadline: float) -> Response:
        status, headers, body = 0, [], bytearray()
        while not isinstance(event := self._http.next_event(), h11.EndOfMessage):
            if event is h11.NEED_DATA:
                self._socket.settimeout(_left(deadline))
                self._http.receive_data(self._socket.recv(BLOCK))
            elif isinstance(event, h11.Response):
                status, headers = event.status_code, _texts(event)
            elif isinstance(event, h11.Data):
                body += event.data
                if len(body) > max_reply:
                    raise OSError(f"the reply is longer than {max_reply} bytes")
            elif not isinstance(event, h11.InformationalResponse):
                raise OSError("the server sent no reply")
        announced = Headers(headers).text("trailer").lower().replace(",", " ").split()
        trailers = [pair for pair in _texts(event) if pair[0] in announced]
        return Response(status, headers + trailers, bytes(body))


def _dial(
    host: str, port: int, may_dial: Callable[[str], bool] | None, deadline: float
) -> socket.socket:
    """The name is looked up once, so the address that was approved is the one that is dialled."""
    failure = OSError(f"{host} has no address")
    for *_, found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM):
        address = str(found[0])
        try:
            if may_dial is not None and not may_dial(address):
                raise PermissionError(f"{host} is at {address}, which may not be called")
            return socket.create_connection((address, port), _left(deadline))
        except OSError as error:
            failure = error
    raise failure


def _events(request: Fetch, url: httpx.URL) -> list[h11.Event]:
    headers = httpx.Headers(request.headers, encoding="utf-8")
    if request.trailers:
        headers.update({"Transfer-Encoding": "chunked", "Trailer": ", ".join(request.trailers)})
    # This adds the host and the length.
    framed = httpx.Request(request.method, url, headers=headers, content=request.body)
    return [
        h11.Request(method=framed.method, target=url.raw_path, headers=framed.headers.raw),
        h11.Data(request.body),
        h11.EndOfMessage(headers=httpx.Headers(request.trailers, encoding="utf-8").raw),
    ]


def _texts(event: h11.Response | h11.EndOfMessage) -> list[tuple[str, str]]:
    return httpx.Headers(list(event.headers)).multi_items()


def _left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError("timed out")
    return left
