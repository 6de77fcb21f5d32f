"""Amounts such as `500m` and `1Gi`."""

from collections.abc import Iterator
from math import inf

from ...objects.quantity import parse_quantity, why_not_a_quantity
from ..values import MAX_INT, MIN_INT, CelError, Opaque
from .overloads import Overload, comparisons, one_pass, reading, succeeds


class Amount(Opaque):
    """Its key is a fraction. One that was written with decimals is no integer, even `1000m`."""

    __slots__ = ("is_whole",)
    type_name = "kubernetes.Quantity"

    def __init__(self, key: object, is_whole: bool) -> None:
        self.key = key
        self.is_whole = is_whole


def _quantity(text: str) -> Amount:
    parsed = parse_quantity(text)
    if parsed is None:
        raise CelError(why_not_a_quantity(text))
    number = text.rstrip("inumkKMGTPE").lower().partition("e")[0]
    whole, _, decimals = number.lstrip("+-0").partition(".")
    if parsed.notation == "binary":
        size = len(whole or "0") + 3 * ("KMGTPE".index(text[-2]) + 1)
        return Amount(parsed.value, not decimals and size < 15)
    last_digit = parse_quantity(f"1{text[len(number) :]}")
    is_whole = last_digit is not None and last_digit.value >= 10 ** len(decimals)
    return Amount(parsed.value, is_whole and len((whole or "0") + decimals) <= 18)


def _integer(amount: Amount) -> int:
    if not amount.is_whole or not MIN_INT <= amount.key <= MAX_INT:
        raise CelError("cannot convert value to integer")
    return int(amount.key)


def _double(amount: Amount) -> float:
    try:
        return float(amount.key)
    except OverflowError:
        return inf if amount.key > 0 else -inf


def _add(left: Amount, right: Amount | int, sign: int = 1) -> Amount:
    other = right if isinstance(right, Amount) else Amount(right, is_whole=True)
    is_whole = all(each.is_whole or not each.key for each in (left, other))
    return Amount(left.key + sign * other.key, is_whole)


def overloads() -> Iterator[Overload]:
    yield Overload("quantity: string -> Quantity", _quantity, reading, one_pass)
    yield Overload("isQuantity: string -> bool", succeeds(_quantity), reading, one_pass)
    yield Overload("sign: Quantity -> int", lambda amount: (amount.key > 0) - (amount.key < 0))
    yield Overload(".isInteger: Quantity -> bool", succeeds(_integer))
    yield Overload(".asInteger: Quantity -> int", _integer)
    yield Overload(".asApproximateFloat: Quantity -> double", _double)
    for other in ("Quantity", "int"):
        yield Overload(f".add: Quantity, {other} -> Quantity", _add)
        yield Overload(f".sub: Quantity, {other} -> Quantity", lambda a, b: _add(a, b, -1))
    yield from comparisons("Quantity", lambda amount: amount.key)
