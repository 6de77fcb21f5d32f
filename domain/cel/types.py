"""CEL's static types, and how two of them are made to agree."""

from collections.abc import Mapping
from typing import TypeAlias

# Macros can double a type at each step, so one that is heavier than this is treated as `dyn`.
_HEAVIEST = 200


class Type:
    """A named type with parameters, or with `fields` if it is an object.

    `max_size` bounds `size()` of its values, where a schema tells; it is no part of its identity.
    """

    __slots__ = ("fields", "max_size", "name", "params", "weight")

    def __init__(
        self,
        name: str,
        *params: "Type",
        fields: "Mapping[str, Type] | None" = None,
        max_size: int = 0,
    ) -> None:
        self.name = name
        self.params = params
        self.fields = fields
        self.max_size = max_size
        self.weight: int = 1 + sum(param.weight for param in params)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and (self.name, self.params) == (other.name, other.params)

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        name = _SHORT_NAMES.get(self.name, self.name)
        return f"{name}({', '.join(map(repr, self.params))})" if self.params else name

    @property
    def is_variable(self) -> bool:
        return self.name[0] == "?"


DYN = Type("dyn")
ERROR = Type("!error!")
NULL = Type("null_type")
BOOL = Type("bool")
INT = Type("int")
DOUBLE = Type("double")
STRING = Type("string")
TIMESTAMP = Type("google.protobuf.Timestamp")
DURATION = Type("google.protobuf.Duration")
OPTIONAL = "optional_type"

_SHORT_NAMES = {NULL.name: "null", TIMESTAMP.name: "timestamp", DURATION.name: "duration"}
_NEVER_NULL = frozenset(("bool", "int", "uint", "double", "string", "bytes", "list", "map", "type"))
_ANYTHING = (DYN.name, ERROR.name)

Bindings: TypeAlias = dict[str, Type]


def list_of(item: Type) -> Type:
    return Type("list", item)


def map_of(key: Type, value: Type) -> Type:
    return Type("map", key, value)


def optional_of(value: Type) -> Type:
    return Type(OPTIONAL, value)


def object_of(name: str, fields: Mapping[str, Type]) -> Type:
    return Type(name, fields=fields)


def is_dynamic(type_: Type) -> bool:
    return type_.name in _ANYTHING


def resolve(type_: Type, bound: Bindings, *, final: bool = False) -> Type:
    """Replace each variable by what it is bound to, and when `final` the rest by `dyn`."""
    while type_.name in bound:
        type_ = bound[type_.name]
    if not type_.params:
        return DYN if final and type_.is_variable else type_
    if type_.weight > _HEAVIEST:
        return DYN
    resolved = Type(type_.name, *[resolve(param, bound, final=final) for param in type_.params])
    return resolved if resolved.weight <= _HEAVIEST else DYN


def unify(left: Type, right: Type, bound: Bindings) -> bool:
    """Whether the two can be one type. Adds to `bound` what that takes, even on failure."""
    if right.is_variable:
        return _bind(right, left, bound)
    if left.is_variable:
        return _bind(left, right, bound)
    if is_dynamic(left) or is_dynamic(right):
        return True
    if NULL.name in (left.name, right.name):
        return left.name not in _NEVER_NULL and right.name not in _NEVER_NULL
    if left.name != right.name:
        return False
    pairs = zip(left.params, right.params, strict=False)
    return left.name == "type" or all(unify(one, other, bound) for one, other in pairs)


def most_general(left: Type, right: Type) -> Type:
    return left if _covers(left, right) else right


def _covers(left: Type, right: Type) -> bool:
    if left.name == "dyn" or left.is_variable:
        return True
    return left.name == right.name and all(map(_covers, left.params, right.params))


def _bind(variable: Type, other: Type, bound: Bindings) -> bool:
    earlier = resolve(variable, bound) if variable.name in bound else None
    if other in (variable, earlier):
        return True
    if earlier is not None:
        if not unify(other, earlier, bound):
            return False
        other = most_general(other, earlier)
    if _mentions(other, variable, bound):
        return earlier is not None or resolve(other, bound) == variable
    bound[variable.name] = other
    return True


def _mentions(type_: Type, variable: Type, bound: Bindings) -> bool:
    pending, seen = [type_], set()
    while pending:
        current = pending.pop()
        if current.name == variable.name:
            return True
        if current.name in bound and current.name not in seen:
            seen.add(current.name)
            pending.append(bound[current.name])
        pending.extend(current.params)
    return False
