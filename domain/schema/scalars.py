"""Readers for the built-in types that are not structs, lists or maps."""

import binascii
import re
from functools import lru_cache

from ..json_types import Json
from ..objects.times import ZERO_TIME, format_moment, parse_moment
from .reading import Converting, Dropped, Mismatch, Reader

_BASE64 = "(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"


def _exactly(kind: type, name: str) -> Reader:
    def read(value: Json, _: Dropped) -> Json:
        if type(value) is not kind:
            raise Mismatch.of(value, name)
        return value

    return read


def _integer(bits: int) -> Reader:
    name, bound = f"int{bits}", 1 << bits - 1

    def read(value: Json, dropped: Dropped) -> int:
        if type(value) is int and -bound <= value < bound:
            return value
        if type(value) not in (int, float):
            raise Mismatch.of(value, name)
        if type(dropped) is Converting and value % 1 == 0:
            return (int(value) + bound) % (2 * bound) - bound
        raise Mismatch(f"number {value}", name, value)

    return read


def _parsing_itself(read: Reader, value: Json) -> Json:
    """A type with a parser of its own reads the same after any kind of patch."""
    try:
        return read(value, [])
    except Mismatch as mismatch:
        raise Mismatch(mismatch.problem, mismatch.wanted) from None


_string, _int32 = _exactly(str, "string"), _integer(32)


def plain_number(value: float) -> float:
    """A whole number loses its `.0`, as it does on its way through the real server."""
    return int(value) if value % 1 == 0 and -(2**63) <= value < 2**63 else float(value)


def _float64(value: Json, _: Dropped) -> float:
    if type(value) not in (int, float):
        raise Mismatch.of(value, "float64")
    return plain_number(value)


def _bytes(value: Json, _: Dropped) -> str:
    if type(value) is list and all(type(byte) is int and 0 <= byte < 256 for byte in value):
        return binascii.b2a_base64(bytes(value), newline=False).decode()
    if type(value) is not str:
        raise Mismatch.of(value, "[]uint8")
    text = value.replace("\n", "").replace("\r", "")
    try:
        data = binascii.a2b_base64(text, strict_mode=True)
    except ValueError:
        data = None
    # Python takes padding after a whole group, which Go does not.
    if data is None or len(text) != (len(data) + 2) // 3 * 4:
        raise Mismatch(f"illegal base64 data at input byte {_first_bad_byte(text)}")
    return binascii.b2a_base64(data, newline=False).decode()


def _first_bad_byte(text: str) -> int:
    stray = re.search("[^A-Za-z0-9+/=]", text)
    whole_groups = re.match(_BASE64, text)
    return stray.start() if stray else whole_groups.end() if whole_groups else 0


def _time(*, micro: bool) -> Reader:
    @lru_cache(maxsize=256)  # An object's times are read again at each of its updates.
    def canonical(value: str) -> str | None:
        moment = parse_moment(value)
        if moment is None or (micro and not re.match(r".{19}[.,]\d{6}\D", value)):
            from ..objects.time_faults import why_not_a_time

            raise Mismatch(why_not_a_time(value, micro=micro))
        text = format_moment(moment, micro=micro)
        return None if text.startswith(ZERO_TIME[:-1]) else text

    def read(value: Json, _: Dropped) -> str | None:
        text = value if type(value) is str else _parsing_itself(_string, value)
        return canonical(text) if len(text) < 40 else canonical.__wrapped__(text)

    return read


@lru_cache(maxsize=2048)
def canonical_quantity(text: str, finest: int = -9) -> str:
    """The stored spelling of a quantity, rounded up to a multiple of 10**finest."""
    from ..objects.quantity import parse_quantity, why_not_a_quantity

    quantity = parse_quantity(text)
    if quantity is None:
        raise Mismatch(why_not_a_quantity(text))
    return str(quantity.rounded_up(finest))


def quantity_reader(finest: int) -> Reader:
    def read(value: Json, _: Dropped) -> str:
        text = value if type(value) is str else str(value) if type(value) in (int, float) else "?"
        return canonical_quantity(text.strip(), finest)

    return read


def _int_or_string(value: Json, _: Dropped) -> str | int:
    return value if type(value) is str else _parsing_itself(_int32, value)


def _anything(value: Json, _: Dropped) -> Json:
    return value


# Each type's reader, and what stands for it when it is null or left out.
SCALARS: dict[str, tuple[Reader, Json]] = {
    "string": (_string, ""),
    "bool": (_exactly(bool, "bool"), False),
    "int32": (_int32, 0),
    "int64": (_integer(64), 0),
    "float64": (_float64, 0),
    "bytes": (_bytes, None),
    "meta.v1.Time": (_time(micro=False), None),
    "meta.v1.MicroTime": (_time(micro=True), None),
    "resource.Quantity": (quantity_reader(-9), "0"),
    "intstr.IntOrString": (_int_or_string, 0),
    "runtime.RawExtension": (_anything, None),
    "meta.v1.FieldsV1": (_anything, None),
    "apiextensions.v1.JSON": (_anything, None),
}
