"""Tells the built-in controllers which resources are in use, so that they need not watch the rest.

This is no part of the Kubernetes API, and no other client is answered. The stream has a line for
each resource that holds objects or is written to.
"""

from collections.abc import Callable
from threading import Lock

from ...ports.kube_api import Request, Response
from ..runtime.wire import AGENT_MARK
from .plane import Plane


def is_for_controllers(plane: Plane, request: Request) -> bool:
    return plane.has_controllers and AGENT_MARK in request.headers.text("User-Agent")


class InUse:
    def __init__(self, plane: Plane) -> None:
        self._plane, self._lock = plane, Lock()
        self._written: set[str] = set()
        self._readers: dict[_Reader, None] = {}

    def note(self, resource: str) -> None:
        """A write to this resource is about to be stored."""
        if resource in self._written:
            return
        with self._lock:
            self._written.add(resource)
            readers = list(self._readers)
        for reader in readers:
            reader.tell([resource])

    def follow(self) -> Response:
        from .streams import PolledStream

        wakeup = self._plane.pace.wakeup()
        reader = _Reader(wakeup.set, self._forget)
        with self._lock:
            self._readers[reader] = None
            written = self._written.copy()
        reader.tell(sorted({*written, *self._plane.store.occupied()}))
        return Response(200, stream=PolledStream(reader, wakeup))

    def _forget(self, reader: "_Reader") -> None:
        with self._lock:
            self._readers.pop(reader, None)


class _Reader:
    def __init__(self, wake: Callable[[], None], forget: Callable[["_Reader"], None]) -> None:
        self._wake, self._forget = wake, forget
        self._news: list[str] = []

    def tell(self, resources: list[str]) -> None:
        self._news += resources
        self._wake()

    def poll(self) -> bytes | None:
        news = self._news.copy()
        del self._news[: len(news)]
        return "".join(f"{resource}\n" for resource in news).encode() or None

    def due(self) -> None:
        return None

    def close(self) -> None:
        self._forget(self)
