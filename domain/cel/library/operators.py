"""Arithmetic, comparison, membership and size."""

import operator
from collections.abc import Callable, Iterator
from math import copysign, inf, isnan, nan

from ..values import (
    ABSENT,
    MIN_INT,
    CelError,
    Frame,
    Record,
    Unordered,
    Value,
    checked_int,
    checked_uint,
    contains,
    lookup,
    spend,
    traversal,
)
from .overloads import Function, Operand, Overload, Size

_ORDERINGS = {"_<_": operator.lt, "_<=_": operator.le, "_>_": operator.gt, "_>=_": operator.ge}
_FLAT = ("kubernetes.Quantity", "kubernetes.Semver", "net.IP", "net.CIDR")


def _quotient(left: int, right: int) -> int:
    if right == 0:
        raise CelError("division by zero")
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def _remainder(left: int, right: int) -> int:
    if right == 0:
        raise CelError("modulus by zero")
    if left == MIN_INT and right == -1:
        raise CelError("integer overflow")
    return left - right * _quotient(left, right)


def _divide_doubles(left: float, right: float) -> float:
    if right != 0:
        return left / right
    return nan if left == 0 or isnan(left) else copysign(inf, left) * copysign(1, right)


def _within(check: Callable[[int], int], operation: Function) -> Function:
    return lambda left, right: check(operation(left, right))


def _as_doubles(compare: Function) -> Function:
    def run(left: float, right: float) -> bool:
        if isnan(left) or isnan(right):
            raise CelError("NaN values cannot be ordered")
        return compare(float(left), float(right))

    return run


def _by_key(compare: Function) -> Function:
    return lambda left, right: compare(left.key, right.key)


def _concatenate(frame: Frame, left: list[Value], right: list[Value]) -> list[Value]:
    # The real server joins lazily, for 1. A copy has to cost enough to bound memory.
    spend(frame, (len(left) + len(right)) // 10)
    return left.joined(right, frame) if isinstance(left, Unordered) else left + right


def _has_key(key: Value, owner: dict[Value, Value] | Record) -> bool:
    return lookup(owner.entries() if isinstance(owner, Record) else owner, key) is not ABSENT


def _shorter(left: Value, right: Value) -> int:
    return traversal(min(len(left), len(right)))


def _shorter_estimate(left: Operand, right: Operand) -> tuple[int, None]:
    return traversal(min(left.most, right.most)), None


def _equality_estimate(left: Operand, right: Operand) -> tuple[int, None]:
    if left.type == right.type and left.type.name.startswith(("kubernetes.", "net.")):
        sizes = {"kubernetes.URL": right.most, "kubernetes.NamedFormat": 64}
        return (1 if left.type.name in _FLAT else traversal(sizes.get(left.type.name, 1))), None
    return _shorter_estimate(left, right)


def _sum_estimate(left: Operand, right: Operand) -> tuple[int, Size]:
    size = Size(left.least + right.least, left.most + right.most)
    return traversal(min(size.most, 2**64 - 1)), size


def _compiled_inline(*_: Value) -> Value:
    raise AssertionError("the compiler has a closure of its own for this")


def _arithmetic() -> Iterator[Overload]:
    exact = {"_+_": operator.add, "_-_": operator.sub, "_*_": operator.mul}
    for name, operation in {**exact, "_/_": _quotient, "_%_": _remainder}.items():
        yield Overload(f"{name}: int, int -> int", _within(checked_int, operation))
        yield Overload(f"{name}: uint, uint -> uint", _within(checked_uint, operation))
    for name, operation in {**exact, "_/_": _divide_doubles}.items():
        yield Overload(f"{name}: double, double -> double", operation)
    yield Overload("-_: int -> int", lambda number: checked_int(-number))
    yield Overload("-_: double -> double", operator.neg)
    for text in ("string", "bytes"):
        signature = f"_+_: {text}, {text} -> {text}"
        yield Overload(
            signature, operator.add, lambda a, b: traversal(len(a) + len(b)), _sum_estimate
        )
    yield Overload(
        "_+_: list(A), list(A) -> list(A)",
        _concatenate,
        estimate=lambda a, b: (1, _sum_estimate(a, b)[1]),
        metered=True,
    )


def _orderings() -> Iterator[Overload]:
    for name, compare in _ORDERINGS.items():
        for pair in ("int, int", "bool, bool", "uint, uint", "int, uint", "uint, int"):
            yield Overload(f"{name}: {pair} -> bool", compare)
        for pair in (
            "double, double",
            "double, int",
            "double, uint",
            "int, double",
            "uint, double",
        ):
            yield Overload(f"{name}: {pair} -> bool", _as_doubles(compare))
        for text in ("string", "bytes"):
            yield Overload(f"{name}: {text}, {text} -> bool", compare, _shorter, _shorter_estimate)
        for time in ("timestamp", "duration"):
            yield Overload(f"{name}: {time}, {time} -> bool", _by_key(compare))


def overloads() -> Iterator[Overload]:
    yield from _arithmetic()
    yield from _orderings()
    yield Overload("!_: bool -> bool", operator.not_)
    yield Overload("_==_: A, A -> bool", _compiled_inline, estimate=_equality_estimate)
    yield Overload("_!=_: A, A -> bool", _compiled_inline, estimate=_shorter_estimate)
    for signature in (
        "_?_:_: bool, A, A -> A",
        "_[_]: list(A), int -> A",
        "_[_]: map(A,B), A -> B",
        "_[_]: optional(list(A)), int -> optional(A)",
        "_[_]: optional(map(A,B)), A -> optional(B)",
        "_[?_]: list(A), int -> optional(A)",
        "_[?_]: map(A,B), A -> optional(B)",
        "_[?_]: optional(list(A)), int -> optional(A)",
        "_[?_]: optional(map(A,B)), A -> optional(B)",
        ".or: optional(A), optional(A) -> optional(A)",
        ".orValue: optional(A), A -> A",
    ):
        yield Overload(signature, _compiled_inline)
    yield Overload(
        "@in: A, list(A) -> bool",
        lambda frame, item, items: contains(items, item, frame),
        lambda _, items: len(items),
        lambda _, items: (items.most, None),
        metered=True,
    )
    yield Overload("@in: A, map(A,B) -> bool", _has_key)
    for sized in ("string", "bytes", "list(A)", "map(A,B)"):
        yield Overload(f"size: {sized} -> int", len)
        yield Overload(f".size: {sized} -> int", len)
