"""URLs and their parts."""

import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import quote, unquote_plus, unquote_to_bytes

from ...objects import wording
from ...schema.formats import Uri, escape_fault, matches_format, parse_request_uri
from ..values import CelError, Opaque
from .overloads import Overload, one_copy, reading


class Url(Opaque):
    """Its key is its `Uri` and its fragment."""

    __slots__ = ()
    type_name = "kubernetes.URL"


def _checked(text: str) -> Uri:
    parsed = parse_request_uri(text)
    if isinstance(parsed, str):
        raise CelError(
            f"URL parse error during conversion from string: parse {wording.quote(text)}: {parsed}"
        )
    return parsed


def _url(text: str) -> Url:
    _checked(text)
    address, _, fragment = text.partition("#")
    if address.startswith("//") and not address.startswith("///"):
        return Url((_checked(f"x:{address}")._replace(scheme=""), fragment))
    return Url((_checked(address), fragment))


def _host_and_port(url: Url) -> tuple[str, str]:
    host, colon, port = url.key[0].host.rpartition(":")
    if not colon or port.strip("0123456789"):
        host, port = url.key[0].host, ""
    return host[1:-1] if host.startswith("[") and host.endswith("]") else host, port


def _escaped_path(url: Url) -> str:
    path = url.key[0].path
    if re.fullmatch(r"[-\w.~!$&'()*+,;=:@\[\]%/]*", path, re.ASCII):
        return path
    return quote(unquote_to_bytes(path), safe="$&+,/:;=@")


def _query(url: Url) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for pair in url.key[0].query.split("&"):
        if pair and ";" not in pair and not escape_fault(pair):
            key, _, value = pair.partition("=")
            values.setdefault(unquote_plus(key), []).append(unquote_plus(value))
    return values


def overloads() -> Iterator[Overload]:
    yield Overload("url: string -> URL", _url, reading, one_copy)
    yield Overload(
        "isURL: string -> bool", partial(matches_format, "uri"), lambda text: 1 + len(text) // 100
    )
    yield Overload(".getScheme: URL -> string", lambda url: url.key[0].scheme)
    yield Overload(".getHost: URL -> string", lambda url: url.key[0].host)
    yield Overload(".getHostname: URL -> string", lambda url: _host_and_port(url)[0])
    yield Overload(".getPort: URL -> string", lambda url: _host_and_port(url)[1])
    yield Overload(
        ".getEscapedPath: URL -> string", _escaped_path, lambda url: 1 + len(url.key[0].path) // 100
    )
    yield Overload(
        ".getQuery: URL -> map(string,list(string))",
        _query,
        lambda url: 1 + len(url.key[0].query) // 10,
    )
