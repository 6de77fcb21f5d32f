"""A watch's stream, as events."""

from collections import deque
from collections.abc import Iterator
from time import monotonic
from typing import Self

import orjson

from ...domain.json_types import Object
from ...ports.kube_api import Stream
from .errors import ApiError


class Watch(Iterator[Object]):
    """Events from the moment it was opened until its time is up or it is closed."""

    def __init__(self, stream: Stream, timeout: float | None) -> None:
        self._stream = stream
        self._deadline = None if timeout is None else monotonic() + timeout
        self._lines: deque[bytes] = deque()
        self._partial = b""

    def __next__(self) -> Object:
        while not self._lines:
            chunk = self._read()
            if not chunk:
                self.close()
                raise StopIteration
            *lines, self._partial = (self._partial + chunk).split(b"\n")
            self._lines += filter(None, lines)
        event = orjson.loads(self._lines.popleft())
        if event["type"] == "ERROR":
            self.close()
            raise ApiError(event["object"])
        return event

    def _read(self) -> bytes:
        """What has already happened is still delivered once the time is up."""
        try:
            left = None if self._deadline is None else max(self._deadline - monotonic(), 0)
            return self._stream.read(left)
        except TimeoutError:
            return b""

    def close(self) -> None:
        """End the watch; safe from any thread."""
        self._stream.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
