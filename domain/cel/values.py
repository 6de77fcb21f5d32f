"""CEL's values at run time.

Plain JSON is already CEL: null, bool, int, double, string, bytes, list and map are Python's own.
Nothing here changes a value. An error is raised as `CelError`, which `&&`, `||` and the
quantifiers may absorb; `OverBudget` is absorbed by nothing.
"""

from collections.abc import Iterable
from itertools import islice
from math import ceil
from typing import Any, ClassVar, TypeAlias

from .types import DURATION, OPTIONAL, TIMESTAMP

Value: TypeAlias = Any
# The budget that is left, then the caller's bindings, then a slot for each macro variable.
Frame: TypeAlias = list[Any]

MIN_INT, MAX_INT, MAX_UINT = -(2**63), 2**63 - 1, 2**64 - 1
ABSENT: Value = object()
_LONGEST_SEARCH = 32


class CelError(Exception):
    """An evaluation failed, in the words of the real server."""


class OverBudget(Exception):
    """An evaluation has spent all that it may."""


def no_overload() -> CelError:
    return CelError("no such overload")


def spend(frame: Frame, cost: float) -> None:
    frame[0] -= cost
    if frame[0] < 0:
        raise OverBudget


def traversal(size: int) -> int:
    """The cost of reading `size` characters."""
    return ceil(size * 0.1)


class Uint(int):
    __slots__ = ()


class Opaque:
    """A value that only functions can look into. Two are equal if their `key`s are."""

    __slots__ = ("key",)
    type_name: ClassVar[str]

    def __init__(self, key: Any) -> None:
        self.key = key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Opaque) and type(other) is type(self) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.key!r})"


class TypeValue(Opaque):
    __slots__ = ()
    type_name = "type"


class Duration(Opaque):
    """Its key is in nanoseconds."""

    __slots__ = ()
    type_name = DURATION.name


class Timestamp(Opaque):
    """Its key is in nanoseconds since 1970; `offset`, in seconds, only affects how it prints."""

    __slots__ = ("offset",)
    type_name = TIMESTAMP.name

    def __init__(self, key: int, offset: int = 0) -> None:
        self.key = key
        self.offset = offset


class Optional(Opaque):
    """Its key is the value, or `ABSENT`."""

    __slots__ = ()
    type_name = OPTIONAL


NONE = Optional(ABSENT)


class Record:
    """An object whose fields are worked out when they are asked for."""

    __slots__ = ()
    type_name: ClassVar[str] = "map"

    def get(self, name: str, default: Value, /) -> Value:
        raise NotImplementedError

    def entries(self) -> dict[Value, Value]:
        """All of its fields, for when `dyn` lets it be used as a map."""
        return {}

    def equals(self, other: Value, frame: Frame) -> bool:
        return self is other

    def __len__(self) -> int:
        return 0


class Unordered(list[Value]):
    """A list whose schema gives it an equality and a concatenation of its own."""

    __slots__ = ()

    def equals(self, other: list[Value], frame: Frame) -> bool:
        raise NotImplementedError

    def joined(self, other: list[Value], frame: Frame) -> list[Value]:
        raise NotImplementedError


_NATIVE = {
    type(None): "null_type",
    bool: "bool",
    int: "int",
    Uint: "uint",
    float: "double",
    str: "string",
    bytes: "bytes",
}
_NUMBERS = (int, Uint, float)


def class_name(cls: type) -> str:
    """The name of the CEL type whose values have this class."""
    if cls in _NATIVE:
        return _NATIVE[cls]
    if issubclass(cls, Opaque | Record):
        return cls.type_name
    return "list" if issubclass(cls, list) else "map" if issubclass(cls, dict) else cls.__name__


def type_name(value: Value) -> str:
    return class_name(type(value))


def checked_int(number: int) -> int:
    if MIN_INT <= number <= MAX_INT:
        return number
    raise CelError("integer overflow")


def checked_uint(number: int) -> Uint:
    if 0 <= number <= MAX_UINT:
        return Uint(number)
    raise CelError("unsigned integer overflow")


def equal(left: Value, right: Value, frame: Frame) -> bool:
    """CEL's `==`. It pays for what it walks, since shared parts can make a cheap value huge."""
    cls, other = type(left), type(right)
    if cls in _NATIVE:
        if cls is other:
            if (cls is str or cls is bytes) and len(left) > 10:
                spend(frame, traversal(min(len(left), len(right))) - 1)
            return left == right
        if cls in _NUMBERS and other in _NUMBERS:
            return float(left) == float(right) if float in (cls, other) else left == right
        return False
    if isinstance(left, list):
        if not isinstance(right, list) or len(left) != len(right):
            return False
        if isinstance(left, Unordered):
            return left.equals(right, frame)
        return all_equal(zip(left, right, strict=True), len(left), frame)
    if isinstance(left, dict):
        if not isinstance(right, dict) or len(left) != len(right):
            return False
        return all_equal(((v, lookup(right, k)) for k, v in left.items()), len(left), frame)
    if isinstance(left, Record):
        return left.equals(right, frame)
    if cls is Optional and other is Optional:
        return equal(left.key, right.key, frame)
    return left == right


def all_equal(pairs: Iterable[tuple[Value, Value]], count: int, frame: Frame) -> bool:
    spend(frame, 0.5 + count * 0.1)
    return all(equal(left, right, frame) for left, right in pairs)


def contains(items: list[Value], wanted: Value, frame: Frame) -> bool:
    if type(wanted) is str and len(wanted) < 1000:
        return wanted in items
    return any(equal(wanted, item, frame) for item in items)


def lookup(mapping: dict[Value, Value], key: Value) -> Value:
    """The value under `key`, or `ABSENT`. Numbers find each other, but `true` is not 1."""
    if type(key) is str:
        return mapping.get(key, ABSENT)
    if not is_key(key) or key not in mapping:
        return ABSENT
    if key in (0, 1):
        stored = next((each for each in islice(mapping, _LONGEST_SEARCH) if each == key), key)
        if (type(stored) is bool) != (type(key) is bool):
            return ABSENT
    return mapping[key]


def is_key(value: Value) -> bool:
    return type(value) in _NATIVE or isinstance(value, Duration | Timestamp | TypeValue)
