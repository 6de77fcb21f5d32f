"""One client of a site, from its handshake to its last byte, on one thread."""

import socket
import ssl
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import TypeAlias

from attrs import Factory, define

from ...ports.kube_api import Headers, Polled, Request, Response, Stream, Tunnel
from . import refusals
from .duplex import hang_up, relay
from .fan_out import FanOut
from .parsing import Incoming, RequestParser
from .wire import as_answer_to, reason_phrase

MAX_HEAD = 1024 * 1024
HANDSHAKE_SECONDS = 10.0
REQUEST_SECONDS = 60.0
_LINGER_SECONDS = 10.0
_LIVENESS_SECONDS = 0.5
_BLOCK = 64 * 1024
_WOULD_BLOCK = BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError
_PLAIN_HTTP_HINT = (
    b"HTTP/1.0 400 Bad Request\r\n\r\nClient sent an HTTP request to an HTTPS server.\n"
)

Handler: TypeAlias = Callable[[Request], Response]
# Gives the headers to pass on for a client that it knows, or else None.
Authenticate: TypeAlias = Callable[[list[tuple[str, str]]], Headers | None]


@define
class Terms:
    """What all connections of a site share."""

    handler: Handler
    authenticate: Authenticate
    max_body: int
    idle: float
    after_answer: Callable[[], object]
    keep_alive: bool = True
    fan_out: FanOut = Factory(lambda: FanOut(_LIVENESS_SECONDS))


class _Refused(Exception):
    """A request that is answered without being read to its end, so no other can follow it."""

    def __init__(self, response: Response) -> None:
        self.response = response


