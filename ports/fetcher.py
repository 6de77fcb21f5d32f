"""The one way out: every HTTP call that a cluster makes goes through a `Fetcher`."""

from collections.abc import Callable, Mapping
from typing import Protocol

from attrs import field, frozen

from .kube_api import Response


@frozen
class Fetch:
    """One outgoing HTTP request."""

    method: str
    url: str
    body: bytes = b""
    headers: Mapping[str, str] = field(factory=dict, repr=False)
    # Seconds for the whole exchange, from looking up the host to the last byte of the reply.
    timeout: float = field(default=10, kw_only=True)
    # PEM certificates to trust in place of the system's.
    ca_bundle: bytes = field(default=b"", kw_only=True)
    # The name that the server's certificate must have, if that is not the URL's host.
    server_name: str = field(default="", kw_only=True)
    # The longest body of a reply, in bytes.
    max_reply: int = field(default=64 * 1024 * 1024, kw_only=True)
    # A PEM certificate chain and its key, to show to a server that asks for one.
    client_identity: bytes = field(default=b"", kw_only=True, repr=False)
    # Header fields to send after the body.
    trailers: Mapping[str, str] = field(factory=dict, kw_only=True, repr=False)
    # Is asked about each IP address that the host's name gives, before that address is used.
    may_dial: Callable[[str], bool] | None = field(default=None, kw_only=True)


class Fetcher(Protocol):
    """Calls webhooks and whatever else lies outside the cluster."""

    def fetch(self, request: Fetch, /) -> Response:
        """The whole reply, whatever its status. Follows no redirect and uses no proxy.

        Trailers that the reply's `Trailer` header announces are given among its headers.

        Raises `TimeoutError` once `request.timeout` has passed, and another `OSError` if there is
        no reply for any other reason. Safe from any thread, and no call waits for another.
        """
