"""A watch of all definitions in a hybrid.

Clients resume from the last revision that they saw, so a stream can carry those of one side only:
the upstream's. A local change ends it with 410, upon which clients list again.
"""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from time import monotonic

import orjson

from ....domain.json_types import Json
from ....domain.objects import status
from ....domain.objects.paths import dig
from ....ports.kube_api import Stream

_RECHECK_SECONDS = 0.2
_CHANGED = status.expired("a local definition has changed; list the definitions again")


class DefinitionWatch:
    def __init__(
        self, events: Stream, is_hidden: Callable[[Json], bool], is_outdated: Callable[[], bool]
    ) -> None:
        self._events, self._is_hidden, self._is_outdated = events, is_hidden, is_outdated
        self._partial = b""
        self._closed = False

    def read(self, timeout: float | None = None) -> bytes:
        for patience in _slices(timeout):
            chunk = None
            with suppress(TimeoutError):
                chunk = self._events.read(patience)
            if (shown := self._shown(chunk)) is not None:
                return shown
        raise TimeoutError("nothing arrived on the stream in time")

    async def aread(self, timeout: float | None = None) -> bytes:
        for patience in _slices(timeout):
            chunk = None
            with suppress(TimeoutError):
                chunk = await self._events.aread(patience)
            if (shown := self._shown(chunk)) is not None:
                return shown
        raise TimeoutError("nothing arrived on the stream in time")

    def _shown(self, chunk: bytes | None) -> bytes | None:
        if self._closed or chunk == b"":
            return b""
        *lines, self._partial = (self._partial + (chunk or b"")).split(b"\n")
        kept = [line for line in lines if line and not self._is_hidden(_object_in(line))]
        if self._is_outdated():
            self.close()
            kept.append(orjson.dumps({"type": "ERROR", "object": _CHANGED.as_object()}))
        return b"\n".join(kept) + b"\n" if kept else None

    def close(self) -> None:
        self._closed = True
        self._events.close()

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.read, b"")

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while chunk := await self.aread():
            yield chunk


def _object_in(line: bytes) -> Json:
    with suppress(orjson.JSONDecodeError):
        return dig(orjson.loads(line), "object")
    return None


def _slices(timeout: float | None) -> Iterator[float]:
    left = float("inf") if timeout is None else max(timeout, 0)
    deadline = monotonic() + left
    while left >= 0:
        yield min(left, _RECHECK_SECONDS)
        left = deadline - monotonic()
