"""A checked tree to closures.

The fixed costs of a stretch that always runs whole are added up here and paid once, where the
stretch begins: at the root, at a branch, or at a round of a loop. Only loops and functions whose
cost depends on their arguments look at the budget, since nothing else can run for long.
"""

from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

from . import access, macros
from .library import Library, regex
from .library.overloads import Dispatch
from .macros import Run
from .syntax import Node
from .values import ABSENT, CelError, Frame, Optional, Record, Value, contains, equal, no_overload

FIRST_SLOT = 2
_CONVERSIONS = ("bool", "bytes", "double", "duration", "dyn", "int", "string", "timestamp", "uint")
_PATTERNED = ("matches", "find", "findAll")


class Code(NamedTuple):
    run: Run
    cost: int
    constant: Value = ABSENT


class Compiler:
    """`compile` raises `CelError` if a part that is worked out ahead of time fails."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self.slots: dict[str, int] = {}
        self.slot_count = 0
        self.mentioned: set[str] = set()

    def compile(self, node: Node) -> Code:
        return _RULES[node.kind](self, node)

    def literal(self, node: Node) -> Code:
        return _constant(node.value)

    def name(self, node: Node) -> Code:
        name = node.name
        if name in self.slots:
            return Code(itemgetter(self.slots[name]), 1)
        self.mentioned.add(name)

        def run(frame: Frame) -> Value:
            try:
                return frame[1][name]
            except KeyError:
                raise CelError(f"no such attribute(s): {name}") from None

        return Code(run, 1)

    def select(self, node: Node) -> Code:
        (operand, cost, _), name = self.compile(node.args[0]), node.name

        def run(frame: Frame) -> Value:
            owner = operand(frame)
            if type(owner) is dict or isinstance(owner, Record):
                found = owner.get(name, ABSENT)
                if found is not ABSENT:
                    return found
            return access.read(owner, name)

        return Code(run, cost + 1)

    def maybe(self, node: Node) -> Code:
        (operand, cost, _), name = self.compile(node.args[0]), node.name
        return Code(lambda frame: access.read_optional(operand(frame), name), cost + 1)

    def has(self, node: Node) -> Code:
        (operand, cost, _), name = self.compile(node.args[0]), node.name

        def run(frame: Frame) -> bool:
            owner = operand(frame)
            if type(owner) is dict or isinstance(owner, Record):
                return owner.get(name, ABSENT) is not ABSENT
            return access.read_optional(owner, name).key is not ABSENT

        return Code(run, cost)

    def index(self, node: Node) -> Code:
        (owner, owner_cost, _), (key, key_cost, _) = map(self.compile, node.args)
        read = access.read if node.name == "_[_]" else access.read_optional
        return Code(lambda frame: read(owner(frame), key(frame)), owner_cost + key_cost + 1)

    def logic(self, node: Node) -> Code:
        operands = [(code.run, code.cost) for code in map(self.compile, node.args)]
        decisive = node.name == "_||_"
        neutral = not decisive

        def run(frame: Frame) -> bool:
            failure = None
            for operand, cost in operands:
                frame[0] -= cost
                try:
                    value = operand(frame)
                except CelError as error:
                    failure = failure or error
                    continue
                if value is decisive:
                    return decisive
                if value is not neutral:
                    failure = failure or no_overload()
            if failure:
                raise failure
            return neutral

        return Code(run, 0)

    def choice(self, node: Node) -> Code:
        (condition, cost, _), *branches = map(self.compile, node.args)
        then, otherwise = map(_paying, branches)
        truth = macros.truth
        return Code(lambda f: then(f) if truth(condition(f)) else otherwise(f), cost)

    def call(self, node: Node) -> Code:
        name, args = node.name, list(map(self.compile, node.args))
        if name in ("or", "orValue"):
            return _fallback(*args, unwrap=name == "orValue")
        cost = 1 + sum(arg.cost for arg in args)
        if name in ("_==_", "_!=_"):
            return Code(_equality(args[0].run, args[1].run, wanted=name == "_==_"), cost)
        if name == "@in" and isinstance(args[1].constant, list):
            return _membership(args[0], args[1].constant)
        if name in _PATTERNED and isinstance(args[1].constant, str):
            regex.compiled(args[1].constant)
        run = _applying(self.library.dispatch(name, node.overloads), [arg.run for arg in args])
        if name in _CONVERSIONS and args[0].constant is not ABSENT:
            return _constant(run([float("inf")]))
        return Code(run, cost)

    def aggregate(self, node: Node) -> Code:
        items = list(map(self.compile, node.args))
        build = _list if node.kind == "list" else _map
        run = build([item.run for item in items], node.value)
        if all(item.constant is not ABSENT for item in items):
            return _constant(run([]))
        base = 10 if node.kind == "list" else 30
        return Code(run, max(base, len(items) // 2) + sum(item.cost for item in items))

    def macro(self, node: Node) -> Code:
        source, outer = self.compile(node.args[0]), self.slots
        slots = [FIRST_SLOT + self.slot_count + offset for offset in range(len(node.value))]
        self.slot_count += len(slots)
        self.slots = {**outer, **dict(zip(node.value, slots, strict=True))}
        *conditions, body = map(self.compile, node.args[1:])
        self.slots = outer
        if node.name.startswith("opt"):
            flat = node.name == "optFlatMap"
            run = macros.map_optional(source.run, slots[0], _paying(body), flat=flat)
            return Code(run, source.cost + 3)
        loop, once, per_round = macros.LOOPS[node.name]
        if conditions:
            each = macros.rounds(source.run, slots, conditions[0].cost + 1, conditions[0].run)
            run = loop(each, _paying(Code(body.run, body.cost + per_round - 1)))
        else:
            cost = max(body.cost + per_round * (node.name not in macros.PAID_WHEN_TRUE), 1)
            run = loop(macros.rounds(source.run, slots, cost, None), body.run)
        return Code(run, source.cost + min(once, 2))


def _constant(value: Value) -> Code:
    return Code(lambda _: value, 0, value)


def _paying(code: Code) -> Run:
    inner, cost, _ = code

    def run(frame: Frame) -> Value:
        frame[0] -= cost
        return inner(frame)

    return run if cost else inner


def _equality(left: Run, right: Run, *, wanted: bool) -> Run:
    return lambda frame: equal(left(frame), right(frame), frame) is wanted


def _membership(item: Code, choices: list[Value]) -> Code:
    wanted = item.run
    return Code(lambda f: contains(choices, wanted(f), f), item.cost + len(choices) // 20)


def _applying(dispatch: Dispatch, args: list[Run]) -> Run:
    def run_any(frame: Frame) -> Value:
        values = [arg(frame) for arg in args]
        function, is_metered = dispatch[tuple(map(type, values))]
        return function(frame, *values) if is_metered else function(*values)

    if len(args) not in (1, 2):
        return run_any
    first, last = args[0], args[-1]

    def run_one(frame: Frame) -> Value:
        value = first(frame)
        function, is_metered = dispatch[type(value),]
        return function(frame, value) if is_metered else function(value)

    def run_two(frame: Frame) -> Value:
        left, right = first(frame), last(frame)
        function, is_metered = dispatch[type(left), type(right)]
        return function(frame, left, right) if is_metered else function(left, right)

    return run_one if len(args) == 1 else run_two


def _fallback(first: Code, second: Code, *, unwrap: bool) -> Code:
    preferred, otherwise = first.run, _paying(second)

    def run(frame: Frame) -> Value:
        optional = preferred(frame)
        if type(optional) is not Optional:
            return optional
        if optional.key is ABSENT:
            return otherwise(frame)
        return optional.key if unwrap else optional

    return Code(run, first.cost)


def _unwrapping(items: list[Run], optional: frozenset[int]) -> list[Run]:
    """The items, of which those marked with `?` give their value or `ABSENT`."""

    def unwrapped(item: Run) -> Run:
        def run(frame: Frame) -> Value:
            value = item(frame)
            if type(value) is not Optional:
                raise no_overload()
            return value.key

        return run

    return [unwrapped(item) if at in optional else item for at, item in enumerate(items)]


def _list(items: list[Run], optional: frozenset[int]) -> Run:
    items = _unwrapping(items, optional)
    return lambda frame: [value for item in items if (value := item(frame)) is not ABSENT]


def _map(items: list[Run], optional: frozenset[int]) -> Run:
    items = _unwrapping(items, optional)
    pairs = list(zip(items[::2], items[1::2], strict=True))

    def run(frame: Frame) -> Value:
        entries = {macros.as_key(key(frame)): value(frame) for key, value in pairs}
        return {k: v for k, v in entries.items() if v is not ABSENT} if optional else entries

    return run


_RULES: dict[str, Callable[[Compiler, Node], Code]] = {
    "literal": Compiler.literal,
    "name": Compiler.name,
    "select": Compiler.select,
    "maybe": Compiler.maybe,
    "has": Compiler.has,
    "index": Compiler.index,
    "logic": Compiler.logic,
    "choice": Compiler.choice,
    "call": Compiler.call,
    "method": Compiler.call,
    "list": Compiler.aggregate,
    "map": Compiler.aggregate,
    "macro": Compiler.macro,
}
