"""A watch's stream with each of its events rewritten."""

from collections.abc import AsyncIterator, Callable, Iterator

import orjson

from ....domain.json_types import Object
from ....ports.kube_api import Stream


class Subscription:
    """A `Stream` of one JSON document on each line. An event that becomes None is left out."""

    def __init__(self, watch: Stream, rewrite: Callable[[Object], Object | None]) -> None:
        self._watch, self._rewrite = watch, rewrite
        self._partial = b""

    def read(self, timeout: float | None = None) -> bytes:
        while chunk := self._watch.read(timeout):
            if lines := self._rewritten(chunk):
                return lines
        return b""

    async def aread(self, timeout: float | None = None) -> bytes:
        while chunk := await self._watch.aread(timeout):
            if lines := self._rewritten(chunk):
                return lines
        return b""

    def _rewritten(self, chunk: bytes) -> bytes:
        *lines, self._partial = (self._partial + chunk).split(b"\n")
        events = (self._rewrite(orjson.loads(line)) for line in lines if line)
        return b"".join(orjson.dumps(event) + b"\n" for event in events if event)

    def close(self) -> None:
        self._watch.close()

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.read, b"")

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while chunk := await self.aread():
            yield chunk
