"""Readers for custom resources: one pass that prunes, drops stray nulls and sets defaults.

Types and constraints are not judged here, because mutating admission may still mend them.
"""

from collections.abc import Callable

from ..json_types import Json, Object
from ..objects.paths import without
from ..objects.wording import show
from .correlation import in_order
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


class _Unfit(Mismatch):
    """The type or metadata of an embedded resource cannot be read. `path` gathers its steps."""

    def __init__(self, value: Json, why: str) -> None:
        super().__init__(f"Invalid value: {show(value)}: {why}")

    def __str__(self) -> str:
        return f"{''.join(self.path).removeprefix('.')}: {self.problem}"


def _text(value: Json, _: Dropped) -> str:
    if type(value) is not str:
        raise _Unfit(value, "must be a string")
    return value


def _embedded(metadata: Reader) -> Reader:
    def read(value: Json, dropped: Dropped) -> Json:
        try:
            return metadata(value, dropped)
        except Mismatch as mismatch:
            raise _Unfit(in_order(value), str(mismatch)) from None

    return read


class _Slot:
    """A property, a map's values or a list's items. It compiles when first used."""

    __slots__ = ("default", "read", "reads_null")
    read: Reader

    def __init__(self, schema: Object, metadata: Reader, preserving: bool = False) -> None:
        def first_read(value: Json, dropped: Dropped) -> Json:
            self.read = _compile(schema, metadata, preserving)
            return self.read(value, dropped)

        self.read = first_read
        self.default: Json = schema.get("default")
        self.reads_null: bool = schema.get("nullable", False)

    def defaulted(self) -> Json:
        return self.read(self.default, [])


def _slots(schema: Object, metadata: Reader, is_root: bool) -> dict[str, _Slot]:
    slots = {key: _Slot(field, metadata) for key, field in schema.get("properties", {}).items()}
    if is_root or schema.get(EMBEDDED):
        own = {"apiVersion": _text, "kind": _text}
        for key, read in (own | {"metadata": metadata if is_root else _embedded(metadata)}).items():
            if key not in slots:
                slots[key] = _Slot({}, metadata)
                slots[key].reads_null = not is_root
            slots[key].read = read
    return slots


def _map_reader(schema: Object, metadata: Reader, preserving: bool, is_root: bool) -> Reader:
    slots, more = _slots(schema, metadata, is_root), schema.get("additionalProperties")
    defaults = [(key, slot) for key, slot in slots.items() if slot.default is not None]
    values = _Slot(more, metadata) if isinstance(more, dict) else None
    undeclared = _emptied if more is not None else _preserved if preserving else None

    def read(value: Json, dropped: Dropped) -> Object:
        kept = {}
        try:
            for key, item in value.items():
                slot = slots.get(key, values)
                if slot is None:
                    if undeclared is None:
                        dropped.append((value, key))
                    else:
                        kept[key] = undeclared(item, dropped)
                elif item is not None or slot.reads_null:
                    kept[key] = slot.read(item, dropped)
                elif slot.default is not None:
                    kept[key] = slot.defaulted()
            for key, slot in defaults:
                if key not in kept:
                    kept[key] = slot.defaulted()
        except _Unfit as unfit:
            unfit.path.insert(0, f".{key}" if key in slots else f"[{key}]")
            raise
        return kept

    return read


def _list_reader(element: _Slot) -> Reader:
    fills_nulls = element.default is not None and not element.reads_null

    def read(value: Json, dropped: Dropped) -> list[Json]:
        kept = []
        try:
            for item in value:
                is_gap = item is None and fills_nulls
                kept.append(element.defaulted() if is_gap else element.read(item, dropped))
        except _Unfit as unfit:
            unfit.path.insert(0, f"[{len(kept)}]")
            raise
        return kept

    return read


def _compile(
    schema: Object, metadata: Reader, preserving: bool = False, is_root: bool = False
) -> Reader:
    preserving = preserving or schema.get(PRESERVE, False)
    read_map, items = _map_reader(schema, metadata, preserving, is_root), schema.get("items")
    read_list: Reader = _preserved if preserving else _emptied
    if isinstance(items, dict):
        read_list = _list_reader(_Slot(items, metadata, preserving))

    def read(value: Json, dropped: Dropped) -> Json:
        kind = type(value)
        if kind is str:
            return value
        return (read_map if kind is dict else read_list if kind is list else _preserved)(
            value, dropped
        )

    return read


def structural_reader(schema: Object, metadata: Reader, *, resource: bool = True) -> Reader:
    """`metadata` reads an ObjectMeta. Unless `resource`, `schema` describes only part of one."""
    return _compile(schema, metadata, is_root=resource)


def _rewritten(schema: Object, change: Callable[[Object], Object]) -> Object:
    inner = {
        key: _rewritten(schema[key], change)
        for key in ("items", "additionalProperties")
        if type(schema.get(key)) is dict
    }
    if "properties" in schema:
        inner["properties"] = {k: _rewritten(s, change) for k, s in schema["properties"].items()}
    return change(schema | inner)


def without_defaults(schema: Object) -> Object:
    """The schema of a reader that only prunes."""
    return _rewritten(schema, lambda node: without(node, "default"))


def keeping_nulls(schema: Object) -> Object:
    """The schema of a reader that leaves stray nulls for validation to refuse."""
    return _rewritten(schema, lambda node: node if "default" in node else node | {"nullable": True})
