"""IP addresses and ranges of them."""

import re
from collections.abc import Iterator
from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import TypeAlias

from ...objects.wording import quote
from ..values import CelError, Opaque, no_overload, traversal
from .overloads import Function, Overload, one_pass, reading, succeeds

Address: TypeAlias = IPv4Address | IPv6Address

# A method, to the ranges for which it is true.
_RANGES = {
    "isUnspecified": "0.0.0.0/32 ::/128",
    "isLoopback": "127.0.0.0/8 ::1/128",
    "isLinkLocalUnicast": "169.254.0.0/16 fe80::/10",
    "isLinkLocalMulticast": "224.0.0.0/24 " + " ".join(f"ff{n:x}2::/16" for n in range(16)),
}
_NOT_GLOBAL = (
    "0.0.0.0/32 255.255.255.255/32 127.0.0.0/8 169.254.0.0/16 224.0.0.0/4 ::/127 fe80::/10 ff00::/8"
)


class Ip(Opaque):
    __slots__ = ()
    type_name = "net.IP"


class Cidr(Opaque):
    """Its key is its address, as it was written, and the length of its prefix."""

    __slots__ = ()
    type_name = "net.CIDR"


def _address(text: str) -> Address | str:
    try:
        return ip_address(text)
    except ValueError:
        return f"ParseAddr({quote(text)}): {_address_fault(text)}"


def _address_fault(text: str) -> str:
    separator = re.search("[.:%]", text)
    if not separator or separator[0] == "%":
        return "missing IPv6 address" if separator else "unable to parse IP"
    if separator[0] == ":":
        return _ipv6_fault(text)
    position = 0
    for count, field in enumerate(text.split(".")):
        digits = field[: len(field) - len(field.lstrip("0123456789"))]
        if count > 3 and field:
            return "IPv4 address too long"
        if len(digits) > 1 and digits[0] == "0":
            return "IPv4 field has octet with leading zero"
        if int(digits[:4] or 0) > 255:
            return "IPv4 field has value >255"
        if digits != field:
            return f"unexpected character (at {quote(text[position + len(digits) :])})"
        if not field:
            rest = text[position:] or "."
            return f"IPv4 field must have at least one digit (at {quote(rest)})"
        position += len(field) + 1
    return "IPv4 address too short"


def _ipv6_fault(text: str) -> str:
    if found := re.search("(?<=:::)|(?<=:)(?=[^0-9a-fA-F:])|^(?=[^0-9a-fA-F:]|:[^:])", text):
        rest = text[found.start() - (text[: found.start()].endswith(":::")) :]
        return f"each colon-separated field must have at least one digit (at {quote(rest)})"
    if re.search("[0-9a-fA-F]{5}", text):
        return f"each group must have 4 or less digits (at {quote(text)})"
    if found := re.search("[^0-9a-fA-F:]", text):
        return f"unexpected character, want colon (at {quote(text[found.start() :])})"
    if text.count("::") > 1:
        return f"multiple :: in address (at {quote(text[text.rindex('::') + 1 :])})"
    return "address string too short"


def _ip(text: str) -> Ip:
    address = _address(text)
    if isinstance(address, str):
        raise CelError(
            f"IP Address {quote(text)} parse error during conversion from string: {address}"
        )
    if isinstance(address, IPv6Address) and address.scope_id:
        raise CelError(f"IP address {quote(text)} with zone value is not allowed")
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        raise CelError(f"IPv4-mapped IPv6 address {quote(text)} is not allowed")
    return Ip(address)


def _cidr(text: str) -> Cidr:
    failed = "network address parse error during conversion from string: "
    written, slash, length = text.rpartition("/")
    address = _address(written)
    if not slash or isinstance(address, str):
        fault = str(address) if slash else "no '/'"
    elif "%" in written:
        fault = "IPv6 zones cannot be present in a prefix"
    elif not re.fullmatch("0|[1-9][0-9]{0,17}", length):
        fault = f"bad bits after slash: {quote(length)}"
    elif int(length) > address.max_prefixlen:
        fault = "prefix length out of range"
    elif isinstance(address, IPv6Address) and address.ipv4_mapped:
        raise CelError(f"{failed}IPv4-mapped IPv6 address {quote(text)} is not allowed")
    else:
        return Cidr((address, int(length)))
    raise CelError(f"{failed}{failed}netip.ParsePrefix({quote(text)}): {fault}")


def _within(ranges: str) -> Function:
    return lambda ip: any(ip.key in network for network in _networks(ranges))


@cache
def _networks(ranges: str) -> list[IPv4Network | IPv6Network]:
    return [ip_network(each) for each in ranges.split()]


def _masked(cidr: Cidr) -> Cidr:
    address, length = cidr.key
    spare = address.max_prefixlen - length
    return Cidr((type(address)(int(address) >> spare << spare), length))


def _contains_ip(cidr: Cidr, ip: Ip | str) -> bool:
    if isinstance(ip, str) and not succeeds(_ip)(ip):
        raise no_overload()
    address = (_ip(ip) if isinstance(ip, str) else ip).key
    same_family = address.version == cidr.key[0].version
    return same_family and _masked(Cidr((address, cidr.key[1]))) == _masked(cidr)


def _contains_cidr(cidr: Cidr, other: Cidr | str) -> bool:
    address, length = (_cidr(other) if isinstance(other, str) else other).key
    return length >= cidr.key[1] and _contains_ip(cidr, Ip(address))


def _containment(name: str, run: Function, parsed: str, cost: int) -> Iterator[Overload]:
    yield Overload(f".{name}: CIDR, {parsed} -> bool", run, estimate=lambda *_: (cost, None))
    yield Overload(
        f".{name}: CIDR, string -> bool",
        run,
        lambda _, text: 1 + reading(text),
        lambda _, text: (cost + traversal(text.most), None),
    )


def overloads() -> Iterator[Overload]:
    yield Overload("ip: string -> IP", _ip, reading, one_pass)
    yield Overload("isIP: string -> bool", succeeds(_ip), reading, one_pass)
    yield Overload(
        "ip.isCanonical: string -> bool",
        lambda text: str(_ip(text).key) == text,
        lambda text: traversal(2 * len(text)),
        lambda text: (traversal(2 * text.most), None),
    )
    yield Overload("string: IP -> string", lambda ip: str(ip.key))
    yield Overload(".family: IP -> int", lambda ip: ip.key.version)
    for name, ranges in _RANGES.items():
        yield Overload(f".{name}: IP -> bool", _within(ranges))
    yield Overload(".isGlobalUnicast: IP -> bool", lambda ip: not _within(_NOT_GLOBAL)(ip))
    yield Overload("cidr: string -> CIDR", _cidr, reading, one_pass)
    yield Overload("isCIDR: string -> bool", succeeds(_cidr), reading, one_pass)
    yield Overload("string: CIDR -> string", lambda cidr: "{}/{}".format(*cidr.key))
    yield Overload(".ip: CIDR -> IP", lambda cidr: Ip(cidr.key[0]))
    yield Overload(".prefixLength: CIDR -> int", lambda cidr: cidr.key[1])
    yield Overload(".masked: CIDR -> CIDR", _masked)
    yield from _containment("containsIP", _contains_ip, "IP", 4)
    yield from _containment("containsCIDR", _contains_cidr, "CIDR", 7)
