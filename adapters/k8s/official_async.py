"""The official asyncio client on a KubeApi.

Only its aiohttp session is replaced, so serialisation and exceptions stay the client's own.
"""

import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any, Self

from aiohttp import ClientTimeout
from kubernetes.aio.client import ApiClient, Configuration
from multidict import CIMultiDict, CIMultiDictProxy

from ...ports.kube_api import KubeApi, Request, Response
from ..http.calling import Caller, MayBlock, always
from ..http.wire import as_answer_to, reason_phrase
from .address import target_of, unreachable_configuration


def async_api_client(api: KubeApi, may_block: MayBlock = always) -> ApiClient:
    """A `kubernetes.aio.client.ApiClient` that is answered by `api`, with no socket.

    A request for which `may_block` is false is sent on the event loop itself.
    """
    client = ApiClient(unreachable_configuration(Configuration))
    client.rest_client.pool_manager = _Session(Caller(api, may_block))
    return client


class _Patience:
    """aiohttp's two limits: one on a whole exchange, and one on each wait within it."""

    def __init__(self, timeout: ClientTimeout | tuple[float, float] | float | None) -> None:
        if isinstance(timeout, tuple):
            timeout = ClientTimeout(sock_read=timeout[1])
        elif not isinstance(timeout, ClientTimeout):
            timeout = ClientTimeout(total=timeout)
        self._each = timeout.sock_read or None
        self._deadline = time.monotonic() + timeout.total if timeout.total else None

    def next_wait(self) -> float | None:
        if self._deadline is None:
            return self._each
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return min(left, self._each or left)


class _Session:
    """As much of `aiohttp.ClientSession` as the client uses."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self.closed = False

    async def request(
        self,
        method: str,
        url: str,
        *,
        headers: Mapping[str, object] | None = None,
        data: bytes | str | None = None,
        timeout: Any = None,
        **network_options: object,
    ) -> "_Reply":
        if self.closed:
            raise RuntimeError("Session is closed")
        patience = _Patience(timeout)
        sent = [(name, str(value)) for name, value in (headers or {}).items()]
        request = Request(method, target_of(url), data, sent)
        answer = await self._caller.asend(request, patience.next_wait())
        pairs, response = as_answer_to(method, answer)
        content = _Content(response, patience)
        if response.stream is not None:
            self._caller.track(content)
        return _Reply(response.status, pairs, content)

    async def close(self) -> None:
        self.closed = True
        self._caller.close_bodies()


class _Content:
    """A body, read as an `aiohttp.StreamReader` is."""

    def __init__(self, response: Response, patience: _Patience) -> None:
        self._buffer = bytearray(response.body)
        self._stream = response.stream
        self._patience = patience

    def at_eof(self) -> bool:
        return self._stream is None and not self._buffer

    async def read(self, n: int = -1) -> bytes:
        if n < 0:
            while await self._fill():
                pass
            return self._take(len(self._buffer))
        if n and not self._buffer:
            await self._fill()
        return self._take(n)

    async def readany(self) -> bytes:
        if not self._buffer:
            await self._fill()
        return self._take(len(self._buffer))

    async def readline(self) -> bytes:
        while not (end := self._buffer.find(b"\n") + 1) and await self._fill():
            pass
        return self._take(end or len(self._buffer))

    def __aiter__(self) -> AsyncIterator[bytes]:
        return _until_empty(self.readline)

    def iter_any(self) -> AsyncIterator[bytes]:
        return _until_empty(self.readany)

    def iter_chunked(self, n: int) -> AsyncIterator[bytes]:
        return _until_empty(lambda: self.read(n))

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream is not None:
            stream.close()

    async def _fill(self) -> bool:
        if self._stream is None:
            return False
        try:
            chunk = await self._stream.aread(self._patience.next_wait())
        except TimeoutError:
            self.close()
            raise
        if not chunk:
            self.close()
        self._buffer += chunk
        return bool(chunk)

    def _take(self, size: int) -> bytes:
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        return taken


async def _until_empty(read: Callable[[], Awaitable[bytes]]) -> AsyncIterator[bytes]:
    while piece := await read():
        yield piece


class _Reply:
    """As much of `aiohttp.ClientResponse` as the client and its raw calls use."""

    def __init__(self, status: int, headers: list[tuple[str, str]], content: _Content) -> None:
        self.status = status
        self.reason = reason_phrase(status)
        self.ok = status < 400
        self.headers = CIMultiDictProxy(CIMultiDict(headers))
        self.content = content
        self._body: bytes | None = None

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "application/octet-stream").partition(";")[0]

    async def read(self) -> bytes:
        if self._body is None:
            self._body = await self.content.read()
        return self._body

    async def text(self, encoding: str | None = None, errors: str = "strict") -> str:
        return (await self.read()).decode(encoding or "utf-8", errors)

    async def json(self, *, loads: Callable[[str], Any] = json.loads, **checks: object) -> Any:
        text = await self.text()
        return loads(text) if text.strip() else None

    def close(self) -> None:
        self.content.close()

    def release(self) -> Awaitable[None]:
        self.close()
        return _Done()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()


class _Done:
    """aiohttp lets callers await `release()` or not, as they please."""

    def __await__(self) -> Any:
        return iter(())
