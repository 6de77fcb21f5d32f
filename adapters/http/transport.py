"""A KubeApi as a transport for httpx and httpx2, sync and async.

The two libraries refuse each other's classes, so neither is imported here: each request is
answered with the classes of the library that made it.
"""

import sys
from collections.abc import AsyncIterator, Iterator
from functools import cache
from typing import Any, Self

from ...ports.kube_api import Headers, KubeApi, Request, Response, Stream
from .calling import Caller, MayBlock, always
from .wire import as_answer_to

# Type checkers take a class with an unknown base for a transport of either library.
_AnyTransport: Any = object


class Transport(_AnyTransport):  # type: ignore[misc]
    """What `transport=` takes. Closing it ends its open watches and leaves the KubeApi alone."""

    def __init__(self, api: KubeApi, may_block: MayBlock = always) -> None:
        self._caller = Caller(api, may_block)

    def handle_request(self, request: Any) -> Any:
        try:
            response = self._caller.send(_ours(request, request.read()), _read_timeout(request))
        except TimeoutError:
            raise _timed_out(request) from None
        return self._theirs(request, response)

    async def handle_async_request(self, request: Any) -> Any:
        ours = _ours(request, await request.aread())
        try:
            response = await self._caller.asend(ours, _read_timeout(request))
        except TimeoutError:
            raise _timed_out(request) from None
        return self._theirs(request, response)

    def _theirs(self, request: Any, response: Response) -> Any:
        library = _library_of(request.__class__)
        pairs, response = as_answer_to(request.method, response)
        if response.stream is None:
            body = library.ByteStream(response.body)
        else:
            body = _streamed_body_class(library)(response.stream, request)
            self._caller.track(body)
        headers = [(name.encode(), value.encode()) for name, value in pairs]
        return library.Response(response.status, headers=headers, stream=body)

    def close(self) -> None:
        self._caller.close_bodies()

    async def aclose(self) -> None:
        self.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()


def transport_for(api: KubeApi, may_block: MayBlock = always) -> Transport:
    """A transport that answers from `api`, with no socket.

    A request for which `may_block` is false is sent on the caller's own thread or event loop.
    """
    return Transport(api, may_block)


class _StreamedBody:
    def __init__(self, stream: Stream, request: Any) -> None:
        self._stream = stream
        self._request = request
        self._timeout = _read_timeout(request)

    def __iter__(self) -> Iterator[bytes]:
        try:
            while chunk := self._stream.read(self._timeout):
                yield chunk
        except TimeoutError:
            raise _timed_out(self._request) from None
        finally:
            self.close()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            while chunk := await self._stream.aread(self._timeout):
                yield chunk
        except TimeoutError:
            raise _timed_out(self._request) from None
        finally:
            self.close()

    def close(self) -> None:
        self._stream.close()

    async def aclose(self) -> None:
        self.close()


@cache
def _library_of(request_class: type) -> Any:
    original = next(base for base in reversed(request_class.__mro__) if base.__name__ == "Request")
    return sys.modules[original.__module__.partition(".")[0]]


@cache
def _streamed_body_class(library: Any) -> type:
    return type(
        "StreamedBody", (_StreamedBody, library.SyncByteStream, library.AsyncByteStream), {}
    )


def _ours(request: Any, body: bytes) -> Request:
    pairs = [(name.decode(), value.decode(errors="replace")) for name, value in request.headers.raw]
    return Request(request.method, request.url.raw_path.decode(), body, Headers(pairs))


def _read_timeout(request: Any) -> float | None:
    timeouts = request.extensions.get("timeout")
    return timeouts.get("read") if timeouts else None


def _timed_out(request: Any) -> Exception:
    return _library_of(request.__class__).ReadTimeout("timed out", request=request)
