"""Readers for custom resources: one pass that prunes, drops stray nulls and sets defaults.

Types and constraints are not judged here, because mutating admission may still mend them.
"""

from ..json_types import Json, Object
from .keywords import EMBEDDED, PRESERVE
from .reading import Dropped, Mismatch, Reader
from .scalars import plain_number


def _preserved(value: Json, dropped: Dropped) -> Json:
    kind = type(value)
    if kind is dict:
        return {key: _preserved(item, dropped) for key, item in value.items()}
    if kind is list:
        return [_preserved(item, dropped) for item in value]
    return plain_number(value) if kind is float or kind is int else value


def _emptied(value: Json, dropped: Dropped) -> Json:
    """For a place that has no schema at all: every key of a map is unknown."""
    if type(value) is dict:
        dropped.extend((value, key) for key in value)
        return {}
    if type(value) is list:
        return [_emptied(item, dropped) for item in value]
    return _preserved(value, dropped)


def _text(name: str) -> Reader:
    def read(value: Json, _: Dropped) -> str:
        if type(value) is not str:
            raise Mismatch(f"{name}: Invalid value: {value!r}: must be a string")
        return value

    return read


class _Slot:
    """A property, a map's values or a list's items. It compiles when first used."""

    __slots__ = ("default", "nullable", "read")

    def __init__(self, schema: Object, metadata: Reader, preserving: bool = False) -> None:
        def first_read(value: Json, dropped: Dropped) -> Json:
            self.read = _compile(schema, metadata, preserving)
            return self.read(value, dropped)

        self.read: Reader = first_read
        self.default: Json = schema.get("default")
        self.nullable: bool = schema.get("nullable", False)

    def defaulted(self) -> Json:
        return self.read(self.default, [])


def _fixed_slot(read: Reader) -> _Slot:
    slot = _Slot({}, read)
    slot.read = read
    return slot


def _compile(schema: Object, metadata: Reader, preserving: bool = False) -> Reader:
    preserving = preserving or schema.get(PRESERVE, False)
    slots = {key: _Slot(field, metadata) for key, field in schema.get("properties", {}).items()}
    if schema.get(EMBEDDED):
        own = {"apiVersion": _text("apiVersion"), "kind": _text("kind"), "metadata": metadata}
        for key, read in own.items():
            slots.setdefault(key, _fixed_slot(read)).read = read
    defaults = [(key, slot) for key, slot in slots.items() if slot.default is not None]
    more, items = schema.get("additionalProperties"), schema.get("items")
    values = _Slot(more, metadata) if isinstance(more, dict) else None
    element = _Slot(items, metadata, preserving) if isinstance(items, dict) else None
    undeclared = _emptied if more is not None else _preserved if preserving else None

    def read_map(value: Object, dropped: Dropped) -> Object:
        kept = {}
        for key, item in value.items():
            slot = slots.get(key, values)
            if slot is None:
                if undeclared is None:
                    dropped.append((value, key))
                else:
                    kept[key] = undeclared(item, dropped)
            elif item is not None:
                kept[key] = slot.read(item, dropped)
            elif slot.nullable:
                kept[key] = None
            elif slot.default is not None:
                kept[key] = slot.defaulted()
        for key, slot in defaults:
            if key not in kept:
                kept[key] = slot.defaulted()
        return kept

    def read(value: Json, dropped: Dropped) -> Json:
        if type(value) is str:
            return value
        if type(value) is dict:
            return read_map(value, dropped)
        if type(value) is not list or element is None:
            return (_preserved if preserving else _emptied)(value, dropped)
        fills_nulls = element.default is not None and not element.nullable
        return [
            element.defaulted() if item is None and fills_nulls else element.read(item, dropped)
            for item in value
        ]

    return read


def structural_reader(schema: Object, metadata: Reader, *, resource: bool = True) -> Reader:
    """`metadata` reads an ObjectMeta. Unless `resource`, `schema` describes only part of one."""
    return _compile(schema | {EMBEDDED: True} if resource else schema, metadata)


def without_defaults(schema: Object) -> Object:
    """The schema of a reader that only prunes."""
    bare = {key: value for key, value in schema.items() if key != "default"}
    for key in ("items", "additionalProperties"):
        if type(bare.get(key)) is dict:
            bare[key] = without_defaults(bare[key])
    if "properties" in bare:
        bare["properties"] = {key: without_defaults(s) for key, s in bare["properties"].items()}
    return bare
