"""Lists: order, sums, searches, and lists taken as sets."""

from collections.abc import Callable, Iterator
from functools import cmp_to_key
from itertools import pairwise
from math import isnan

from ..values import (
    CelError,
    Duration,
    Frame,
    Timestamp,
    Uint,
    Value,
    checked_int,
    checked_uint,
    contains,
    equal,
    no_overload,
    spend,
    traversal,
)
from .overloads import Estimator, Function, Operand, Overload, Size

_NUMBERS = (int, Uint, float)
_ORDERED = ("int", "uint", "double", "bool", "duration", "timestamp", "string", "bytes")
_ZEROS = {"int": 0, "uint": Uint(0), "double": 0.0, "duration": Duration(0)}
_ADDERS: dict[type, Function] = {
    int: lambda a, b: checked_int(a + b),
    Uint: lambda a, b: checked_uint(a + b),
    float: lambda a, b: a + b,
    Duration: lambda a, b: Duration(checked_int(a.key + b.key)),
}


def _compare(left: Value, right: Value) -> int:
    """1, 0 or -1; a pair that has no order counts as level."""
    if type(left) not in (*_NUMBERS, bool, str, bytes, Duration, Timestamp):
        raise no_overload()
    if type(left) is not type(right) and not (type(left) in _NUMBERS and type(right) in _NUMBERS):
        return 0
    if isinstance(left, Duration | Timestamp):
        left, right = left.key, right.key
    return (left > right) - (left < right)


def _extreme(name: str, sign: int) -> Function:
    def run(items: list[Value]) -> Value:
        if not items:
            raise CelError(f"{name} called on empty list")
        best = items[0]
        for item in items:
            best = item if _compare(item, best) == sign else best
        return best

    return run


def _summing(zero: Value) -> Function:
    def run(items: list[Value]) -> Value:
        total = items[0] if items else zero
        add = _ADDERS.get(type(total))
        if add is None or any(type(item) is not type(total) for item in items):
            raise no_overload()
        for item in items[1:]:
            total = add(total, item)
        return total

    return run


def _finder(positions: Callable[[int], range]) -> Function:
    return lambda frame, items, wanted: next(
        (at for at in positions(len(items)) if equal(items[at], wanted, frame)), -1
    )


def _walk_cost(items: list[Value], *_: Value) -> int:
    return sum(max(len(item) // 10, 1) if type(item) in (str, bytes) else 1 for item in items)


def _walk_estimate(items: Operand, *_: Operand) -> tuple[int, None]:
    if items.item is None:
        return traversal(items.most), None
    is_text = items.type.params[0].name in ("string", "bytes")
    return items.most * (1 + (traversal(items.item.most) if is_text else 0)), None


def _covers(frame: Frame, items: list[Value], wanted: list[Value]) -> bool:
    return all(contains(items, item, frame) for item in wanted)


def _set_function(name: str, run: Function, passes: int) -> Overload:
    return Overload(
        f"sets.{name}: list(A), list(A) -> bool",
        run,
        lambda a, b: 1 + passes * max(len(a), 1) * len(b),
        lambda a, b: (1 + passes * a.most * b.most, None),
        metered=True,
    )


def _is_sorted(items: list[Value]) -> bool:
    return all(_compare(left, right) <= 0 for left, right in pairwise(items))


def overloads() -> Iterator[Overload]:
    walk = (_walk_cost, _walk_estimate)
    for item in _ORDERED:
        yield Overload(f".isSorted: list({item}) -> bool", _is_sorted, *walk)
        yield Overload(f".min: list({item}) -> {item}", _extreme("min", -1), *walk)
        yield Overload(f".max: list({item}) -> {item}", _extreme("max", 1), *walk)
    for item, zero in _ZEROS.items():
        yield Overload(f".sum: list({item}) -> {item}", _summing(zero), *walk)
    yield Overload(".indexOf: list(A), A -> int", _finder(range), *walk, metered=True)
    backwards = _finder(lambda size: range(size - 1, -1, -1))
    yield Overload(".lastIndexOf: list(A), A -> int", backwards, *walk, metered=True)
    yield _set_function("contains", _covers, 1)
    yield _set_function("equivalent", lambda f, a, b: _covers(f, a, b) and _covers(f, b, a), 2)
    yield _set_function("intersects", lambda f, a, b: any(contains(a, x, f) for x in b), 1)


def sorted_by(keyed: list[tuple[Value, Value]]) -> list[Value]:
    if len({type(key) for key, _ in keyed}) > 1:
        raise CelError("list elements must have the same type")
    if any(type(key) is float and isnan(key) for key, _ in keyed):
        raise CelError("NaN values cannot be ordered")
    order = cmp_to_key(_compare)
    return [item for _, item in sorted(keyed, key=lambda pair: order(pair[0]))]


def _slice(items: list[Value], start: int, end: int) -> list[Value]:
    if start < 0 or end < 0:
        fault = "negative indexes not supported"
    elif start > end:
        fault = "start index must be less than or equal to end index"
    elif end > len(items):
        fault = f"list is length {len(items)}"
    else:
        return items[start:end]
    raise CelError(f"cannot slice({start}, {end}), {fault}")


def _flatten(frame: Frame, items: list[Value], depth: int = 1) -> list[Value]:
    if depth < 0:
        raise CelError("level must be non-negative")
    spend(frame, len(items))
    flat = []
    for item in items:
        flat += _flatten(frame, item, depth - 1) if depth and isinstance(item, list) else [item]
    return flat


def _distinct(frame: Frame, items: list[Value]) -> list[Value]:
    kept: list[Value] = []
    for item in items:
        if not contains(kept, item, frame):
            kept.append(item)
    return kept


def _new_list(power: int) -> tuple[Callable[..., int], Estimator]:
    """The cost and the estimate of making a list in linear or in quadratic time."""
    return (
        lambda items, *_: 11 + power * len(items) ** power,
        lambda items, *_: (11 + power * items.most**power, Size(0, items.most)),
    )


def _range_estimate(count: Operand) -> tuple[int, Size]:
    size = max(count.literal, 0) if type(count.literal) is int else 2**64 - 1
    return 11 + size, Size(size, size)


def extensions() -> Iterator[Overload]:
    """What 1.34 runs in stored expressions, and accepts in new ones from 1.35."""
    linear, quadratic = _new_list(1), _new_list(2)
    yield Overload(".slice: list(A), int, int -> list(A)", _slice, *linear)
    yield Overload(".reverse: list(A) -> list(A)", lambda items: items[::-1], *linear)
    yield Overload(".flatten: list(list(A)) -> list(A)", _flatten, *linear, metered=True)
    yield Overload(".flatten: list(dyn), int -> list(dyn)", _flatten, *linear, metered=True)
    yield Overload(".distinct: list(A) -> list(A)", _distinct, *quadratic, metered=True)
    yield Overload(
        "lists.range: int -> list(int)",
        lambda n: list(range(n)),
        lambda n: 11 + max(n, 0),
        _range_estimate,
    )
    for item in _ORDERED:
        signature = f".sort: list({item}) -> list({item})"
        yield Overload(signature, lambda items: sorted_by([(x, x) for x in items]), *quadratic)
