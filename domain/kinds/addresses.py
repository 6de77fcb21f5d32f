"""Ports, protocols, IP addresses, CIDRs and wildcard host names.

Older fields take addresses in a lenient form (leading zeros, IPv4 inside IPv6) and only warn of
it. Newer ones demand the canonical form. A function of one text is a `NameRule`.
"""

import re

from ..objects import names
from ..objects.field_errors import FieldError
from ..objects.ip import BITS, IPV4, Address, Network, parse_cidr, parse_ip
from ..objects.wording import quote
from .checks import in_range, named, one_of

PROTOCOLS = ("SCTP", "TCP", "UDP")
SERVICE_RANGE = Network(Address(IPV4, 0x0A60_0000), 16)  # 10.96.0.0/16

_NOT_AN_IP = "must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)"
_NOT_A_CIDR = "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)"
_WILDCARD = r"\*\.[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*"
_LETTERS = frozenset("abcdefghijklmnopqrstuvwxyz")
_PORT_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789-"


def legacy_ip(text: str) -> list[str]:
    return [] if parse_ip(text) else [_NOT_AN_IP]


def legacy_cidr(text: str) -> list[str]:
    return [] if parse_cidr(text) else [_NOT_A_CIDR]


def strict_ip(text: str) -> list[str]:
    address = parse_ip(text)
    if address is None:
        return [_NOT_AN_IP]
    if address.leading_zeros:
        return ["must not have leading 0s"]
    if address.mapped:
        return ["must not be an IPv4-mapped IPv6 address"]
    return [] if str(address) == text else [f"must be in canonical form ({quote(str(address))})"]


def strict_cidr(text: str) -> list[str]:
    network = parse_cidr(text)
    if network is None:
        return [_NOT_A_CIDR]
    if network.address.leading_zeros:
        return ["must not have leading 0s in IP or prefix length"]
    if network.address.mapped:
        return ["must not have an IPv4-mapped IPv6 address"]
    if network.address != network.first:
        return ["must not have bits set beyond the prefix length"]
    return [] if str(network) == text else [f"must be in canonical form ({quote(str(network))})"]


def ip_warnings(path: str, text: str) -> list[str]:
    """For a lenient field."""
    address = parse_ip(text)
    if address is None or str(address) == text:
        return []
    given, better = quote(text), quote(str(address))
    if address.leading_zeros or address.mapped:
        return [
            f"{path}: non-standard IP address {given} "
            f"will be considered invalid in a future Kubernetes release: use {better}"
        ]
    return [f"{path}: IPv6 address {given} should be in RFC 5952 canonical format ({better})"]


def cidr_warnings(path: str, text: str) -> list[str]:
    """For a lenient field."""
    network = parse_cidr(text)
    if network is None or str(network) == text:
        return []
    address, given, better = network.address, quote(text), quote(str(network))
    warnings = []
    if address.number != network.first.number:
        host = quote(f"{address}/{BITS[address.family]}")
        warnings.append(
            f"{path}: CIDR value {given} is ambiguous in this context "
            f"(should be {better} or {host}?)"
        )
    if address.leading_zeros or address.mapped:
        warnings.append(
            f"{path}: non-standard CIDR value {given} "
            f"will be considered invalid in a future Kubernetes release: use {better}"
        )
    return warnings or [
        f"{path}: IPv6 CIDR value {given} should be in RFC 5952 canonical format ({better})"
    ]


def endpoint_ip(text: str) -> list[str]:
    """A lenient address to which traffic can be sent from another machine."""
    address = parse_ip(text)
    if address is None:
        return [_NOT_AN_IP]
    number, is_v4 = address.number, address.family == IPV4
    if number == 0:
        return [f"may not be unspecified ({text})"]
    if number >> 24 == 127 if is_v4 else number == 1:
        return ["may not be in the loopback range (127.0.0.0/8, ::1/128)"]
    if number >> 16 == 0xA9FE if is_v4 else number >> 118 == 0xFE80 >> 6:
        return ["may not be in the link-local range (169.254.0.0/16, fe80::/10)"]
    if number >> 8 == 0xE00000 if is_v4 else number >> 112 & 0xFF0F == 0xFF02:
        return ["may not be in the link-local multicast range (224.0.0.0/24, ff02::/10)"]
    return []


def wildcard_subdomain(text: str) -> list[str]:
    problems = names.at_most(text, 253)
    if re.fullmatch(_WILDCARD, text):
        return problems
    rule = (
        "a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS subdomain, "
        "which must consist of lower case alphanumeric characters, '-' or '.' "
        "and end with an alphanumeric character"
    )
    return [*problems, names.pattern_message(rule, _WILDCARD, "*.example.com")]


def qualified_domain(text: str) -> list[str]:
    """A name of at least two labels, which may end in a dot."""
    text = text.removesuffix(".")
    if problems := names.dns_subdomain(text):
        return [",".join(problems)]
    if "." not in text:
        return ["should be a domain with at least two segments separated by dots"]
    return next(([",".join(p)] for p in map(names.dns_label, text.split(".")) if p), [])


def port_name(text: str) -> list[str]:
    problems = names.at_most(text, 15)
    if not text or text.strip(_PORT_NAME_CHARACTERS):
        problems.append("must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)")
    if _LETTERS.isdisjoint(text):
        problems.append("must contain at least one letter (a-z)")
    if "--" in text:
        problems.append("must not contain consecutive hyphens")
    if text.startswith("-") or text.endswith("-"):
        problems.append("must not begin or end with a hyphen")
    return problems


def validate_port(path: str, number: int | None) -> list[FieldError]:
    return in_range(path, number, 1, 65535)


def validate_port_or_name(path: str, port: int | str | None) -> list[FieldError]:
    return named(path, port, port_name) if isinstance(port, str) else validate_port(path, port)


def validate_protocol(path: str, protocol: str | None) -> list[FieldError]:
    return one_of(path, protocol, PROTOCOLS)
