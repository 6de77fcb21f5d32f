"""From values to field sets: what a configuration states, and what a write changed."""

from typing import NamedTuple

from ..json_types import Json
from ..objects.paths import same
from ..schema.shape import UNDECLARED, Shape
from .field_set import FieldSet, step_of

_NESTED = frozenset({dict, list})
_NOT_A_MEMBER = {dict: "a map type", list: "a list type", type(None): "an explicit null"}


class Unkeyed(Exception):
    """An item of a keyed list or a set that nothing identifies, or a list where none belongs."""


def item_step(shape: Shape, item: Json) -> str:
    """The step that names `item` in a list of this shape."""
    if not shape.keys:
        if item is None or type(item) in _NESTED:
            what = _NOT_A_MEMBER[type(item)]
            raise Unkeyed(f"associative list without keys has an element that's {what}")
        return step_of("v:", item)
    if type(item) is not dict:
        what = "a null element" if item is None else "non-map elements"
        raise Unkeyed(f"associative list with keys may not have {what}")
    key = {}
    for name, default in shape.keys.items():
        if default is not None or name in item:
            key[name] = item.get(name, default)
    if not key:
        names = " ".join(f'"{name}"' for name in shape.keys)
        raise Unkeyed(
            f"associative list with keys has an element that omits all key fields [{names}] "
            "(and doesn't have default values for any key fields)"
        )
    return step_of("k:", key)


def is_granular(shape: Shape, value: Json) -> bool:
    """Whether the parts of `value` are merged and owned one by one."""
    if type(value) is dict:
        return shape.fields is not None and not shape.atomic
    return type(value) is list and shape.keys is not None


def group_items(shape: Shape, items: list[Json]) -> dict[str, list[Json]]:
    """The items by their steps. Only an update can give two items one key."""
    groups: dict[str, list[Json]] = {}
    for item in items:
        groups.setdefault(item_step(shape, item), []).append(item)
    return groups


def stated_fields(shape: Shape, value: Json) -> FieldSet:
    """The fields that an applied configuration comes to own."""
    stated: FieldSet = {}
    if type(value) is list and shape.keys is not None:
        for item in value:
            step = item_step(shape, item)
            below = {} if step in stated else stated_fields(shape.items or UNDECLARED, item)
            stated[step] = {".": {}, **below} if below else {}
    elif type(value) is dict and shape.fields is not None and not shape.atomic:
        for key, item in value.items():
            if type(item) not in _NESTED:
                stated["f:" + key] = {}
                continue
            declared = shape.fields.get(key)
            child = declared or shape.values or UNDECLARED
            if below := stated_fields(child, item):
                stated["f:" + key] = below if declared else {".": {}, **below}
            elif not declared or item == {} or not is_granular(child, item):
                stated["f:" + key] = {}
    return stated


def _subtree(shape: Shape, value: Json) -> FieldSet:
    """The children of a step that was added or removed whole."""
    if type(value) is dict:
        fields = shape.fields
        if not value or shape.atomic or fields is None:
            return {}
        below: FieldSet = {".": {}}
        for key, item in value.items():
            if type(item) in _NESTED:
                below["f:" + key] = _subtree(fields.get(key) or shape.values or UNDECLARED, item)
            else:
                below["f:" + key] = {}
        return below
    if type(value) is list and shape.items is None:
        raise Unkeyed("expected no list")
    if type(value) is not list or not value or shape.keys is None:
        return {}
    below = {".": {}}
    for item in value:
        step = item_step(shape, item)
        below[step] = {} if step in below else _subtree(shape.items or UNDECLARED, item)
    return below


class Changes(NamedTuple):
    written: FieldSet  # added or modified
    removed: FieldSet


def compare(shape: Shape, old: Json, new: Json) -> Changes:
    """How two granular values differ. Raises `Unkeyed` if a list breaks its shape."""
    changes = Changes({}, {})
    _compare(shape, old, new, *changes)
    return changes


def _compare(shape: Shape, old: Json, new: Json, written: FieldSet, removed: FieldSet) -> None:
    if type(old) is list or type(new) is list:
        _compare_lists(shape, old or [], new or [], written, removed)
        return
    old, new = old or {}, new or {}
    fields, others = shape.fields or {}, shape.values or UNDECLARED
    for key, item in new.items():
        if key not in old:
            is_nested = type(item) in _NESTED
            written["f:" + key] = _subtree(fields.get(key, others), item) if is_nested else {}
        elif item is not (was := old[key]) and (item != was or not _is_kept(was, item)):
            _compare_step(fields.get(key, others), "f:" + key, was, item, written, removed)
    for key in old:
        if key not in new:
            removed["f:" + key] = _subtree(fields.get(key, others), old[key])


def _is_kept(old: Json, new: Json) -> bool:
    """Of two values that Python takes for equal, as it does 1, 1.0 and true."""
    return type(old) is type(new) and (type(new) not in _NESTED or not new or same(old, new))


def _compare_lists(
    shape: Shape, old: list[Json], new: list[Json], written: FieldSet, removed: FieldSet
) -> None:
    item_shape = shape.items or UNDECLARED
    before, after = group_items(shape, old), group_items(shape, new)
    for step in before | after:
        was, now = before.get(step, []), after.get(step, [])
        if same(was, now):
            continue
        if len(was) == len(now) == 1:
            _compare_step(item_shape, step, was[0], now[0], written, removed)
            continue
        if now:
            written[step] = _subtree(item_shape, now[0]) if len(now) == 1 else {}
        if was and not (len(was) > 1 and len(now) > 1):
            removed[step] = _subtree(item_shape, was[0]) if len(was) == 1 else {}


def _compare_step(
    shape: Shape, step: str, old: Json, new: Json, written: FieldSet, removed: FieldSet
) -> None:
    was_granular, is_now_granular = is_granular(shape, old), is_granular(shape, new)
    both = (was_granular or old is None) and (is_now_granular or new is None)
    if not both or not (old or new):
        written[step] = {}
    if not (was_granular or is_now_granular):
        return
    written_below: FieldSet = {}
    removed_below: FieldSet = {}
    old, new = old if was_granular else None, new if is_now_granular else None
    _compare(shape, old, new, written_below, removed_below)
    if written_below:
        written[step] = written_below if both else {".": {}, **written_below}
    if removed_below:
        removed[step] = removed_below
