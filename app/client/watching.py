"""A watch's streams, one after another, as events."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Self

import orjson

from ...domain.json_types import Object
from ...domain.objects.paths import dig
from ...domain.objects.status import CLOSED
from ...ports.kube_api import Stream
from ..pace import Pace
from .errors import ApiError

OUTAGE_SECONDS = 60.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 2.0


class Watch(Iterator[Object]):
    """Events from the moment it was opened until its time is up or it is closed.

    `open_after` gives the stream of what follows a version. When the server drops a stream, the
    next one starts at the last version seen, so no event is lost or repeated.
    """

    def __init__(
        self,
        open_after: Callable[[str | None], Stream],
        version: str | None,
        timeout: float | None,
        pace: Pace,
        existing: Iterable[Object] = (),
    ) -> None:
        self._open_after, self._version = open_after, version
        self._existing = deque(existing)
        self._lines: deque[bytes] = deque()
        self._partial = b""
        self._pause = 0.0
        self._closed, self._now = pace.wakeup(), pace.monotonic
        self._stream = open_after(version)
        self._deadline = None if timeout is None else self._now() + timeout

    def __next__(self) -> Object:
        if self._existing and not self._closed.is_set():
            return {"type": "ADDED", "object": self._existing.popleft()}
        try:
            while (event := self._next_event())["type"] == "BOOKMARK":
                pass
        except (StopIteration, ApiError):
            self.close()
            raise
        return event

    def _next_event(self) -> Object:
        while not self._lines:
            if chunk := self._read():
                *lines, self._partial = (self._partial + chunk).split(b"\n")
                self._lines += filter(None, lines)
            else:
                self._resume()
        event = orjson.loads(self._lines.popleft())
        if event["type"] == "ERROR":
            raise ApiError(event["object"])
        self._version = dig(event, "object", "metadata", "resourceVersion") or self._version
        self._pause = 0
        return event

    def _left(self) -> float | None:
        return None if self._deadline is None else max(self._deadline - self._now(), 0)

    def _read(self) -> bytes:
        """What has already happened is still delivered once the time is up."""
        try:
            return self._stream.read(self._left())
        except TimeoutError:
            raise StopIteration from None

    def _resume(self) -> None:
        self._stream.close()
        self._partial = b""
        give_up = self._now() + OUTAGE_SECONDS
        while self._rest():
            try:
                self._stream = self._open_after(self._version)
            except ApiError as error:
                if error.code == 404 or error.status == CLOSED.as_object():
                    break
                passing = error.code == 429 or error.code >= 500
                if not passing or self._now() > give_up or self._left() == 0:
                    raise
            else:
                if not self._closed.is_set():
                    return
        raise StopIteration

    def _rest(self) -> bool:
        """Pause, for longer after each try that brought nothing. Says whether to try again."""
        left, pause = self._left(), self._pause
        self._pause = min(pause * 2 or _FIRST_PAUSE, _LONGEST_PAUSE)
        if left != 0:
            self._closed.wait(min(pause, left or pause))
        return left != 0 and not self._closed.is_set()

    def close(self) -> None:
        """End the watch; safe from any thread."""
        self._closed.set()
        self._stream.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
