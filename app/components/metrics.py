"""Counters and gauges in Prometheus's text format.

prometheus-client ends every counter's name in `_total`, and the dashboards of those who come
from Kinitiras ask for names that do not.
"""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

from ...ports.kube_api import Request, Response

# The value of each series, by the values of its labels.
Series: TypeAlias = Mapping[tuple[str, ...], float]

_HEADERS = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}
_HELP_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n"})
_LABEL_ESCAPES = _HELP_ESCAPES | str.maketrans({'"': r"\""})


class Counter:
    """Safe from any thread."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._counts: dict[tuple[str, ...], float] = {} if labels else {(): 0}
        self._lock = threading.Lock()

    def inc(self, *labels: str, by: float = 1) -> None:
        with self._lock:
            self._counts[labels] = self._counts.get(labels, 0) + by

    def read(self) -> Series:
        with self._lock:
            return dict(self._counts)


class Metrics:
    """The metrics of one program, each named with `prefix`. Declare them before serving them."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self._families: list[tuple[str, str, str, Sequence[str], Callable[[], Series | float]]] = []

    def counter(self, name: str, meaning: str, labels: Sequence[str] = ()) -> Counter:
        counter = Counter(labels)
        self._families.append((self._prefix + name, "counter", meaning, labels, counter.read))
        return counter

    def gauge(
        self,
        name: str,
        meaning: str,
        read: Callable[[], Series | float],
        labels: Sequence[str] = (),
    ) -> None:
        """`read` is asked at each scrape, on its thread. Without labels it gives a number."""
        self._families.append((self._prefix + name, "gauge", meaning, labels, read))

    def text(self) -> str:
        return "".join(self._lines())

    def respond(self, request: Request) -> Response:
        """The answer to `GET /metrics`."""
        return Response(200, _HEADERS, self.text().encode(errors="replace"))

    def _lines(self) -> Iterator[str]:
        for name, kind, meaning, labels, read in self._families:
            yield f"# HELP {name} {meaning.translate(_HELP_ESCAPES)}\n# TYPE {name} {kind}\n"
            found = read()
            series = found if isinstance(found, Mapping) else {(): found}
            for values, number in sorted(series.items()):
                yield f"{name}{_selector(labels, values)} {number}\n"


def _selector(labels: Sequence[str], values: Sequence[str]) -> str:
    pairs = sorted(zip(labels, values, strict=True))
    text = ",".join(f'{label}="{value.translate(_LABEL_ESCAPES)}"' for label, value in pairs)
    return f"{{{text}}}" if text else ""
