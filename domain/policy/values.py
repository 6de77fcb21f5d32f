"""Constants, numbers and text, as policies read and write them."""

import re
from fractions import Fraction

from ..json_types import Json, Object
from ..objects.quantity import parse_quantity
from ..objects.wording import float_text

_CONSTANTS = (
    *("string", "integer", "float", "boolean"),
    *("stringSlice", "integerSlice", "floatSlice", "stringMap"),
)
# Bounded, so that a few bytes cannot ask for a huge number.
_DECIMAL = r"[+-]?([0-9]{1,100}\.?[0-9]{0,100}|\.[0-9]{1,100})([eE][+-]?[0-9]{1,2})?"
_WORDS = {dict: "a map", list: "a list", str: "a string", bool: "a boolean", type(None): "null"}


def decimal(text: str) -> Fraction | None:
    return Fraction(text) if re.fullmatch(_DECIMAL, text) else None


def factor(given: int | str) -> Fraction | None:
    """An integer, or a string such as `0.5` or `50%`."""
    text = str(given).strip()
    number = decimal(text.removesuffix("%"))
    return number / 100 if number is not None and text.endswith("%") else number


def amount(value: Json) -> Fraction | None:
    """The exact value of a number, or of a string that reads as a quantity."""
    if type(value) is not str:
        return Fraction(str(value)) if type(value) in (int, float, Fraction) else None
    # The server reads a bare suffix such as `k` as zero, but here that is a word.
    quantity = parse_quantity(value) if re.match(r"[+-]?\.?[0-9]", value) else None
    return None if quantity is None else quantity.value


def constant_field(given: Object) -> str | None:
    return next((name for name in _CONSTANTS if name in given), None)


def constant(given: Object) -> Json:
    """The first value that is set in a valid constant, or None."""
    name = constant_field(given)
    if name == "floatSlice":
        return [float(text) for text in given[name]]
    return float(given[name]) if name == "float" else name and given[name]


def as_text(value: Json) -> str | None:
    """A string as it is, and a number or boolean as JSON. Nothing else has a text."""
    if type(value) is bool:
        return "true" if value else "false"
    if type(value) is float:
        return float_text(value, plain_below=21)
    return str(value) if type(value) in (str, int) else None


def type_name(value: Json) -> str:
    return _WORDS.get(type(value), "a number")
