"""Amounts such as `500m` and `1Gi`: their value, and the one way the server writes each."""

import math
import re
from fractions import Fraction
from typing import Literal, TypeAlias

from attrs import field, frozen

Notation: TypeAlias = Literal["decimal", "binary", "exponent"]

_DECIMAL = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_DECIMAL_SUFFIX = {power: suffix for suffix, power in _DECIMAL.items()}
_BINARY = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
_LARGEST_BINARY = 2**63 - 1
# Keeps a few bytes of input from asking for a number of unbounded size.
_MOST_DIGITS = 1000
_parts = re.compile(r"([+-]?)([0-9]*)(?:\.([0-9]*))?([eEinumkKMGTP]*[+-]?[0-9]*)").fullmatch


@frozen(order=True)
class Quantity:
    """Quantities compare by value. `spelling` is the input, where the server would keep it."""

    value: Fraction
    notation: Notation = field(default="decimal", eq=False, order=False)
    spelling: str = field(default="", eq=False, order=False)

    def __add__(self, other: "Quantity") -> "Quantity":
        return Quantity(self.value + other.value, self.notation if self.value else other.notation)

    def __sub__(self, other: "Quantity") -> "Quantity":
        return Quantity(self.value - other.value, self.notation if self.value else other.notation)

    def scaled(self, power: int = 0) -> int:
        """The amount in units of 10**power, rounded away from zero: -3 gives thousandths."""
        amount = math.ceil(abs(self.value) / Fraction(10) ** power)
        return -amount if self.value < 0 else amount

    def rounded_up(self, power: int) -> "Quantity":
        value = self.scaled(power) * Fraction(10) ** power
        return self if value == self.value else Quantity(value, self.notation)

    def __str__(self) -> str:
        if self.spelling or not self.value:
            return self.spelling or "0"
        if self.notation == "binary" and self.value.denominator == 1 and abs(self.value) >= 1024:
            amount, step = self.value.numerator, 0
            while amount % 1024 == 0 and step < len(_BINARY) - 1:
                amount, step = amount // 1024, step + 1
            return f"{amount}{_BINARY[step]}"
        amount, power = self.scaled(-9), -9
        while amount % 1000 == 0:
            amount, power = amount // 1000, power + 3
        if power and (self.notation == "exponent" or power not in _DECIMAL_SUFFIX):
            return f"{amount}e{power}"
        return f"{amount}{_DECIMAL_SUFFIX[power]}"


def _suffix(text: str) -> tuple[Notation, int] | None:
    if text in _DECIMAL:
        return "decimal", _DECIMAL[text]
    if text in _BINARY:
        return "binary", _BINARY.index(text)
    digits = text[2:] if text[1:2] in ("+", "-") else text[1:]
    if text[0] in "eE" and digits.isdigit() and abs(int(text[1:])) <= _MOST_DIGITS:
        return "exponent", int(text[1:])
    return None


def parse_quantity(text: str) -> Quantity | None:
    parts = _parts(text) if 0 < len(text) <= _MOST_DIGITS else None
    suffix = parts and _suffix(parts[4])
    if not parts or not suffix:
        return None
    notation, power = suffix
    whole, decimals = parts[2].lstrip("0") or "0", parts[3] or ""
    digits = whole + decimals
    value = Fraction(int(digits), 10 ** len(decimals))
    if notation == "binary":
        value = min(value * 1024**power, Fraction(_LARGEST_BINARY))
        kept = not decimals and int(whole) % 8 != 0 and len(whole) + 3 * power < 15
    else:
        value *= Fraction(10) ** power
        scale = power - len(decimals)
        tidy = scale % 3 == 0 and not digits.endswith("000") and digits[0] != "0"
        kept = tidy and scale >= -9 and len(digits) <= 18
    signed = -value if parts[1] == "-" else value
    return Quantity(signed, notation, text if kept else "").rounded_up(-9)


def why_not_a_quantity(text: str) -> str:
    if parts := text and _parts(text):
        if len(text) > _MOST_DIGITS:
            return f"a quantity may have at most {_MOST_DIGITS} characters"
        if re.fullmatch("[eE][+-]?[0-9]{1,18}", parts[4]):
            return f"a quantity's exponent must be from -{_MOST_DIGITS} to {_MOST_DIGITS}"
        return "unable to parse quantity's suffix"
    pattern = "^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$"
    return f"quantities must match the regular expression '{pattern}'"
