"""What a library declares: signatures, the code behind them, and what they cost."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeAlias

from ..types import DURATION, OPTIONAL, TIMESTAMP, Type
from ..values import MAX_UINT, CelError, Frame, Value, class_name, spend, traversal


class Size(NamedTuple):
    least: int
    most: int


class Operand(NamedTuple):
    """What is known of an argument before it is run: its size, its items' size, its literal."""

    least: int
    most: int
    type: Type
    item: Size | None
    literal: Value


UNKNOWN = Size(0, MAX_UINT)
Function: TypeAlias = Callable[..., Value]
Estimator: TypeAlias = Callable[..., tuple[int, Size | None]]

_ALIASES = {
    "A": "?A",
    "B": "?B",
    "timestamp": TIMESTAMP.name,
    "duration": DURATION.name,
    "optional": OPTIONAL,
    **{name: f"net.{name}" for name in ("IP", "CIDR")},
    **{name: f"kubernetes.{name}" for name in ("URL", "Quantity", "Semver", "NamedFormat")},
}
# The real server names neither these functions nor, for these types, an operator, when none fits.
_TERSE = ("!_", "@in", "contains", "startsWith", "endsWith", "matches", "find", "findAll")
_RECEIVERS = ("string", TIMESTAMP.name, DURATION.name)


class Overload:
    """One signature, written `name: type, type -> type`, with a leading dot for a method.

    A call costs 1 unless `cost`, given the arguments, says otherwise; that is paid before `run`
    starts. A `metered` function is given the frame first, to pay as it goes. `estimate` is given
    an `Operand` for each argument, and returns the most it can cost and the size of the result.
    """

    __slots__ = ("estimate", "is_generic", "member", "metered", "name", "params", "result", "run")

    def __init__(
        self,
        signature: str,
        run: Function,
        cost: Callable[..., int] | None = None,
        estimate: Estimator | None = None,
        *,
        metered: bool = False,
    ) -> None:
        name, _, shape = signature.partition(": ")
        params, _, result = shape.partition("-> ")
        self.name = name.removeprefix(".")
        self.member = name.startswith(".")
        self.params = tuple(_type(each) for each in params.strip().split(", ") if each)
        self.result = _type(result)
        self.is_generic = any(map(_is_generic, (*self.params, self.result)))
        self.run = _charging(run, cost, metered) if cost else run
        self.metered = metered or cost is not None
        self.estimate = estimate

    def takes(self, names: list[str]) -> bool:
        pairs = zip(self.params, names, strict=True)
        return all(param.name in (name, "dyn") or param.is_variable for param, name in pairs)


@cache
def _type(text: str) -> Type:
    """Reads `map(A,list(B))`, in which only the last parameter may have parameters."""
    name, _, inner = text.partition("(")
    params = inner[:-1].split(",", 1) if name == "map" else [inner[:-1]] if inner else []
    return Type(_ALIASES.get(name, name), *map(_type, params))


@cache
def _is_generic(type_: Type) -> bool:
    return type_.is_variable or any(map(_is_generic, type_.params))


def _charging(run: Function, cost: Callable[..., int], metered: bool) -> Function:
    def charged(frame: Frame, *args: Value) -> Value:
        spend(frame, cost(*args) - 1)
        return run(frame, *args) if metered else run(*args)

    return charged


class Dispatch(dict[tuple[type, ...], tuple[Function, bool]]):
    """From the classes of some arguments to the code for them, and whether it is metered."""

    def __init__(self, family: list[Overload], candidates: tuple[Overload, ...]) -> None:
        self.name = family[0].name
        self.family = family
        self.candidates = candidates

    def __missing__(self, classes: tuple[type, ...]) -> tuple[Function, bool]:
        names = [class_name(cls) for cls in classes]
        for overload in self.candidates:
            if overload.takes(names):
                return self.setdefault(classes, (overload.run, overload.metered))
        raise CelError(f"no such overload{self._detail(names)}")

    def _detail(self, names: list[str]) -> str:
        if self.name in _TERSE:
            return ""
        if self.name[0] != "_" and self.name not in ("-_", "size"):
            return f": {self.name}({', '.join(names)})"
        known = (*_RECEIVERS, *(overload.params[0].name for overload in self.family))
        return "" if names[0] in known else f": {self.name}"


def reading(text: str | bytes, *_: Value) -> int:
    """The cost of one pass over the first argument."""
    return traversal(len(text))


def one_pass(text: Operand, *_: Operand) -> tuple[int, None]:
    return traversal(text.most), None


def one_copy(text: Operand, *_: Operand) -> tuple[int, Size]:
    return traversal(text.most), Size(text.least, text.most)


def comparisons(type_: str, key: Function) -> list[Overload]:
    """The three methods by which quantities and versions are ordered."""
    pair = f"{type_}, {type_}"
    return [
        Overload(f".isLessThan: {pair} -> bool", lambda a, b: key(a) < key(b)),
        Overload(f".isGreaterThan: {pair} -> bool", lambda a, b: key(a) > key(b)),
        Overload(f".compareTo: {pair} -> int", lambda a, b: (key(a) > key(b)) - (key(a) < key(b))),
    ]


def succeeds(parse: Function) -> Function:
    def run(*args: Value) -> bool:
        try:
            parse(*args)
        except CelError:
            return False
        return True

    return run
