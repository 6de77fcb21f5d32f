"""A `Fetcher` on httpx's bare transport, which knows no redirects, proxies or cookies."""

import ssl
import threading
import time
from queue import Empty, SimpleQueue

import httpx

from ...ports.fetcher import Fetch
from ...ports.kube_api import Response
from .trust import trusting

# A webhook may call back into the cluster, so no call may wait for a connection.
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=32, keepalive_expiry=90)
_CLIENT = ssl.PROTOCOL_TLS_CLIENT
_CLOSED = "the cluster has been closed"


class HttpFetcher:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        # A connection is reused only by those who would have accepted its certificate.
        self._pools: dict[tuple[bool, bytes, str], httpx.HTTPTransport] = {}
        self._waiting: set[SimpleQueue[Response | Exception]] = set()
        self._closed = False

    def fetch(self, request: Fetch, /) -> Response:
        # httpx times each read, and no lookup of a name. Only waiting elsewhere bounds the whole.
        answers: SimpleQueue[Response | Exception] = SimpleQueue()
        self._waiting.add(answers)
        try:
            threading.Thread(
                target=self._answer, args=(request, answers), name="kubeling-fetch", daemon=True
            ).start()
            answer = answers.get(timeout=max(request.timeout, 0))
        except Empty:
            raise TimeoutError("timed out") from None
        finally:
            self._waiting.discard(answers)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        """Close every connection, and fail the calls that are under way and all later ones."""
        with self._lock:
            self._closed, pools, self._pools = True, self._pools, {}
        for answers in self._waiting.copy():
            answers.put(OSError(_CLOSED))
        for pool in pools.values():
            pool.close()

    def _answer(self, request: Fetch, answers: "SimpleQueue[Response | Exception]") -> None:
        try:
            answers.put(self._exchange(request))
        except httpx.TimeoutException:
            answers.put(TimeoutError("timed out"))
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            answers.put(_system_error(error))
        except Exception as error:
            answers.put(error)

    def _exchange(self, request: Fetch) -> Response:
        deadline = time.monotonic() + request.timeout
        outgoing = httpx.Request(
            request.method,
            request.url,
            headers=request.headers,
            content=request.body,
            extensions={
                "timeout": httpx.Timeout(request.timeout).as_dict(),
                "sni_hostname": request.server_name or None,
            },
        )
        reply = self._pool(request, outgoing.url.scheme == "https").handle_request(outgoing)
        body = bytearray()
        try:
            for chunk in reply.iter_raw():
                body += chunk
                if len(body) > request.max_reply:
                    raise OSError(f"the reply is longer than {request.max_reply} bytes")
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
        finally:
            reply.close()
        return Response(reply.status_code, reply.headers.multi_items(), bytes(body))

    def _pool(self, request: Fetch, secure: bool) -> httpx.HTTPTransport:
        key = (True, request.ca_bundle, request.server_name) if secure else (False, b"", "")
        with self._lock:
            if self._closed:
                raise OSError(_CLOSED)
            if key not in self._pools:
                trust = trusting(request.ca_bundle) if secure else ssl.SSLContext(_CLIENT)
                self._pools[key] = httpx.HTTPTransport(trust, trust_env=False, limits=_LIMITS)
            return self._pools[key]


def _system_error(error: Exception) -> OSError:
    """The `OSError` that httpx has wrapped, if there is one."""
    cause: BaseException | None = error
    while cause is not None and not isinstance(cause, OSError):
        cause = cause.__cause__ or cause.__context__
    return cause or OSError(str(error))
