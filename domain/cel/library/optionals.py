"""Values that may be missing."""

from collections.abc import Iterator

from ..values import ABSENT, NONE, CelError, Duration, Optional, Timestamp, Value, no_overload
from .overloads import Overload

_YEAR_ONE = Timestamp(-62135596800 * 10**9)


def _value(optional: Optional) -> Value:
    if optional.key is ABSENT:
        raise CelError("optional.none() dereference")
    return optional.key


def _unless_zero(value: Value) -> Optional:
    return Optional(value) if value and value not in (Duration(0), _YEAR_ONE) else NONE


def _unwrap(optionals: list[Value]) -> list[Value]:
    if not all(type(each) is Optional for each in optionals):
        raise no_overload()
    return [each.key for each in optionals if each.key is not ABSENT]


def overloads() -> Iterator[Overload]:
    yield Overload("optional.of: A -> optional(A)", Optional)
    yield Overload("optional.ofNonZeroValue: A -> optional(A)", _unless_zero)
    yield Overload("optional.none: -> optional(A)", lambda: NONE)
    yield Overload(".hasValue: optional(A) -> bool", lambda optional: optional.key is not ABSENT)
    yield Overload(".value: optional(A) -> A", _value)
    yield Overload(".first: list(A) -> optional(A)", lambda xs: Optional(xs[0]) if xs else NONE)
    yield Overload(".last: list(A) -> optional(A)", lambda xs: Optional(xs[-1]) if xs else NONE)
    for name in ("optional.unwrap", ".unwrapOpt"):
        yield Overload(
            f"{name}: list(optional(A)) -> list(A)", _unwrap, lambda xs: 1 + len(xs) // 10
        )
