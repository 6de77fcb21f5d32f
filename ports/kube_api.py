"""The one seam: a request goes in and a response comes out, whatever cluster is behind it."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from typing import Protocol, TypeAlias, runtime_checkable

from attrs import field, frozen

HeaderSource: TypeAlias = Mapping[str, str] | Iterable[tuple[str, str]]


class Headers(Mapping[str, str]):
    """HTTP headers: names ignore case, and a name that repeats reads as its values joined."""

    __slots__ = ("_values", "pairs")

    def __init__(self, source: HeaderSource = ()) -> None:
        # The usual types come first, as asking an abstract class is slow.
        if isinstance(source, dict):
            source = source.items()
        elif not isinstance(source, list) and isinstance(source, Mapping):
            source = source.pairs if isinstance(source, Headers) else source.items()
        self.pairs: tuple[tuple[str, str], ...] = tuple(source)
        self._values: dict[str, list[str]] = {}
        for name, value in self.pairs:
            self._values.setdefault(name.lower(), []).append(value)

    def get_all(self, name: str) -> list[str]:
        """Each value that was given for `name`, in order."""
        return list(self._values.get(name.lower(), ()))

    def text(self, name: str) -> str:
        """The value of `name`, or the empty string."""
        return ", ".join(self._values.get(name.lower(), ()))

    def __getitem__(self, name: str) -> str:
        return ", ".join(self._values[name.lower()])

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Headers({list(self.pairs)!r})"


_NO_HEADERS = Headers()


def _as_headers(source: HeaderSource | None) -> Headers:
    if source is None:
        return _NO_HEADERS
    return source if type(source) is Headers else Headers(source)


def _as_bytes(body: bytes | bytearray | memoryview | str | None) -> bytes:
    if type(body) is bytes:
        return body
    if isinstance(body, bytes | bytearray | memoryview):
        return bytes(body)
    if isinstance(body, str | None):
        return (body or "").encode()
    raise TypeError(f"a body is bytes or text, not {type(body).__name__}; encode it as JSON first")


class Stream(Protocol):
    """A body that arrives over time. It has one reader, sync or async.

    A chunk is never empty. It may hold several lines of a watch, or part of one.
    """

    def read(self, timeout: float | None = None) -> bytes:
        """The next chunk, or `b""` at the end.

        Raises `TimeoutError` if `timeout` seconds pass with neither; the stream stays usable.
        """

    async def aread(self, timeout: float | None = None) -> bytes:
        """As `read`, without blocking the event loop. Cancelling it loses nothing."""

    def close(self) -> None:
        """End the stream and wake its reader. Safe from any thread, any number of times."""

    def __iter__(self) -> Iterator[bytes]: ...

    def __aiter__(self) -> AsyncIterator[bytes]: ...


@runtime_checkable
class Tunnel(Stream, Protocol):
    """The stream of a 101 response: the connection itself, in both directions."""

    def write(self, data: bytes) -> None:
        """Send bytes, while another thread reads. Those that come after the end are dropped."""


@runtime_checkable
class Polled(Stream, Protocol):
    """A stream that needs no thread to wait for it, if it `is_prompt`."""

    @property
    def is_prompt(self) -> bool:
        """Whether it follows real time, and `poll` never blocks or runs foreign code."""

    def poll(self) -> bytes | None:
        """The next chunk, `b""` at the end, or None if there is none yet."""

    def on_wake(self, wake: Callable[[], object] | None) -> None:
        """Call `wake`, from any thread, when polling is worth it again."""

    def due(self) -> float | None:
        """The monotonic time at which to poll again even without that call."""


@frozen
class Request:
    """One HTTP request. `target` is the path and query, percent-encoded as on the wire."""

    method: str
    target: str
    body: bytes = field(default=b"", converter=_as_bytes)
    headers: Headers = field(default=_NO_HEADERS, converter=_as_headers)


@frozen
class Response:
    """One HTTP response: a whole `body`, or a `stream` that the caller must close."""

    status: int
    headers: Headers = field(default=_NO_HEADERS, converter=_as_headers)
    body: bytes = b""
    stream: Stream | None = None


class KubeApi(Protocol):
    """A Kubernetes API server."""

    def send(self, request: Request) -> Response:
        """Answer `request` as kube-apiserver would. Safe from any thread.

        A refusal is a response that holds a `Status`, never an exception. A watch returns at
        once, with a stream. Any other call may block while admission code runs, and that code
        may itself call `send`.

        A server that cannot be reached is 503. A write whose answer was lost is 504: it may have
        taken effect, and has not been sent again.
        """
