"""Tells the built-in controllers which resources are in use, so that they need not watch the rest.

This is no part of the Kubernetes API, and no other client is answered. The stream has a line for
each resource that holds objects or is written to, and another if its type is defined anew.
"""

from collections.abc import Callable
from threading import Lock

from ...ports.kube_api import Request, Response
from ..runtime.wire import AGENT_MARK
from .catalog.resource_type import ResourceType
from .plane import Plane


def is_for_controllers(plane: Plane, request: Request) -> bool:
    return plane.has_controllers and AGENT_MARK in request.headers.text("User-Agent")


class InUse:
    def __init__(self, plane: Plane) -> None:
        self._plane, self._lock = plane, Lock()
        self._types: dict[str, ResourceType] = {}
        self._readers: dict[_Reader, None] = {}

    def note(self, type_: ResourceType) -> None:
        """A write to this type is about to be stored."""
        if self._types.get(type_.collection) is type_.stored_type:
            return
        with self._lock:
            self._types[type_.collection] = type_.stored_type
            readers = list(self._readers)
        for reader in readers:
            reader.tell([type_.collection])

    def follow(self) -> Response:
        from .streams import PolledStream

        wakeup = self._plane.pace.wakeup()
        reader = _Reader(wakeup.set, self._forget)
        with self._lock:
            self._readers[reader] = None
            written = list(self._types)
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