class Connection:
    def __init__(self, client: socket.socket, terms: Terms) -> None:
        self._socket = client
        self._terms = terms
        self._max_body = terms.max_body
        self._parser = RequestParser()
        self._deadline: float | None = None
        self._resting_since = time.monotonic()
        self._stopping = False
        self._stream: Stream | None = None
        self._closing = threading.Lock()

    def serve(self) -> None:
        """Returns, with the socket closed, when either side is done. Never raises."""
        try:
            with suppress(Exception):  # There is nobody left to tell: hanging up is the report.
                if self._shake_hands():
                    self._converse()
        finally:
            with self._closing:
                self._socket.close()

    def stop(self) -> None:
        """From another thread: end a watch, finish a call under way, and then hang up."""
        self._stopping = True
        if (stream := self._stream) is not None:
            stream.close()
        if not self._parser.requests:
            self.abort()

    def abort(self) -> None:
        """From another thread: hang up now."""
        with self._closing:
            hang_up(self._socket)

    def _shake_hands(self) -> bool:
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.settimeout(HANDSHAKE_SECONDS)
        try:
            if isinstance(self._socket, ssl.SSLSocket):
                self._socket.do_handshake()
        except ssl.SSLError as error:
            if error.reason == "HTTP_REQUEST":
                socket.socket.sendall(self._socket, _PLAIN_HTTP_HINT)
                self._linger()
            return False
        self._socket.settimeout(REQUEST_SECONDS)
        self._deadline = time.monotonic() + REQUEST_SECONDS
        return True

    def _converse(self) -> None:
        requests = self._parser.requests
        while not self._stopping:
            try:
                request = self._read_request()
            except _Refused as refusal:
                refused = requests[0] if requests else Incoming()
                refused.keep_alive = False
                self._write(refused, refusal.response)
                break
            incoming = requests[0]
            response = self._answer(request)
            incoming.keep_alive &= self._terms.keep_alive
            if response.status == 101 and isinstance(response.stream, Tunnel):
                self._tunnel(
                    response.headers,
                    response.stream,
                    b"" if request.body else self._parser.after_upgrade,
                )
                return
            try:
                self._write(incoming, response)
            finally:
                self._terms.after_answer()
            requests.popleft()
            self._resting_since = time.monotonic()
            if not incoming.keep_alive:
                break
        if not self._stopping:
            self._linger()

    def _read_request(self) -> Request:
        requests = self._parser.requests
        while not (requests and requests[0].method):
            self._receive()
        incoming = requests[0]
        headers = self._admit(incoming)
        while incoming.size <= self._max_body and not incoming.complete:
            self._receive()
        if incoming.size > self._max_body:
            raise _Refused(refusals.too_large(self._max_body))
        self._deadline = None
        return Request(incoming.method, _target(incoming), b"".join(incoming.body), headers)

    def _admit(self, incoming: Incoming) -> Headers:
        """Judge a request by its head, before its body is asked for."""
        try:
            headers = self._terms.authenticate(incoming.headers)
        except Exception as error:
            raise _Refused(refusals.crashed(error)) from None
        if headers is None:
            raise _Refused(refusals.unauthorized())
        if not incoming.complete:
            if int(headers.text("content-length") or 0) > self._max_body:
                raise _Refused(refusals.too_large(self._max_body))
            if incoming.version == "1.1" and headers.text("expect").lower() == "100-continue":
                self._socket.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
        return headers

    def _receive(self) -> None:
        """Parse more bytes. A client may rest between requests, but not within one."""
        parser = self._parser
        if parser.malformed:
            raise _Refused(refusals.malformed())
        if parser.overhead > MAX_HEAD:
            raise _Refused(refusals.head_too_large(MAX_HEAD))
        if parser.requests and self._deadline is None:
            self._deadline = time.monotonic() + REQUEST_SECONDS
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise _Refused(refusals.stalled())
        try:
            data = self._socket.recv(_BLOCK)
        except TimeoutError:
            if self._deadline is None and time.monotonic() - self._resting_since > self._terms.idle:
                raise
            return
        if not data:
            raise ConnectionAbortedError
        parser.feed(data)

    def _answer(self, request: Request) -> Response:
        if request.method != "GET":
            self._terms.fan_out.give_way()
        try:
            return self._terms.handler(request)
        except BaseException as error:  # Hooks raise SystemExit and pytest's failures, too.
            return refusals.crashed(error)

    def _write(self, incoming: Incoming, response: Response) -> None:
        headers, response = as_answer_to(incoming.method, response)
        if not incoming.keep_alive:
            headers.append(("Connection", "close"))
        if response.stream is not None:
            self._write_stream(response.status, headers, response.stream, incoming.version == "1.1")
        elif len(response.body) <= _BLOCK:
            self._socket.sendall(_head(response.status, headers) + response.body)
        else:
            self._socket.sendall(_head(response.status, headers))
            self._socket.sendall(response.body)

    def _tunnel(self, headers: Headers, tunnel: Tunnel, early: bytes) -> None:
        self._stream = tunnel
        try:
            self._socket.sendall(_head(101, list(headers.pairs)))
            if not self._stopping:
                relay(self._socket, early, tunnel)
        finally:
            tunnel.close()

    def _write_stream(
        self, status: int, headers: list[tuple[str, str]], stream: Stream, chunked: bool
    ) -> None:
        self._stream = stream
        try:
            # A watcher may be as slow as it likes: it only falls behind.
            self._socket.settimeout(None)
            framing = [("Transfer-Encoding", "chunked")] if chunked else []
            self._socket.sendall(_head(status, headers + framing))
            frame = _chunk if chunked else bytes
            if isinstance(stream, Polled) and stream.is_prompt:
                self._fan_out(stream, frame)
            else:
                while chunk := self._next_chunk(stream):
                    self._socket.sendall(frame(chunk))
            if chunked:
                self._socket.sendall(b"0\r\n\r\n")
            self._socket.settimeout(REQUEST_SECONDS)
        finally:
            self._stream = None
            stream.close()

    def _fan_out(self, stream: Polled, frame: Callable[[bytes], bytes]) -> None:
        """This thread sleeps, except to wait for a client that is slow to read."""
        unsent = b""

        def offer(chunk: bytes) -> bool:
            nonlocal unsent
            unsent = frame(chunk)
            try:
                while unsent:
                    unsent = unsent[self._socket.send(unsent) :]
            except _WOULD_BLOCK:
                return False
            return True

        while not self._stopping:
            self._socket.settimeout(0)
            has_ended = self._terms.fan_out.carry(stream, offer, self._check_client_is_there)
            self._socket.settimeout(None)
            if has_ended:
                return
            self._socket.sendall(unsent)

    def _next_chunk(self, stream: Stream) -> bytes:
        while not self._stopping:
            try:
                return stream.read(_LIVENESS_SECONDS)
            except TimeoutError:
                self._socket.settimeout(0)
                self._check_client_is_there()
                self._socket.settimeout(None)
        return b""

    def _check_client_is_there(self) -> None:
        """The socket must be set not to block."""
        try:
            data = self._socket.recv(_BLOCK)
        except _WOULD_BLOCK:
            return
        self._parser.feed(data)
        waiting = islice(self._parser.requests, 1, None)
        if not data or sum(each.size + 1024 for each in waiting) > self._max_body:
            raise ConnectionAbortedError

    def _linger(self) -> None:
        """Discard what the client still sends: closing on unread bytes would reset our answer."""
        socket.socket.shutdown(self._socket, socket.SHUT_WR)
        deadline = time.monotonic() + _LINGER_SECONDS
        while (left := deadline - time.monotonic()) > 0:
            self._socket.settimeout(left)
            if not socket.socket.recv(self._socket, _BLOCK):
                return


def _target(incoming: Incoming) -> str:
    target = incoming.target.decode(errors="replace")
    if target.startswith(("https://", "http://")):
        return "/" + target.partition("://")[2].partition("/")[2]
    return target


def _chunk(data: bytes) -> bytes:
    return b"%x\r\n%b\r\n" % (len(data), data)


def _head(status: int, headers: list[tuple[str, str]]) -> bytes:
    lines = [f"HTTP/1.1 {status} {reason_phrase(status)}"]
    # Warnings quote what users wrote, which must not be able to end a line.
    lines += [f"{name}: {value}".replace("\r", " ").replace("\n", " ") for name, value in headers]
    return ("\r\n".join(lines) + "\r\n\r\n").encode(errors="replace")
