"""Gives each node its type and each call its overloads, or says why it cannot."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count

from . import types
from .library import Library
from .library.overloads import Overload
from .parser import dotted
from .syntax import Issue, Node
from .types import BOOL, DYN, ERROR, INT, OPTIONAL, Type, list_of, map_of, optional_of
from .values import TypeValue, type_name

QUANTIFIERS = ("all", "exists", "exists_one", "existsOne")

_NAMED_TYPES = {
    **{name: Type(name) for name in ("bool", "int", "uint", "double", "string", "bytes")},
    **{each.name: each for each in (types.NULL, types.TIMESTAMP, types.DURATION)},
    **{name: Type(name) for name in ("type", "net.IP", "net.CIDR")},
    "list": list_of(DYN),
    "map": map_of(DYN, DYN),
    OPTIONAL: optional_of(DYN),
}


def check(root: Node, variables: Mapping[str, Type], library: Library) -> list[Issue]:
    checker = _Checker(variables, library)
    checker.visit(root)
    for node in root.walk():
        node.type = types.resolve(node.type, checker.bound, final=True)
    return checker.issues


class _Checker:
    def __init__(self, variables: Mapping[str, Type], library: Library) -> None:
        self.scope = dict(variables)
        self.library = library
        self.bound: types.Bindings = {}
        self.issues: list[Issue] = []
        self.serials = count()

    def visit(self, node: Node) -> Type:
        node.type = types.resolve(_RULES[node.kind](self, node), self.bound)
        return node.type

    def complain(self, at: int, message: str) -> Type:
        self.issues.append(Issue(at, message))
        return ERROR

    def show(self, type_: Type) -> str:
        return repr(types.resolve(type_, self.bound, final=True))

    def fresh(self) -> Type:
        return Type(f"?{next(self.serials)}")

    def agree(self, lefts: Sequence[Type], rights: Sequence[Type]) -> bool:
        trial = _Trial(self.bound)
        if all(types.unify(a, b, trial) for a, b in zip(lefts, rights, strict=True)):
            self.bound.update(trial)
            return True
        return False

    def require(self, node: Node, wanted: Type) -> bool:
        agrees = self.agree([wanted], [node.type])
        if not agrees:
            self.complain(node.at, mismatch(self.show(wanted), self.show(node.type)))
        return agrees

    def undeclared(self, at: int, name: str) -> Type:
        return self.complain(at, f"undeclared reference to '{name}' (in container '')")

    def no_overload(self, at: int, name: str, args: Sequence[Type], member: bool = False) -> Type:
        shown = [self.show(arg) for arg in args]
        target = f"{shown.pop(0)}." if member else ""
        applied = f"{target}({', '.join(shown)})"
        return self.complain(at, f"found no matching overload for '{name}' applied to '{applied}'")

    def literal(self, node: Node) -> Type:
        return _NAMED_TYPES[type_name(node.value)]

    def name(self, node: Node) -> Type:
        return self.declared(node, node.name) or self.undeclared(node.at, node.name)

    def declared(self, node: Node, name: str) -> Type | None:
        """Turn `node` into the variable or the type of that name, if there is one."""
        if name in self.scope:
            node.kind, node.name, node.args = "name", name, ()
            return self.scope[name]
        if name in _NAMED_TYPES:
            node.kind, node.value, node.args = "literal", TypeValue(name), ()
            return Type("type", _NAMED_TYPES[name])
        return None

    def select(self, node: Node) -> Type:
        name = dotted(node) if node.kind == "select" else None
        if name and (found := self.declared(node, name)):
            return found
        operand = self.visit(node.args[0])
        is_optional = operand.name == OPTIONAL
        field = self.field(node, operand.params[0] if is_optional else operand)
        if node.kind == "has":
            return BOOL
        return optional_of(field) if is_optional or node.kind == "maybe" else field

    def field(self, node: Node, owner: Type) -> Type:
        if owner.name == "map":
            return owner.params[1]
        if owner.fields is not None:
            found = owner.fields.get(node.name)
            return found or self.complain(node.at, f"undefined field '{node.name}'")
        if owner.is_variable:
            self.agree([DYN], [owner])
        elif not types.is_dynamic(owner):
            self.complain(node.at, f"type '{self.show(owner)}' does not support field selection")
        return DYN if owner != ERROR else ERROR

    def logic(self, node: Node) -> Type:
        for operand in node.args:
            self.visit(operand)
        agreed = [self.require(operand, BOOL) for operand in node.args]
        return BOOL if all(agreed) else ERROR

    def method(self, node: Node) -> Type:
        prefix = dotted(node.args[0])
        if prefix and f"{prefix}.{node.name}" in self.library:
            node.kind, node.name, node.args = "call", f"{prefix}.{node.name}", node.args[1:]
        return self.call(node)

    def call(self, node: Node) -> Type:
        args = list(map(self.visit, node.args))
        if node.name not in self.library:
            return self.undeclared(node.at, node.name)
        member = node.kind == "method"
        matches = self.matching(node.name, args, member)
        if not matches:
            return self.no_overload(node.at, node.name, args, member)
        node.overloads = tuple(overload for overload, _ in matches)
        first = matches[0][1]
        return first if all(result == first for _, result in matches) else DYN

    def matching(self, name: str, args: list[Type], member: bool) -> list[tuple[Overload, Type]]:
        matches = []
        for overload in self.library[name]:
            if overload.member != member or len(overload.params) != len(args):
                continue
            params, result = overload.params, overload.result
            if overload.is_generic:
                renamed = {"?A": self.fresh(), "?B": self.fresh()}
                result, *rest = (types.resolve(each, renamed) for each in (result, *params))
                params = tuple(rest)
            if self.agree(args, params):
                matches.append((overload, types.resolve(result, self.bound)))
        return matches

    def joined(self, node: Node, positions: range) -> Type:
        """The one type of some of a literal's items."""
        common = None
        for position in positions:
            item = node.args[position]
            found = self.visit(item)
            if position in node.value and found.name == OPTIONAL:
                found = found.params[0]
            elif position in node.value and not types.is_dynamic(found):
                self.complain(item.at, mismatch(self.show(optional_of(found)), self.show(found)))
            if common is not None:
                found = types.most_general(common, found) if self.agree([common], [found]) else DYN
            common = found
        return common or self.fresh()

    def list_literal(self, node: Node) -> Type:
        return list_of(self.joined(node, range(len(node.args))))

    def map_literal(self, node: Node) -> Type:
        size = len(node.args)
        return map_of(self.joined(node, range(0, size, 2)), self.joined(node, range(1, size, 2)))

    def message(self, node: Node) -> Type:
        return self.undeclared(node.at, node.name)

    def macro(self, node: Node) -> Type:
        source = self.visit(node.args[0])
        variables = self.macro_variables(node, source)
        outer = self.scope
        self.scope = {**outer, **dict(zip(node.value, variables, strict=True))}
        *conditions, body = map(self.visit, node.args[1:])
        self.scope = outer
        if node.name in ("all", "exists"):
            self.require(node.args[1], BOOL)
            return BOOL
        result = self.macro_result(node, variables[0], body)
        if node.name in (*QUANTIFIERS, "filter"):
            conditions = [body]
        if conditions and not self.agree(conditions, [BOOL]):
            total = INT if node.name in QUANTIFIERS else result
            self.no_overload(node.at, "_?_:_", [conditions[0], total, total])
        return result

    def macro_variables(self, node: Node, source: Type) -> list[Type]:
        if node.name.startswith("opt"):
            inner = self.fresh()
            if self.agree([source], [optional_of(inner)]):
                return [types.resolve(inner, self.bound, final=True)]
            self.no_overload(node.at, "hasValue", [source], member=True)
            return [self.no_overload(node.at, "value", [source], member=True)]
        if source.name == "list":
            return [INT, source.params[0]][-len(node.value) :]
        if source.name == "map":
            return list(source.params[: len(node.value)])
        if types.is_dynamic(source) or source.is_variable:
            self.agree([DYN], [source])
            return [DYN] * len(node.value)
        reason = "cannot be range of a comprehension (must be list, map, or dynamic)"
        error = self.complain(node.args[0].at, f"expression of type '{self.show(source)}' {reason}")
        return [error] * len(node.value)

    def macro_result(self, node: Node, variable: Type, body: Type) -> Type:
        if node.name in QUANTIFIERS:
            return BOOL
        if node.name in ("filter", "sortBy"):
            return list_of(variable)
        if node.name in ("map", "transformList"):
            return list_of(body)
        if node.name == "transformMap":
            return map_of(variable, body)
        if node.name == "optMap":
            return optional_of(body)
        if node.name == "optFlatMap":
            wanted = optional_of(self.fresh())
            fits = self.agree([body], [wanted])
            return wanted if fits else self.no_overload(node.at, "_?_:_", [BOOL, body, wanted])
        wanted = map_of(self.fresh(), self.fresh())
        fits = self.agree([body], [wanted])
        return wanted if fits else self.no_overload(node.at, "cel.@mapInsert", [wanted, body])


class _Trial(dict[str, Type]):
    """New bindings laid over the settled ones, so that a failed match leaves no trace."""

    def __init__(self, settled: types.Bindings) -> None:
        self.settled = settled

    def __missing__(self, name: str) -> Type:
        return self.settled[name]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self.settled


def mismatch(wanted: object, found: object) -> str:
    return f"expected type '{wanted}' but found '{found}'"


_RULES: dict[str, Callable[[_Checker, Node], Type]] = {
    "literal": _Checker.literal,
    "name": _Checker.name,
    "select": _Checker.select,
    "maybe": _Checker.select,
    "has": _Checker.select,
    "index": _Checker.call,
    "logic": _Checker.logic,
    "choice": _Checker.call,
    "call": _Checker.call,
    "method": _Checker.method,
    "list": _Checker.list_literal,
    "map": _Checker.map_literal,
    "message": _Checker.message,
    "macro": _Checker.macro,
}
