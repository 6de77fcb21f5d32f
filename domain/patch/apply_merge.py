"""The value side of server-side apply: check a configuration, merge it in, drop what it let go."""

from functools import partial
from typing import TypeAlias

from ..json_types import Json
from ..objects.excess import MOST_LISTED, first_few
from ..objects.wording import go_value, show
from ..schema.shape import UNDECLARED, Shape
from .field_set import FieldSet, describe, is_member
from .fields import Unkeyed, group_items, is_granular, item_step

_SCALAR_TYPES: dict[str, tuple[type, ...]] = {
    "": (),
    "string": (str,),
    "numeric": (int, float),
    "boolean": (bool,),
    "untyped": (str, int, float, bool),
}
_GO_TYPES = {str: "string", bool: "bool", dict: "map[string]interface {}", list: "[]interface {}"}
_Misfit: TypeAlias = tuple[tuple[str, ...], str]  # a path, and the text that follows it


def misfits(shape: Shape, value: Json) -> list[str]:
    """Where a configuration breaks its shape."""
    return list(first_few(describe(path) + why for path, why in _misfits(shape, value)))


def _below(step: str, found: list[_Misfit]) -> list[_Misfit]:
    """Paths are put together on the way back, so that what fits pays nothing for them."""
    return [((step, *path), why) for path, why in found[:MOST_LISTED]]


def _misfits(shape: Shape, value: Json) -> list[_Misfit]:
    if type(value) is dict and (fields := shape.fields) is not None:
        found: list[_Misfit] = []
        for key, item in value.items():
            child = fields.get(key, shape.values)
            if child is None:
                return [*found, ((), f".{key}: field not declared in schema")]
            if type(item) not in _SCALAR_TYPES[child.scalar] and (inner := _misfits(child, item)):
                found += _below("f:" + key, inner)
        return found
    if type(value) is list and shape.items is not None:
        return _list_misfits(shape, value)
    if value is None or type(value) in _SCALAR_TYPES[shape.scalar]:
        return []
    if not shape.scalar:
        wanted, got = "list" if shape.fields is None else "map", f"&{{{go_value(value)}}}"
    elif shape.scalar == "numeric":
        wanted, got = "numeric (int or float)", _GO_TYPES[type(value)]
    else:
        wanted = "any scalar" if shape.scalar == "untyped" else shape.scalar
        got = f"&value.valueUnstructured{{Value:{show(value)}}}"
    return [((), f": expected {wanted}, got {got}")]


def _list_misfits(shape: Shape, items: list[Json]) -> list[_Misfit]:
    found: list[_Misfit] = []
    seen = set()
    for index, item in enumerate(items):
        try:
            step = f"i:{index}" if shape.keys is None else item_step(shape, item)
        except Unkeyed as problem:
            return [*found, ((), f": element {index}: {problem}")]
        if step in seen:
            found.append(((), f": duplicate entries for key {describe([step])}"))
        seen.add(step)
        if inner := _misfits(shape.items or UNDECLARED, item):
            found += _below(step, inner)
    return found


def merge(shape: Shape, live: Json, config: Json) -> Json:
    """`live` with everything that `config` states."""
    if not live or live == config or not is_granular(shape, live):
        return config
    if config is None:
        return live
    if type(config) is not type(live):
        return config
    if type(live) is list:
        return _merge_lists(shape, live, config)
    merged = live | config
    for key, item in config.items():
        if type(present := live.get(key)) is dict or type(present) is list:
            merged[key] = merge(shape.child(key) or UNDECLARED, present, item)
    return merged


def _merge_lists(shape: Shape, live: list[Json], config: list[Json]) -> list[Json]:
    """Stated items keep the configuration's order; the others stay among their neighbours."""
    stated = {item_step(shape, item): item for item in config}
    steps = [item_step(shape, item) for item in live]
    item_shape = shape.items or UNDECLARED
    if steps == list(stated):  # as when a configuration is applied again
        return list(map(partial(merge, item_shape), live, stated.values()))
    existing = group_items(shape, live)
    remaining = zip(steps, live, strict=True)
    shared = iter([step for step in stated if step in existing])
    merged: list[Json] = []

    def pass_over_others_up_to(wanted: str | None) -> None:
        for step, item in remaining:
            if step == wanted:
                return
            if step not in stated:
                merged.append(item)

    pass_over_others_up_to(next(shared, None))
    for step, item in stated.items():
        twins = existing.get(step, [])
        merged.append(merge(item_shape, twins[0], item) if len(twins) == 1 else item)
        if twins:
            pass_over_others_up_to(next(shared, None))
    return merged


def prune(shape: Shape, value: Json, released: FieldSet, owned: FieldSet) -> Json:
    """Drop what lies in `released` and not in `owned`.

    A declared field counts as being in a set that holds anything below it, so a struct goes
    together with the last field that anyone owned in it.
    """
    if not is_granular(shape, value) or not value:
        return value
    if type(value) is list:
        steps = [(item_step(shape, item), item) for item in value]
        items = [
            prune(shape.items or UNDECLARED, item, released[step], owned.get(step, {}))
            if released.get(step)
            else item
            for step, item in steps
            if not is_member(released.get(step)) or is_member(owned.get(step))
        ]
        return items or None
    kept = dict(value)
    for step, below in released.items():
        key = step[2:]
        if not step.startswith("f:") or key not in value:
            continue
        if key in (shape.fields or ()):
            goes = step not in owned
        else:
            goes = is_member(below) and not is_member(owned.get(step))
        if goes:
            del kept[key]
        elif below and below != owned.get(step):
            kept[key] = prune(
                shape.child(key) or UNDECLARED, value[key], below, owned.get(step, {})
            )
    return kept or None
