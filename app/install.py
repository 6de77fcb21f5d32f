"""What `Client.install` takes, and what it gives back."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol, Self

if TYPE_CHECKING:
    from ..ports.kube_api import KubeApi
    from .server.plane import Plane


class Installable(Protocol):
    def _install(self, api: "KubeApi", plane: "Plane | None") -> Callable[[], object]:
        """Start, and return how to stop. Only an embedded cluster has a `plane`."""


class Handle:
    """Something that has been installed. Leaving a `with` block stops it."""

    def __init__(self, stop: Callable[[], object], stopped: Callable[["Handle"], object]) -> None:
        self._stops, self._stopped = [stop], stopped

    def stop(self) -> None:
        """Remove it, and raise what it died of. Safe from any thread, any number of times."""
        try:
            stop = self._stops.pop()
        except IndexError:
            return
        try:
            stop()
        finally:
            self._stopped(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
