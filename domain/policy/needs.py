"""What evaluation asks the application for, and the answers that it takes."""

from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar

from attrs import field, frozen

from ..json_types import Object
from ..objects.labels import LabelSelector

T = TypeVar("T")
Pairs: TypeAlias = tuple[tuple[str, str], ...]


class Unavailable(Exception):
    """A need could not be met. The text reaches clients and logs, so it holds no credential."""


@frozen
class Scope:
    """Whether a kind is namespaced. The answer is a bool; an unknown kind is unavailable."""

    api_version: str
    kind: str


@frozen
class Lookup:
    """One object, or None: by `name`, or else the first match by namespace and name.

    The namespace and name are each fit to be one segment of a path.
    """

    api_version: str
    kind: str
    namespace: str  # empty for a cluster-scoped kind, and for a search of all namespaces
    name: str = ""
    selector: LabelSelector = field(factory=LabelSelector)


@frozen
class Credentials:
    """How to fetch a token. Those with equal `url`, `username` and `password` share one."""

    url: str
    username: str
    password: str = field(repr=False)
    # Seconds, from `expireDuration`, for an answer that has no `expireAt`.
    lifetime: float | None = None
    # Whether a namespaced policy asks, which may reach only the hosts that the operator lists.
    confined: bool = False


@frozen
class HttpCall:
    """One request, with its redirects. The answer is an `HttpReply`, whatever its status."""

    method: str
    url: str = field(repr=False)  # whole, with its query
    headers: Pairs = field(default=(), repr=False)
    body: bytes = field(default=b"", repr=False)
    trailers: Pairs = field(default=(), kw_only=True, repr=False)
    timeout: float = field(default=1, kw_only=True)  # seconds, redirects included
    confined: bool = field(default=False, kw_only=True)
    # At most one of these two is set, and gives `Authorization: Bearer`.
    token: str = field(default="", kw_only=True, repr=False)
    credentials: Credentials | None = field(default=None, kw_only=True)
    # PEM texts.
    ca: str = field(default="", kw_only=True, repr=False)
    client_certificate: str = field(default="", kw_only=True, repr=False)
    client_key: str = field(default="", kw_only=True, repr=False)


@frozen
class HttpReply:
    status: int
    headers: Pairs
    body: bytes
    trailers: Pairs = ()


@frozen
class Reach:
    """Whether `url` may be called, as far as its text shows. If not, it is unavailable."""

    url: str
    confined: bool


@frozen
class CueCheck:
    """Whether CUE text is sound while its inputs are open. If not, it is unavailable."""

    source: str


@frozen
class CueRun:
    """The JSON value of `expression`, once `source` has been unified with `data`."""

    source: str
    data: Object
    expression: str


Need: TypeAlias = Scope | Lookup | HttpCall | Reach | CueCheck | CueRun
Asking: TypeAlias = Generator[Need, Any, T]
