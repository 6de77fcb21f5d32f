"""Which hosts a policy may call.

A namespaced policy may call only a host that the operator has listed, spelt as it is listed. No
policy may reach a link-local address, where clouds hand out credentials, unless that very address
is listed: whoever controls a listed name could point it there.
"""

import re
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple, Self
from urllib.parse import unquote, urlsplit, urlunsplit

from attrs import frozen

from .needs import Unavailable

_PORTS = {"http": 80, "https": 443}
_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")
_UNSAFE = re.compile(r"[\x00-\x1f\x7f]")
_NUMBER = re.compile(r"0x[0-9a-f]+|0[0-7]*|[1-9][0-9]*")


class Origin(NamedTuple):
    scheme: str
    host: str  # a name in lower case, or an address in its usual spelling
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Destination(NamedTuple):
    origin: Origin
    url: str  # without the login, so that no other parser can find another host in it
    login: tuple[str, str] | None


def read_url(url: str) -> Destination:
    """Raises `Unavailable`, without quoting `url`, which may hold a secret."""
    try:
        parts = urlsplit(url)
        host, port = _spelt(parts.hostname or ""), parts.port
        if parts.scheme not in _PORTS or port == 0 or _UNSAFE.search(url):
            raise ValueError
    except ValueError:
        raise Unavailable("the URL is not like http://HOST/PATH or https://HOST/PATH") from None
    name, password = unquote(parts.username or ""), unquote(parts.password or "")
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="")
    origin = Origin(parts.scheme, host, port or _PORTS[parts.scheme])
    return Destination(origin, urlunsplit(bare), (name, password) if name or password else None)


@frozen
class Hosts:
    """The operator's list. An entry without a port stands for every port."""

    listed: frozenset[tuple[str, int | None]] = frozenset()

    @classmethod
    def parse(cls, entries: Iterable[str]) -> Self:
        """Raises `ValueError` for an entry that is not HOST or HOST:PORT."""
        if isinstance(entries, str):
            raise ValueError(f"the allowed hosts are a list, such as [{entries!r}]")
        return cls(frozenset(map(_entry, entries)))

    def check(self, origin: Origin, *, confined: bool) -> None:
        """Raise `Unavailable` if the text of a URL shows that it may not be called."""
        if confined and not self._lists(origin.host, origin.port):
            raise Unavailable(
                f"an OverridePolicy may call only the allowed hosts, and {origin} is not one"
            )
        if not self.may_dial(origin.port, origin.host):
            raise Unavailable(f"{origin} is link-local, and is not one of the allowed hosts")

    def may_dial(self, port: int, host: str) -> bool:
        address = _address(host)
        return address is None or not address.is_link_local or self._lists(str(address), port)

    def _lists(self, host: str, port: int) -> bool:
        return (host, None) in self.listed or (host, port) in self.listed


def _entry(text: str) -> tuple[str, int | None]:
    try:
        if not isinstance(text, str):
            raise ValueError
        if address := _address(text):
            return str(address), None
        parts = urlsplit(f"//{text}")
        if parts.netloc != text or "@" in text or parts.port == 0:
            raise ValueError
        return _spelt(parts.hostname or ""), parts.port
    except ValueError:
        raise ValueError(f"an allowed host is HOST or HOST:PORT, not {text!r}") from None


def _spelt(host: str) -> str:
    name = host.encode("idna").decode().lower().removesuffix(".")
    if address := _address(name):
        return str(address)
    if not _NAME.fullmatch(name):
        raise ValueError
    return name


def _address(host: str) -> IPv4Address | IPv6Address | None:
    if ":" not in host:
        return _loose_ipv4(host)
    try:
        address = ip_address(host.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _loose_ipv4(host: str) -> IPv4Address | None:
    """Resolvers also take octal and hexadecimal parts, and a last one that fills what is left."""
    parts = host.split(".")
    if len(parts) > 4 or len(host) > 255 or not all(map(_NUMBER.fullmatch, parts)):
        return None
    *first, last = (int(p, 16 if "x" in p else 8 if p[0] == "0" else 10) for p in parts)
    try:
        return IPv4Address(bytes(first) + last.to_bytes(4 - len(first)))
    except (ValueError, OverflowError):
        return None
