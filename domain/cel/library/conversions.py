"""From one type to another."""

import re
from collections.abc import Iterator
from math import isinf

from ...objects.wording import float_text
from ..values import (
    MAX_INT,
    MAX_UINT,
    MIN_INT,
    CelError,
    TypeValue,
    Uint,
    Value,
    checked_int,
    checked_uint,
    traversal,
    type_name,
)
from .overloads import Overload, Size, reading

_BOOLS = {
    **dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True),
    **dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False),
}
_HEXADECIMAL = r"[+-]?0x([\da-f]+\.?[\da-f]*|\.[\da-f]+)p[+-]?\d+"


def unconvertible(to: str) -> CelError:
    return CelError(f"type conversion error from 'string' to '{to}'")


def plain_text(value: Value) -> str:
    if type(value) is bool:
        return "true" if value else "false"
    return float_text(value) if type(value) is float else str(value)


def _parse_integer(text: str, name: str, least: int, most: int) -> int:
    found = re.fullmatch("([+-]?)0*([0-9]{1,20})", text)
    if not found or (found[1] and not least) or not least <= int(found[1] + found[2]) <= most:
        raise unconvertible(name)
    return int(found[1] + found[2])


def _parse_double(text: str) -> float:
    lower = text.lower()
    if re.fullmatch("nan|[+-]?inf(inity)?", lower):
        return float(lower)
    try:
        if len(text) < 2000 and re.fullmatch(_HEXADECIMAL, lower, re.ASCII):
            return float.fromhex(lower)
        if text.isascii() and text == text.strip() and not isinf(float(text)):
            return float(text)
    except (OverflowError, ValueError):
        pass
    raise unconvertible("double")


def _parse_bool(text: str) -> bool:
    if text not in _BOOLS:
        raise unconvertible("bool")
    return _BOOLS[text]


def _double_to_int(number: float) -> int:
    if not MIN_INT < number < MAX_INT:
        raise CelError("integer overflow")
    return int(number)


def _double_to_uint(number: float) -> Uint:
    if not 0 <= number <= MAX_UINT:
        raise CelError("unsigned integer overflow")
    return Uint(number)


def decode(octets: bytes) -> str:
    try:
        return octets.decode()
    except UnicodeDecodeError:
        raise CelError("invalid UTF-8 in bytes, cannot convert to string") from None


def _long_text(text: str) -> int:
    """Parsing costs 1 on the real server; here a very long text has to cost its time."""
    return 1 + len(text) // 100


def overloads() -> Iterator[Overload]:
    for name in ("bool", "bytes", "double", "duration", "int", "string", "timestamp", "uint"):
        yield Overload(f"{name}: {name} -> {name}", lambda value: value)
    yield Overload("dyn: A -> dyn", lambda value: value)
    yield Overload("type: A -> type(A)", lambda value: TypeValue(type_name(value)))
    yield Overload("bool: string -> bool", _parse_bool)
    yield Overload("int: uint -> int", lambda number: checked_int(int(number)))
    yield Overload("int: double -> int", _double_to_int)
    yield Overload(
        "int: string -> int", lambda t: _parse_integer(t, "int", MIN_INT, MAX_INT), _long_text
    )
    yield Overload("uint: int -> uint", checked_uint)
    yield Overload("uint: double -> uint", _double_to_uint)
    yield Overload(
        "uint: string -> uint", lambda t: Uint(_parse_integer(t, "uint", 0, MAX_UINT)), _long_text
    )
    yield Overload("double: int -> double", float)
    yield Overload("double: uint -> double", float)
    yield Overload("double: string -> double", _parse_double, _long_text)
    for name in ("bool", "int", "uint", "double"):
        yield Overload(f"string: {name} -> string", plain_text)
    yield Overload(
        "string: bytes -> string",
        decode,
        reading,
        lambda octets: (traversal(octets.most), Size(octets.least // 4, octets.most)),
    )
    yield Overload(
        "bytes: string -> bytes",
        lambda text: text.encode(errors="replace"),
        reading,
        lambda text: (traversal(text.most), Size(text.least, text.most * 4)),
    )
