"""Small changes to an object, drawn from its schema."""

import json
from functools import cache
from random import Random
from typing import Any, NamedTuple

from . import values
from .shapes import ENTRY, ITEM

DROP = ...
_IDENTITY = ("apiVersion", "kind")


class Change(NamedTuple):
    """Put `value` at `path`, or `DROP` what is there. An index past a list's end appends."""

    path: tuple
    value: Any

    def __str__(self):
        if self.value is DROP:
            return f"drop {dotted(self.path)}"
        return f"{dotted(self.path)}={compact(self.value)}"


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def dotted(path):
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")


def changed(document, changes):
    """A copy of `document` with `changes` made. Any change can be made to any document."""
    for change in changes:
        document = _put(document, change.path, change.value)
    return document


def _put(node, path, value):
    if not path:
        return value
    key, rest = path[0], path[1:]
    if value is DROP and find(node, path) is DROP:
        return node
    if isinstance(key, int):
        items = node if isinstance(node, list) else []
        item = _put(items[key] if key < len(items) else None, rest, value)
        return [*items[:key], *([] if item is DROP else [item]), *items[key + 1 :]]
    fields = node if isinstance(node, dict) else {}
    fields = fields | {key: _put(fields.get(key), rest, value)}
    return {name: field for name, field in fields.items() if field is not DROP}


def find(node, path):
    """What is at `path`, or `DROP`."""
    for key in path:
        if key not in _keys(node):
            return DROP
        node = node[key]
    return node


def _keys(node):
    if isinstance(node, list):
        return range(len(node))
    return node if isinstance(node, dict) else ()


def paths(node, path=()):
    """The path of everything inside `node`, outermost first."""
    for key in _keys(node):
        yield (*path, key)
        yield from paths(node[key], (*path, key))


def _shape_at(shape, path):
    for key in path:
        shape = shape.child(key)
    return shape


@cache
def _routes(shape, section):
    return [route for route in shape.routes() if _section(route) == section]


def _section(path):
    if path[0] in _IDENTITY:
        return "identity"
    return path[0] if path[0] in ("metadata", "status") else "content"


@cache
def tour(shape):
    """The way to every field of the content, in an order that keeps neighbours apart."""
    routes = _routes(shape, "content") or _routes(shape, "metadata")
    return Random(0).sample(routes, len(routes))


def visit(document, shape, dice, *, stop, breaking):
    """A change to the field at a given `stop` of the tour."""
    route = tour(shape)[stop % len(tour(shape))]
    return _reach(document, shape, route, dice, values.suspect if breaking else values.plausible)


def draw(document, shape, dice, *, section, breaking):
    """One change within `section`: "metadata", "status" or "content", which is the rest."""
    if not _routes(shape, section):
        section = "content" if _routes(shape, "content") else "metadata"
    present = [path for path in paths(document) if _section(path) == section]
    make = values.suspect if breaking else values.plausible
    roll = dice.random()
    if not present or roll < 0.35:
        return _reach(document, shape, dice.choice(_routes(shape, section)), dice, make)
    path = max(dice.choices(present, k=2), key=len)  # Losing a whole spec teaches little.
    if roll < 0.65:
        return _add_beside(document, shape, path, dice, make)
    if roll < (0.78 if breaking else 0.7):
        return Change(path, DROP)
    if roll < 0.85 and breaking:
        return _duplicate(document, present, dice) or Change(path, DROP)
    if roll > 0.98:
        return Change((*path[:-1], "unknownField") if isinstance(path[-1], str) else path, "x")
    return Change(path, make(_shape_at(shape, path), dice))


def _add_beside(document, shape, path, dice, make):
    parent = _shape_at(shape, path[:-1])
    if not parent.children:
        return Change(path, make(parent.child(path[-1]), dice))
    route = (dice.choice(list(parent.children)),)
    inner = _reach(find(document, path[:-1]), parent, route, dice, make)
    return Change(path[:-1] + inner.path, inner.value)


def _duplicate(document, present, dice):
    if not (items := [path for path in present if isinstance(path[-1], int)]):
        return None
    path = dice.choice(items)
    return Change((*path[:-1], len(find(document, path[:-1]))), find(document, path))


def _reach(node, shape, route, dice, make):
    """Set the field at the end of `route`, along with whatever is missing on the way to it."""
    path = ()
    for position, step in enumerate(route):
        rest = route[position + 1 :]
        key = _step_into(node, shape, step, rest, dice)
        path, shape, node = (*path, key), shape.children[step], find(node, (key,))
        if not rest or not isinstance(node, dict | list):
            return Change(path, _build(shape, rest, dice, make))
    raise ValueError("a route is never empty")


def _step_into(node, shape, step, rest, dice):
    if step not in (ITEM, ENTRY):
        return step
    keys = list(_keys(node))
    # A second kind of source in one volume would only ever be refused.
    reuse = 0.1 if not rest or shape.children[step].name == "Volume" else 0.7
    if keys and dice.random() < reuse:
        return dice.choice(keys)
    return len(keys) if step == ITEM else values.map_key(shape, dice)


def _build(shape, route, dice, make):
    if not route:
        return make(shape, dice)
    inner = _build(shape.children[route[0]], route[1:], dice, make)
    if route[0] == ITEM:
        return [inner]
    if route[0] == ENTRY:
        return {values.map_key(shape, dice): inner}
    around = values.skeleton(shape, dice)
    if isinstance(inner, dict) and dice.random() < 0.85:  # Structures are often alternatives.
        required = shape.schema.get("required", [])
        around = {k: v for k, v in around.items() if k in required or not isinstance(v, dict)}
    return around | {route[0]: inner}
