"""What a cluster knows of the world beyond it: its Services, and the code that it calls."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from ...ports.fetcher import Fetcher
    from .admission.inquiry import Inquiry

Function: TypeAlias = Callable[["Inquiry"], "Inquiry"]


def _no_fetcher() -> "Fetcher":
    raise OSError("this cluster makes no outgoing calls")


class Outside:
    def __init__(self) -> None:
        self.fetcher: Callable[[], Fetcher] = _no_fetcher
        # While this is set no webhook is called, and a response warns of each that would have been.
        self.skips_webhooks = False
        # Installed functions, in order. Readers take no lock: a change replaces the dictionary.
        self.mutators: dict[object, Function] = {}
        self.validators: dict[object, Function] = {}
        # Set when the cluster begins to close: from then on, what is installed stays in force.
        self.is_sealed = False
        self._endings: dict[object, Callable[[], None]] = {}
        self._lock = threading.Lock()
        self._urls: dict[tuple[str, str, int | None], str] = {}
        self._skipped = threading.local()

    def add_function(
        self, function: Function, *, mutating: bool, at_end: Callable[[], None]
    ) -> Callable[[], None]:
        """Returns what removes it again. `at_end` runs once: then, or when the cluster closes."""
        token = object()

        def remove() -> None:
            if self.is_sealed:
                return
            with self._lock:
                self.mutators = {k: f for k, f in self.mutators.items() if k is not token}
                self.validators = {k: f for k, f in self.validators.items() if k is not token}
            self._end(token)

        with self._lock:
            self._endings[token] = at_end
            if mutating:
                self.mutators = self.mutators | {token: function}
            else:
                self.validators = self.validators | {token: function}
        return remove

    def close(self) -> None:
        for token in list(self._endings):
            self._end(token)

    def _end(self, token: object) -> None:
        if at_end := self._endings.pop(token, None):
            at_end()

    def map_service(self, service: str, url: str | None) -> None:
        key = _service_key(service)
        if url is None:
            self._urls.pop(key, None)
        else:
            self._urls[key] = _base_url(url)

    def inherit_services(self, parent: "Outside") -> None:
        self._urls = parent._urls.copy()

    def service_url(self, namespace: str, name: str, port: int) -> str | None:
        return self._urls.get((namespace, name, port)) or self._urls.get((namespace, name, None))

    def note_skipped(self, warning: str) -> None:
        vars(self._skipped)[warning] = None

    def take_skipped(self) -> list[str]:
        """The warnings that this thread has noted since it last asked."""
        warnings = list(vars(self._skipped))
        vars(self._skipped).clear()
        return warnings


def _service_key(service: str) -> tuple[str, str, int | None]:
    namespace, _, rest = service.partition("/")
    name, has_port, port = rest.partition(":")
    good_port = port.isascii() and port.isdigit() and 0 < int(port) < 65536
    if not namespace or not name or "/" in name or (has_port and not good_port):
        raise ValueError(f"a service is NAMESPACE/NAME or NAMESPACE/NAME:PORT, not {service!r}")
    return namespace, name, int(port) if has_port else None


def _base_url(url: str) -> str:
    from urllib.parse import urlsplit

    try:
        parts = urlsplit(str(url))
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or parts.query or parts.fragment or parts.username is not None:
        raise ValueError(f"a service's URL is like https://127.0.0.1:8443, not {url!r}")
    return parts.geturl().rstrip("/")
