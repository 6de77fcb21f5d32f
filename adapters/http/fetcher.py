"""A `Fetcher` on bare connections, which know no redirects, proxies or cookies."""

import ssl
import threading
import time
from functools import lru_cache
from queue import Empty, SimpleQueue
from typing import NamedTuple

import httpx

from ...ports.fetcher import Fetch
from ...ports.kube_api import Response
from .link import Link
from .trust import load_key_pair, trusting

_KEPT_LINKS = 64
_CLOSED = "the cluster has been closed"


class _Route(NamedTuple):
    """A connection is reused only by those who would have made the very same one."""

    scheme: str
    netloc: bytes
    ca_bundle: bytes
    server_name: str
    client_identity: bytes


class HttpFetcher:
    """A webhook may call back into the cluster, so no call waits for a connection."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._resting: list[tuple[_Route, Link]] = []
        self._waiting: set[SimpleQueue[Response | Exception]] = set()
        self._context = lru_cache(_KEPT_LINKS)(_context)
        self._closed = False

    def fetch(self, request: Fetch, /) -> Response:
        # The lookup of a name has no time limit. Only waiting elsewhere bounds the whole.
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
            self._closed, resting, self._resting = True, self._resting, []
        for answers in self._waiting.copy():
            answers.put(OSError(_CLOSED))
        for _, link in resting:
            link.close()

    def _answer(self, request: Fetch, answers: "SimpleQueue[Response | Exception]") -> None:
        try:
            answers.put(self._exchange(request))
        except OSError as error:  # A refused certificate is a ValueError too.
            answers.put(error)
        except (httpx.InvalidURL, ValueError, OverflowError) as error:
            answers.put(OSError(str(error)))
        except Exception as error:
            answers.put(error)

    def _exchange(self, request: Fetch) -> Response:
        deadline = time.monotonic() + request.timeout
        url = httpx.URL(request.url)
        if url.scheme not in ("http", "https") or not url.host:
            raise OSError("a URL starts with http:// or https:// and a host")
        route = _Route(
            url.scheme, url.netloc, request.ca_bundle, request.server_name, request.client_identity
        )
        link = self._reuse(route, request) or Link(request, url, self._tls(route), deadline)
        try:
            reply = link.exchange(request, url, deadline)
        except BaseException:
            link.close()
            raise
        self._put_back(route, link)
        return reply

    def _tls(self, route: _Route) -> ssl.SSLContext | None:
        secure = route.scheme == "https"
        return self._context(route.ca_bundle, route.client_identity) if secure else None

    def _reuse(self, route: _Route, request: Fetch) -> Link | None:
        while link := self._take(route):
            if link.suits(request):
                return link
            link.close()
        return None

    def _take(self, route: _Route) -> Link | None:
        with self._lock:
            if self._closed:
                raise OSError(_CLOSED)
            for index in reversed(range(len(self._resting))):
                if self._resting[index][0] == route:
                    return self._resting.pop(index)[1]
        return None

    def _put_back(self, route: _Route, link: Link) -> None:
        with self._lock:
            if self._closed or not link.rest():
                link.close()
                return
            self._resting.append((route, link))
            if len(self._resting) > _KEPT_LINKS:
                self._resting.pop(0)[1].close()


def _context(ca_bundle: bytes, client_identity: bytes) -> ssl.SSLContext:
    context = trusting(ca_bundle)
    context.set_alpn_protocols(["http/1.1"])
    if client_identity:
        load_key_pair(context, client_identity)
    return context
