"""Connections to one real cluster: TLS, the proxy, and a pool for each client certificate.

This is httpcore, the layer below httpx, because httpx rewrites paths.
"""

import ipaddress
import ssl
import threading
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any
from urllib.parse import SplitResult, unquote, urlsplit
from urllib.request import getproxies_environment

import httpcore

from ..http.trust import load_key_pair, trusting

if TYPE_CHECKING:
    from .settings import Settings

_IDLE_CONNECTIONS, _IDLE_SECONDS = 16, 30


class _NamedContext(ssl.SSLContext):
    """Asks for `server_name`, which httpcore's own option forgets to do behind a proxy."""

    server_name = ""

    def wrap_socket(self, *arguments: Any, **options: Any) -> ssl.SSLSocket:
        return super().wrap_socket(*arguments, **self._named(options))

    def wrap_bio(self, *arguments: Any, **options: Any) -> ssl.SSLObject:
        return super().wrap_bio(*arguments, **self._named(options))

    def _named(self, options: dict[str, Any]) -> dict[str, Any]:
        return options | {"server_hostname": self.server_name} if self.server_name else options


class Pools:
    """Raises `ValueError` for settings with which no connection could be made."""

    def __init__(self, settings: "Settings") -> None:
        self._settings = settings
        server = settings.server if "://" in settings.server else f"https://{settings.server}"
        self._server = _parse(server, "server", ("https", "http"))
        self.host = self._server.netloc.rpartition("@")[2]
        self.address = f"{self._server.scheme}://{self.host}"
        self._proxy = _proxy(settings.proxy or _ambient_proxy(self._server))
        self._lock = threading.Lock()
        self._pools: dict[bytes, httpcore.ConnectionPool] = {}
        self._latest: httpcore.ConnectionPool | None = None
        self.showing(b"")

    def url(self, target: str) -> httpcore.URL:
        server = self._server
        return httpcore.URL(
            scheme=server.scheme,
            host=(server.hostname or "").encode("idna"),
            port=server.port,
            target=(server.path.rstrip("/") + target).encode(),
        )

    def showing(self, certificate: bytes) -> httpcore.ConnectionPool:
        with self._lock:
            if certificate not in self._pools:
                try:
                    pool = self._open(certificate)
                except ValueError:
                    if self._latest is None:
                        raise
                    return self._latest  # A pair of files is half way through its rotation.
                self._retire_idle()
                self._pools[certificate] = pool
                self._latest = pool if certificate else self._latest
            return self._pools[certificate]

    def close(self) -> None:
        with self._lock:
            for pool in self._pools.values():
                pool.close()

    def _retire_idle(self) -> None:
        for certificate, pool in list(self._pools.items()):
            outdated = certificate and pool is not self._latest
            if outdated and all(each.is_idle() for each in pool.connections):
                self._pools.pop(certificate).close()

    def _open(self, certificate: bytes) -> httpcore.ConnectionPool:
        return httpcore.ConnectionPool(
            ssl_context=self._context(certificate) if self._server.scheme == "https" else None,
            proxy=self._proxy,
            max_connections=None,
            max_keepalive_connections=_IDLE_CONNECTIONS,
            keepalive_expiry=_IDLE_SECONDS,
        )

    def _context(self, certificate: bytes) -> ssl.SSLContext:
        context = _NamedContext(ssl.PROTOCOL_TLS_CLIENT)
        context.server_name = self._settings.server_name
        try:
            if self._settings.verify:
                trusting(self._settings.authority, context)
            else:
                context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        except (ssl.SSLError, ValueError):
            raise ValueError("the certificate authority holds no PEM certificate") from None
        try:
            if certificate:
                load_key_pair(context, certificate)
        except ssl.SSLError:
            why = "the client certificate and key are not a matching, unencrypted PEM pair"
            raise ValueError(why) from None
        return context


def _parse(url: str, what: str, schemes: tuple[str, ...]) -> SplitResult:
    with suppress(ValueError):
        parts = urlsplit(url)
        usable = parts.scheme in schemes and parts.port != 0 and " " not in url
        if usable and (parts.hostname or "").encode("idna"):
            return parts
    shown = url.rpartition("@")[2]
    raise ValueError(f"the {what} must be a URL with {' or '.join(schemes)}, not {shown!r}")


def _proxy(url: str) -> httpcore.Proxy | None:
    if not url:
        return None
    parts = _parse(url if "://" in url else f"http://{url}", "proxy", ("http", "https", "socks5"))
    if parts.scheme == "socks5" and not find_spec("socksio"):
        raise ValueError("a socks5 proxy needs the package socksio")
    login = unquote(parts.username or "").encode(), unquote(parts.password or "").encode()
    return httpcore.Proxy(
        f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
        auth=login if parts.username else None,
        ssl_context=trusting(b"") if parts.scheme == "https" else None,
    )


def _ambient_proxy(server: SplitResult) -> str:
    proxies = getproxies_environment()
    exempt = ["localhost", "127.0.0.0/8", "::1", *proxies.get("no", "").lower().split(",")]
    if any(_covers(rule.strip(), server) for rule in exempt):
        return ""
    return proxies.get(server.scheme, "")


def _covers(rule: str, server: SplitResult) -> bool:
    """An entry of NO_PROXY is `*`, a network, or a domain with or without a port."""
    host = server.hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host) in ipaddress.ip_network(rule, strict=False)
    domain = "." + rule.lstrip("*.")
    return rule == "*" or any(f".{each}".endswith(domain) for each in (host, server.netloc))
