"""The official client on a KubeApi.

Only its connection pool is replaced, so serialisation and exceptions stay the client's own.
"""

import io
from collections.abc import Generator
from types import SimpleNamespace
from typing import Any

import urllib3
from kubernetes.client import ApiClient, Configuration
from urllib3.exceptions import ReadTimeoutError

from ...ports.kube_api import KubeApi, Request, Stream
from ..http.calling import Caller, MayBlock, always
from ..http.wire import as_answer_to, reason_phrase
from .address import target_of, unreachable_configuration


def api_client(api: KubeApi, may_block: MayBlock = always) -> ApiClient:
    """A `kubernetes.client.ApiClient` that is answered by `api`, with no socket."""
    client = ApiClient(unreachable_configuration(Configuration))
    client.rest_client.pool_manager = _Pool(Caller(api, may_block))
    return client


class _Pool(urllib3.PoolManager):
    def __init__(self, caller: Caller) -> None:
        super().__init__()
        self._caller = caller

    def urlopen(  # type: ignore[override]
        self, method: str, url: str, redirect: bool = True, **options: Any
    ) -> urllib3.HTTPResponse:
        given = options.get("headers") or {}
        headers = [(name, str(value)) for name, value in given.items()]
        request = Request(method, target_of(url), options.get("body"), headers)
        timeout = _read_timeout(options.get("timeout"))
        try:
            pairs, response = as_answer_to(method, self._caller.send(request, timeout))
        except TimeoutError:
            raise _timed_out(url) from None
        details: dict[str, Any] = {
            "headers": urllib3.HTTPHeaderDict(pairs),
            "status": response.status,
            "reason": reason_phrase(response.status),
            "version": 11,
            "request_method": method,
            "request_url": url,
            "preload_content": options.get("preload_content", True),
        }
        if response.stream is None:
            return urllib3.HTTPResponse(io.BytesIO(response.body), **details)
        body = _StreamedBody(response.stream, timeout)
        self._caller.track(body)
        return _StreamedResponse(body, details)

    def clear(self) -> None:
        self._caller.close_bodies()


class _StreamedBody(io.RawIOBase):
    def __init__(self, stream: Stream, timeout: float | None) -> None:
        self._stream = stream
        self._timeout = timeout
        self._unread = b""

    def readable(self) -> bool:
        return True

    def take(self, limit: int | None) -> bytes:
        """What has arrived, up to `limit` bytes. Waits only if that is nothing."""
        chunk = self._unread or self._stream.read(self._timeout)
        self._unread = chunk[limit:] if limit else b""
        return chunk[: limit or None]

    def readinto(self, buffer: Any) -> int:
        chunk = self.take(len(buffer)) if len(buffer) else b""
        buffer[: len(chunk)] = chunk
        return len(chunk)

    def shutdown(self, how: int = 0) -> None:
        self._stream.close()

    def close(self) -> None:
        self._stream.close()
        super().close()


class _StreamedResponse(urllib3.HTTPResponse):
    """Hands over each chunk as it comes, where urllib3 would wait to fill a buffer."""

    def __init__(self, body: _StreamedBody, details: dict[str, Any]) -> None:
        self._streamed = body
        super().__init__(body, **details)

    @property
    def connection(self) -> Any:
        # `Watch.stop()` wakes a reader on another thread with `connection.sock.shutdown()`.
        return SimpleNamespace(sock=self._streamed)

    def shutdown(self) -> None:
        self._streamed.shutdown()

    def stream(
        self, amt: int | None = 2**16, decode_content: bool | None = None
    ) -> Generator[bytes, None, None]:
        try:
            while chunk := self._streamed.take(amt):
                yield chunk
        except TimeoutError:
            self.close()
            raise _timed_out(self.url or "") from None
        self.close()

    def read_chunked(
        self, amt: int | None = None, decode_content: bool | None = None
    ) -> Generator[bytes, None, None]:
        return self.stream(amt)


def _read_timeout(timeout: urllib3.Timeout | float | None) -> float | None:
    if not isinstance(timeout, urllib3.Timeout):
        return timeout
    started = timeout.clone()
    started.start_connect()
    return started.read_timeout


def _timed_out(url: str) -> ReadTimeoutError:
    no_pool: Any = "kubeling"
    return ReadTimeoutError(no_pool, url, "Read timed out.")
