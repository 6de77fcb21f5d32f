"""A real cluster as a `KubeApi`.

A write is sent again only after an answer which says that it was not looked at: 401 or 429.
A request with a `Host` header is relayed for an HTTP client, which does its own waiting and can
take any reply in pieces.
"""

import threading
from time import monotonic
from typing import TYPE_CHECKING
from urllib.parse import quote
from weakref import WeakSet

import httpcore

from ...domain.objects import status
from ...domain.routing.open_ended import is_open_ended, is_proxied
from ...ports.kube_api import Headers, Request, Response
from ..http.refusals import response_of
from .credentials import Identity, Stored
from .pools import Pools
from .streams import BROKEN, ReplyStream, ReplyTunnel

if TYPE_CHECKING:
    from .settings import Settings

CONNECT_SECONDS = 10.0
# The server gives up on a request after 60 seconds, and says so.
ANSWER_SECONDS = 75.0
RETRY_SECONDS, RETRIES = 10.0, 5
_READS = ("GET", "HEAD", "OPTIONS")
_NEVER_SENT = (httpcore.ConnectError, httpcore.ConnectTimeout, httpcore.ProxyError)
_ONE_HOP = (
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
)
_SET_HERE = ("host", "content-length", "expect", "authorization")
_VISIBLE = "".join(map(chr, range(0x21, 0x7F)))
_SMALL_BODY = 1024 * 1024


class RemoteApi:
    """Raises `ValueError` for settings that cannot work. It connects when it is first used."""

    def __init__(self, settings: "Settings") -> None:
        self._credentials, self._impersonation = settings.credentials, settings.impersonation
        self._pools = Pools(settings)
        if isinstance(self._credentials, Stored):
            self._pools.showing(self._credentials.current().certificate)
        self._closed = threading.Event()
        self._lock = threading.Lock()
        self._streams: WeakSet[ReplyStream] = WeakSet()

    def send(self, request: Request) -> Response:
        if not request.target.startswith("/"):
            return response_of(status.bad_request("a request's target starts with a slash"))
        deadline = monotonic() + RETRY_SECONDS
        for _ in range(RETRIES):
            response = self._authenticated(request)
            pause = _pause_asked_for(request, response)
            if pause is None or monotonic() + pause > deadline:
                return response
            self._closed.wait(pause)
        return self._authenticated(request)

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            streams = list(self._streams)
        for stream in streams:
            stream.close()
        self._pools.close()

    def _authenticated(self, request: Request) -> Response:
        if self._closed.is_set():
            return response_of(status.CLOSED)
        if own := request.headers.text("Authorization"):
            return self._attempt(request, Identity(own))
        try:
            identity = self._credentials.current()
            response = self._attempt(request, identity)
            if (
                response.status != 401
                or (renewed := self._credentials.current(identity)) == identity
            ):
                return response
        except PermissionError as error:
            return response_of(status.Status(401, "Unauthorized", str(error)))
        return self._attempt(request, renewed) if _was_not_acted_on(request) else response

    def _attempt(self, request: Request, identity: Identity, *, first: bool = True) -> Response:
        address = self._pools.address
        try:
            return self._exchange(request, identity)
        except (httpcore.LocalProtocolError, UnicodeError):  # Its text may quote the token.
            refusal = status.bad_request("the method or a header cannot be sent over HTTP")
        except ValueError as error:
            refusal = status.Status(401, "Unauthorized", str(error))
        except BROKEN as error:
            why = str(error) or type(error).__name__
            if isinstance(error, _NEVER_SENT):
                refusal = status.unavailable(f"cannot reach the cluster at {address}: {why}")
            elif not _only_reads(request):
                doubt = "the request may or may not have taken effect"
                refusal = status.Status(504, "Timeout", f"no answer from {address}: {why}; {doubt}")
            elif first and not (self._closed.is_set() or isinstance(error, httpcore.ReadTimeout)):
                return self._attempt(request, identity, first=False)
            else:
                refusal = status.unavailable(f"no answer from {address}: {why}")
        return response_of(refusal)

    def _exchange(self, request: Request, identity: Identity) -> Response:
        patience = None if is_proxied(request.target) else ANSWER_SECONDS
        timeouts = {"connect": CONNECT_SECONDS, "write": ANSWER_SECONDS, "read": patience}
        outgoing = httpcore.Request(
            request.method.encode(),
            self._pools.url(quote(request.target, safe=_VISIBLE)),
            headers=[(n.encode(), v.encode()) for n, v in self._headers(request, identity)],
            content=request.body,
            extensions={"timeout": timeouts},
        )
        reply = self._pools.showing(identity.certificate).handle_request(outgoing)
        headers = Headers((n.decode(), v.decode(errors="replace")) for n, v in reply.headers)
        if reply.status == 101:
            return Response(101, headers, stream=self._started(ReplyTunnel(reply)))
        if _is_streamed(request, reply.status, headers):
            timeouts["read"] = None  # httpcore looks at this again when it starts on the body.
            stream = self._started(ReplyStream(reply))
            return Response(reply.status, _end_to_end(headers), stream=stream)
        try:
            return Response(reply.status, _end_to_end(headers), reply.read())
        finally:
            reply.close()

    def _headers(self, request: Request, identity: Identity) -> list[tuple[str, str]]:
        given = request.headers
        pairs = [("Host", self._pools.host)]
        pairs += [pair for pair in _end_to_end(given) if pair[0].lower() not in _SET_HERE]
        if "upgrade" in given and "upgrade" in given.text("Connection").lower():
            pairs += [("Connection", "Upgrade"), ("Upgrade", given["Upgrade"])]
        if request.body or request.method not in _READS:
            pairs.append(("Content-Length", str(len(request.body))))
        if identity.authorization:
            pairs.append(("Authorization", identity.authorization))
        if "user-agent" not in given:
            pairs.append(("User-Agent", "kubeling"))
        if "authorization" not in given and "impersonate-user" not in given:
            pairs += self._impersonation
        return pairs

    def _started(self, stream: ReplyStream) -> ReplyStream:
        with self._lock:
            self._streams.add(stream)
        if self._closed.is_set():
            stream.close()
        stream.start()
        return stream


def _end_to_end(headers: Headers) -> list[tuple[str, str]]:
    return [pair for pair in headers.pairs if pair[0].lower() not in _ONE_HOP]


def _only_reads(request: Request) -> bool:
    """A GET that upgrades runs a command."""
    return request.method in _READS and "upgrade" not in request.headers


def _was_not_acted_on(request: Request) -> bool:
    """After a 401 or 429. Behind `proxy` these come from a program that promises nothing."""
    return _only_reads(request) or not is_proxied(request.target)


def _pause_asked_for(request: Request, response: Response) -> int | None:
    seconds = response.headers.text("Retry-After")
    if "host" in request.headers or not (seconds.isascii() and seconds.isdigit()):
        return None
    turned_away = response.status == 429 and _was_not_acted_on(request)
    safe = turned_away or (response.status >= 500 and _only_reads(request))
    return int(seconds[:9]) if safe else None


def _is_streamed(request: Request, code: int, headers: Headers) -> bool:
    if code >= 300 or code == 204 or request.method == "HEAD":
        return False
    if is_open_ended(request.target):
        return True
    length = headers.text("Content-Length")
    if length.isdigit() and int(length) <= _SMALL_BODY:
        return False
    return "host" in request.headers or is_proxied(request.target)
