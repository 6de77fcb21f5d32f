"""The requests of one outgoing call: the first, and the one that each redirect asks for."""

import re
from base64 import b64encode
from collections.abc import Mapping
from urllib.parse import urljoin

from attrs import evolve, field, frozen

from .hosts import Destination, Origin, read_url
from .needs import HttpCall, Pairs, Unavailable

REDIRECTS = frozenset({301, 302, 303, 307, 308})
_SAME_REQUEST = frozenset({307, 308})
_CREDENTIALS = frozenset({"authorization", "proxy-authorization", "cookie", "cookie2"})
# With these a policy could address another site at a listed host, or frame a second request.
_RESERVED = frozenset(
    {"host", "content-length", "transfer-encoding", "trailer", "connection", "upgrade"}
)
_WORD = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


@frozen
class Hop:
    method: str
    origin: Origin
    url: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)
    body: bytes = field(repr=False)
    trailers: Mapping[str, str] = field(repr=False)
    client_identity: str = field(repr=False)


def basic(username: str, password: str) -> str:
    return "Basic " + b64encode(f"{username}:{password}".encode()).decode()


def first_hop(call: HttpCall, destination: Destination, token: str) -> Hop:
    """Raises `Unavailable` for a method or header that would not stay what it is."""
    if not _WORD.fullmatch(call.method):
        raise Unavailable(f"{call.method!r} is no HTTP method")
    pairs = call.headers
    others = tuple(pair for pair in pairs if pair[0].lower() != "authorization")
    if token:
        pairs = (*others, ("Authorization", f"Bearer {token}"))
    elif destination.login and others == pairs:
        pairs = (*others, ("Authorization", basic(*destination.login)))
    identity = "\n".join(filter(None, (call.client_certificate, call.client_key)))
    headers, trailers = _joined(pairs), _joined(call.trailers)
    return Hop(
        call.method, destination.origin, destination.url, headers, call.body, trailers, identity
    )


def next_hop(hop: Hop, status: int, location: str) -> Hop:
    """Credentials that have been dropped stay dropped, even on the way back to their origin."""
    try:
        destination = read_url(urljoin(hop.url, location))
    except (ValueError, Unavailable):
        raise Unavailable(f"{hop.origin} redirects to what is no HTTP URL") from None
    if destination.origin != hop.origin:
        headers, trailers = (
            _without(hop.headers, _CREDENTIALS),
            _without(hop.trailers, _CREDENTIALS),
        )
        hop = evolve(hop, headers=headers, trailers=trailers, client_identity="")
    if status not in _SAME_REQUEST and hop.method != "HEAD":
        headers = _without(hop.headers, frozenset({"content-type"}))
        hop = evolve(hop, method="GET", headers=headers, body=b"", trailers={})
    return evolve(hop, origin=destination.origin, url=destination.url)


def masked(text: str, hop: Hop) -> str:
    """`text`, which others wrote about a call, without the call's credentials and query."""
    values = [value for name, value in hop.headers.items() if name.lower() in _CREDENTIALS]
    secrets = [value.split(" ", 1)[-1] for value in values] + [hop.url.partition("?")[2]]
    for secret in filter(None, secrets):
        text = re.sub(rf"(?i)(?<![a-z0-9]){re.escape(secret)}(?![a-z0-9])", "***", text)
    return text


def _joined(pairs: Pairs) -> dict[str, str]:
    spelling: dict[str, str] = {}
    values: dict[str, list[str]] = {}
    for name, value in pairs:
        if not _WORD.fullmatch(name):
            raise Unavailable("the name of a header has a character that HTTP does not allow")
        if _NOT_TEXT.search(value):
            raise Unavailable(f"the header {name} has a control character in its value")
        if name.lower() not in _RESERVED:
            values.setdefault(spelling.setdefault(name.lower(), name), []).append(value.strip())
    return {n: ("; " if n.lower() == "cookie" else ", ").join(each) for n, each in values.items()}


def _without(headers: Mapping[str, str], names: frozenset[str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name.lower() not in names}
