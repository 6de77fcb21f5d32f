"""IP addresses and networks, read as older fields read them: numbers may have leading zeros."""

from typing import NamedTuple

IPV4, IPV6 = "IPv4", "IPv6"
BITS = {IPV4: 32, IPV6: 128}

_HEX = "0123456789abcdefABCDEF"


class Address(NamedTuple):
    family: str
    number: int
    leading_zeros: bool = False
    mapped: bool = False  # an IPv4 address that was written as IPv6

    def __str__(self) -> str:
        if self.family == IPV4:
            return ".".join(map(str, self.number.to_bytes(4, "big")))
        from ipaddress import IPv6Address

        return str(IPv6Address(self.number))


class Network(NamedTuple):
    address: Address  # as written, with any bits beyond the prefix
    length: int

    @property
    def size(self) -> int:
        return 1 << BITS[self.address.family] - self.length

    @property
    def first(self) -> Address:
        return Address(self.address.family, self.address.number & -self.size)

    def holds(self, address: Address) -> bool:
        same_family = address.family == self.address.family
        return same_family and address.number & -self.size == self.first.number

    def __str__(self) -> str:
        return f"{self.first}/{self.length}"


def _decimal(text: str, most: int) -> int | None:
    if not (text.isascii() and text.isdigit()):
        return None
    number = int(text.lstrip("0")[:4] or "0")
    return number if number <= most else None


def _parse_v4(text: str) -> Address | None:
    parts = text.split(".")
    if len(parts) != 4:
        return None
    number = 0
    for part in parts:
        if (octet := _decimal(part, 255)) is None:
            return None
        number = number << 8 | octet
    address = Address(IPV4, number)
    return address if str(address) == text else Address(IPV4, number, leading_zeros=True)


def _parse_v6(text: str) -> Address | None:
    leading_zeros = False
    if "." in text:
        head, _, tail = text.rpartition(":")
        if (inner := _parse_v4(tail)) is None:
            return None
        text = f"{head}:{inner.number >> 16:x}:{inner.number & 0xFFFF:x}"
        leading_zeros = inner.leading_zeros
    left, gap, right = text.partition("::")
    before, after = (side.split(":") if side else [] for side in (left, right))
    missing = 8 - len(before) - len(after)
    if missing < 1 if gap else missing != 0:
        return None
    number = 0
    for group in (*before, *["0"] * missing, *after):
        if not group or group.strip(_HEX) or len(group.lstrip("0")) > 4:
            return None
        number = number << 16 | int(group, 16)
        leading_zeros |= len(group) > 4
    if number >> 32 == 0xFFFF:
        return Address(IPV4, number & 0xFFFFFFFF, leading_zeros, mapped=True)
    return Address(IPV6, number, leading_zeros)


def parse_ip(text: str) -> Address | None:
    """Read an address leniently."""
    return _parse_v6(text) if ":" in text else _parse_v4(text)


def parse_cidr(text: str) -> Network | None:
    """Read a network leniently."""
    host, _, suffix = text.partition("/")
    address, length = parse_ip(host), _decimal(suffix, 128 if ":" in host else 32)
    if address is None or length is None:
        return None
    if str(length) != suffix:
        address = address._replace(leading_zeros=True)
    if not address.mapped:
        return Network(address, length)
    if length >= 96:
        return Network(address, length - 96)
    return Network(address._replace(family=IPV6, number=0xFFFF << 32 | address.number), length)


def ip_family(text: str) -> str | None:
    address = parse_ip(text)
    return address.family if address else None


def cidr_family(text: str) -> str | None:
    network = parse_cidr(text)
    return network.address.family if network else None
