"""Readers for built-in types: one pass that checks types, drops unknown fields and sets defaults.

The result is what the real server would write after a round trip through its Go structs: a zero
that is not behind a pointer is dropped where the field is `omitempty`, and supplied where not.
"""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from ..json_types import Json, Object
from .library import TypeLibrary
from .reading import Dropped, Erasure, Mismatch, Reader
from .scalars import SCALARS, quantity_reader

Default: TypeAlias = Object | Callable[[Object], Object]
"""Values for a type's absent fields, or a function from the struct to the defaulted struct."""

_SCHEMA = "apiextensions.v1.JSONSchemaProps"
# A field that holds a schema or else a value of this Python and digest type.
_SCHEMA_OR: dict[str, tuple[type, str]] = {
    f"{_SCHEMA}OrBool": (bool, "bool"),
    f"{_SCHEMA}OrArray": (list, f"[]{_SCHEMA}"),
    f"{_SCHEMA}OrStringArray": (list, "[]string"),
}
_TAKEN_AS_IS: dict[str, type] = {"string": str, "bool": bool}
_RESOURCE_LIST = "{}resource.Quantity"
# The one list that is given its default only if it is missing, and is refused if it is empty.
_KEPT_IF_EMPTY = "[]autoscaling.v2.HPAScalingPolicy"


def _go_name(type_: str) -> str:
    wrappers = type_[: len(type_) - len(type_.lstrip("*[]{}"))]
    return wrappers.replace("{}", "map[string]") + ".".join(type_[len(wrappers) :].split(".")[-2:])


def zero_value(library: TypeLibrary, type_: str) -> Json:
    """What the real server writes for a value of this type in which nothing is set."""
    return Compiler(library, {}).element(type_)(None, [])


class Compiler:
    """Makes readers that apply one kind's defaults. Each struct compiles when first met."""

    def __init__(self, library: TypeLibrary, defaults: Mapping[str, Default]) -> None:
        self._library, self._defaults = library, defaults
        self._structs: dict[str, Reader] = {}

    def reader(self, type_: str) -> Reader:
        type_ = type_.removeprefix("*")
        if type_ in SCALARS:
            return SCALARS[type_][0]
        if type_ in _SCHEMA_OR:
            return self._schema_or(*_SCHEMA_OR[type_])
        if type_.startswith("[]"):
            return _list_of(self.element(type_[2:]), _go_name(type_), _TAKEN_AS_IS.get(type_[2:]))
        if type_.startswith("{}"):
            return _map_of(self.element(type_[2:]), _go_name(type_), _TAKEN_AS_IS.get(type_[2:]))
        if type_ not in self._structs:
            self._structs[type_] = self._struct(type_)
        return self._structs[type_]

    def element(self, type_: str) -> Reader:
        """A reader that takes null as the type's zero."""
        read = self.reader(type_)
        if self._library.is_struct(type_):
            return read
        if type_ == "bytes":  # Storage turns null into no bytes.
            return _null_as("", read)
        return _null_as(SCALARS[type_][1] if type_ in SCALARS else None, read)

    def _schema_or(self, other: type, other_type: str) -> Reader:
        schema, alternative = self.reader(_SCHEMA), self.reader(other_type)

        def read(value: Json, _: Dropped) -> Json:
            if type(value) in (other, dict):
                # Unknown fields go unreported from here down, even under strict validation.
                return (schema if type(value) is dict else alternative)(value, [])
            if other is bool:
                raise Mismatch("boolean or JSON schema expected")
            return []

        return read

    def _plan(self, name: str) -> "_Plan":
        plan = _Plan()
        for key, _, type_, omit, _ in self._library.fields(name):
            read = self.reader(type_)
            if type_ == _RESOURCE_LIST and name.startswith("core."):
                read = _map_of(_null_as("0", quantity_reader(-3)), _go_name(type_))
            optional, named = type_[0] == "*", type_[0].isalpha() and "." in type_
            # Storage cannot tell an empty list or map from a missing one.
            keeps_zero = optional or (omit != "omitzero" and named) or type_ == _KEPT_IF_EMPTY
            plan.fields[key] = (_TAKEN_AS_IS.get(type_.removeprefix("*")), read, keeps_zero)
            if self._library.is_struct(type_):
                plan.structs.append((key, read))
            elif not omit or (named and omit == "omitempty"):
                plan.zeros[key] = SCALARS[type_][1] if type_ in SCALARS else None
        return plan

    def _locate(self, mismatch: Mismatch, struct: str, key: str) -> None:
        field = next(field for field in self._library.fields(struct) if field.name == key)
        type_, names = field.type.removeprefix("*"), {}
        for go_name in field.go_names:
            names[_go_name(type_)] = go_name
            type_ = type_[2:].removeprefix("*")
        mismatch.within(struct.rpartition(".")[2], key, names)

    def _struct(self, name: str) -> Reader:
        default = self._defaults.get(name)
        finish = default.__or__ if isinstance(default, dict) else default
        plan: _Plan | None = None

        def read_struct(value: Json, dropped: Dropped) -> Object:
            nonlocal plan
            if type(value) is not dict:
                if value is not None:
                    raise Mismatch.of(value, _go_name(name))
                value = {}
            if plan is None:
                plan = self._plan(name)
            fields, kept = plan.fields, plan.zeros.copy()
            for key, item in value.items():
                try:
                    as_is, read, keeps_zero = fields[key]
                except KeyError:
                    dropped.append((value, key))
                    continue
                if type(item) is not as_is:
                    if (sent := item) is None:
                        continue
                    try:
                        item = read(sent, dropped)
                    except Mismatch as mismatch:
                        self._locate(mismatch, name, key)
                        raise
                    if (not item and not keeps_zero and type(item) is not int) or (
                        type(sent) is str and item != sent
                    ):
                        dropped.append((value, Erasure(key, item or None)))
                if item or keeps_zero:
                    kept[key] = item
            for key, read in plan.structs:
                if key not in kept:
                    kept[key] = read({}, dropped)
            return finish(kept) if finish else kept

        return read_struct


class _Plan:
    __slots__ = ("fields", "structs", "zeros")

    def __init__(self) -> None:
        self.fields: dict[str, tuple[type | None, Reader, bool]] = {}
        self.zeros: Object = {}
        self.structs: list[tuple[str, Reader]] = []


def _null_as(zero: Json, read: Reader) -> Reader:
    return lambda value, dropped: zero if value is None else read(value, dropped)


def _list_of(read: Reader, name: str, as_is: type | None) -> Reader:
    def read_list(value: Json, dropped: Dropped) -> list[Json]:
        if type(value) is not list:
            raise Mismatch.of(value, name)
        return [item if type(item) is as_is else read(item, dropped) for item in value]

    return read_list


def _map_of(read: Reader, name: str, as_is: type | None = None) -> Reader:
    def read_map(value: Json, dropped: Dropped) -> Object:
        if type(value) is not dict:
            raise Mismatch.of(value, name)
        kept = value.copy()
        for key, item in value.items():
            if type(item) is not as_is:
                kept[key] = read(item, dropped)
        return kept

    return read_map
