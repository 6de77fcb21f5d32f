"""The most that an expression can cost, as the real server reckons it before storing a rule.

The reckoning is the contract, oddities included: a size that is not known counts as the largest
number there is, a number or a map's key has size 0, and a variable that comes from no field of
the schema is given the size of `self`.
"""

from collections.abc import Callable
from typing import NamedTuple

from .library.overloads import UNKNOWN, Operand, Overload, Size
from .macros import LOOPS
from .syntax import Node
from .types import DURATION, OPTIONAL, TIMESTAMP, Type
from .values import MAX_UINT

_SCALARS = frozenset(("bool", "int", "uint", "double", DURATION.name, TIMESTAMP.name))
_ONE = Size(1, 1)


class _Guess(NamedTuple):
    """`path` leads from a variable to the value; `items` sizes what it holds."""

    cost: int
    size: Size | None = None
    path: tuple[str, ...] = ()
    items: Size | None = None


def estimate(root: Node, subject: Type | None) -> int:
    return min(_Estimator(subject).visit(root).cost, MAX_UINT)


def _widest(*sizes: Size | None) -> Size | None:
    known = [size for size in sizes if size is not None]
    if not known or len(known) < len(sizes):
        return None
    return Size(min(size.least for size in known), max(size.most for size in known))


def _is_scalar(type_: Type) -> bool:
    return _is_scalar(type_.params[0]) if type_.name == OPTIONAL else type_.name in _SCALARS


class _Estimator:
    def __init__(self, subject: Type | None) -> None:
        self.subject = subject
        self.scope: dict[str, _Guess] = {}

    def visit(self, node: Node) -> _Guess:
        guess = _RULES[node.kind](self, node)
        return guess._replace(size=guess.size or self.size_of(guess.path, node.type))

    def size_of(self, path: tuple[str, ...], type_: Type) -> Size | None:
        found = self.subject if path else None
        for step in path[1:]:
            if found is None:
                break
            if step == "@keys":
                found = found.params[0] if found.name == "map" else None
            elif step == "@items":
                found = found.params[-1] if found.params else None
            else:
                found = (found.fields or {}).get(step)
        if found is not None:
            return Size(0, found.max_size)
        return _ONE if _is_scalar(type_) else None

    def literal(self, node: Node) -> _Guess:
        if node.type.name == "type":
            return _Guess(1, path=(node.name,))
        size = len(node.value) if isinstance(node.value, str | bytes) else 1
        return _Guess(0, Size(size, size))

    def name(self, node: Node) -> _Guess:
        return self.scope.get(node.name) or _Guess(1, path=(node.name,))

    def select(self, node: Node) -> _Guess:
        operand, owner = self.visit(node.args[0]), node.args[0].type
        if node.kind == "has":
            return _Guess(operand.cost)
        if node.kind == "maybe":
            return _Guess(operand.cost + 1)
        is_charged = owner.name == "map" or owner.fields is not None
        return _Guess(operand.cost + is_charged, path=(*operand.path, node.name))

    def index(self, node: Node) -> _Guess:
        owner, key = map(self.visit, node.args)
        cost = owner.cost + key.cost + 1
        if node.name != "_[_]" or node.args[0].type.name == OPTIONAL:
            return _Guess(cost)
        return _Guess(cost, owner.items, (*owner.path, "@items"))

    def logic(self, node: Node) -> _Guess:
        return _Guess(sum(guess.cost for guess in map(self.visit, node.args)))

    def choice(self, node: Node) -> _Guess:
        condition, one, other = map(self.visit, node.args)
        return _Guess(
            condition.cost + max(one.cost, other.cost),
            _widest(one.size or UNKNOWN, other.size or UNKNOWN),
            items=_widest(one.items, other.items),
        )

    def call(self, node: Node) -> _Guess:
        args = list(map(self.visit, node.args))
        spent = sum(arg.cost for arg in args)
        if node.name == "dyn":
            return args[0]._replace(cost=spent + 1, path=())
        operands = list(map(self.operand, node.args, args))
        guesses = [self.overload(overload, operands) for overload in node.overloads]
        sizes = [size for _, size in guesses if size is not None]
        items = _widest(*(arg.items for arg in args)) if node.name == "_+_" else None
        return _Guess(spent + max(cost for cost, _ in guesses), _widest(*sizes), items=items)

    def overload(self, overload: Overload, operands: list[Operand]) -> tuple[int, Size | None]:
        cost, size = overload.estimate(*operands) if overload.estimate else (1, None)
        return cost, size and Size(min(size.least, MAX_UINT), min(size.most, MAX_UINT))

    def operand(self, node: Node, guess: _Guess) -> Operand:
        item = None
        if node.type.name == "list":
            path = (*guess.path, "@items") if guess.path else ()
            item = self.size_of(path, node.type) or UNKNOWN
        least, most = guess.size or UNKNOWN
        return Operand(least, most, node.type, item, node.value if node.kind == "literal" else None)

    def aggregate(self, node: Node) -> _Guess:
        parts = list(map(self.visit, node.args))
        spent, sizes = sum(part.cost for part in parts), [part.size or UNKNOWN for part in parts]
        if node.kind == "list":
            size = Size(len(parts), len(parts))
            path = parts[0].path if node.name == "bind" else ()
            return _Guess(spent + 10, size, path, items=_widest(*sizes) or Size(0, 0))
        size = Size(len(parts) // 2, len(parts) // 2)
        return _Guess(spent + 30, size, items=_widest(*sizes[1::2]))

    def macro(self, node: Node) -> _Guess:
        source, outer = self.visit(node.args[0]), self.scope
        self.scope = {**outer, **dict(zip(node.value, self.variables(node, source), strict=True))}
        parts = list(map(self.visit, node.args[1:]))
        self.scope = outer
        spent = sum(part.cost for part in parts)
        if node.name.startswith("opt"):
            return _Guess(2 * source.cost + spent + 12 + (node.name == "optMap"), UNKNOWN)
        _, once, per_round = LOOPS[node.name]
        size = source.size or UNKNOWN
        cost = source.cost + once + size.most * (per_round + spent)
        if node.type.name == "bool":
            return _Guess(cost, size)
        kept = self.variables(node, source)[0] if node.name == "filter" else parts[-1]
        items = kept.size or self.size_of(kept.path, node.type.params[-1]) or UNKNOWN
        return _Guess(cost, size, items=items if node.type.name == "list" else None)

    def variables(self, node: Node, source: _Guess) -> list[_Guess]:
        if node.name.startswith("opt"):
            return [_Guess(1)]
        if (node.args[0].kind, node.args[0].name) == ("list", "bind"):
            return [source._replace(cost=1, size=source.items, items=None)]
        count = len(node.value)
        is_list = node.args[0].type.name == "list"
        steps = ("@indices", "@items")[-count:] if is_list else ("@keys", "@items")[:count]
        return [_Guess(1, path=(*source.path, step)) for step in steps]


_RULES: dict[str, Callable[[_Estimator, Node], _Guess]] = {
    "literal": _Estimator.literal,
    "name": _Estimator.name,
    "select": _Estimator.select,
    "maybe": _Estimator.select,
    "has": _Estimator.select,
    "index": _Estimator.index,
    "logic": _Estimator.logic,
    "choice": _Estimator.choice,
    "call": _Estimator.call,
    "method": _Estimator.call,
    "list": _Estimator.aggregate,
    "map": _Estimator.aggregate,
    "macro": _Estimator.macro,
}
