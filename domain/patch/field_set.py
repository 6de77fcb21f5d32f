"""Sets of field paths, held in the very form that `managedFields` stores (FieldsV1).

A set is a tree of steps: `f:NAME` for a field, `k:{…}` for a list item by its keys, `v:…` for a
set's member and `i:N` for an index. A step with no children is a member; one with children is a
member only if `.` is among them. Each set has one form, so sets compare with `==`.

An object may have thousands of managers, so an operation walks only the smaller of its two sets.
"""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import orjson

from ..json_types import Json
from ..objects.excess import abridged
from ..objects.wording import escape_markup, show

FieldSet: TypeAlias = dict[str, "FieldSet"]

_SELF: FieldSet = {".": {}}
_ORDER = "fkvi"


def step_of(prefix: str, value: Json) -> str:
    return prefix + escape_markup(orjson.dumps(value, None, orjson.OPT_SORT_KEYS).decode())


def of_paths(paths: Iterable[Iterable[str]]) -> FieldSet:
    """The set of these paths of field names."""
    result: FieldSet = {}
    for path in paths:
        node: FieldSet = {}
        for name in reversed(list(path)):
            node = {f"f:{name}": node}
        result = union(result, node)
    return result


def is_member(node: FieldSet | None) -> bool:
    """Whether the step that leads to `node` is itself in the set."""
    return node is not None and (not node or "." in node)


def _keep(result: FieldSet, step: str, children: FieldSet) -> None:
    if children:
        result[step] = {} if children == _SELF else children


def union(left: FieldSet, right: FieldSet) -> FieldSet:
    result = left | right
    for step in left if len(left) < len(right) else right:
        ours, theirs = left.get(step), right.get(step)
        if ours is not None and theirs is not None and (ours or theirs):
            result[step] = union(ours or _SELF, theirs or _SELF)
    return result


def union_of(sets: list[FieldSet]) -> FieldSet:
    """By halves, because each union copies both its sides."""
    if len(sets) < 2:
        return sets[0] if sets else {}
    return union(union_of(sets[::2]), union_of(sets[1::2]))


def intersection(left: FieldSet, right: FieldSet) -> FieldSet:
    result: FieldSet = {}
    for step in left if len(left) < len(right) else right:
        ours, theirs = left.get(step), right.get(step)
        if ours is None or theirs is None:
            continue
        if ours or theirs:
            _keep(result, step, intersection(ours or _SELF, theirs or _SELF))
        else:
            result[step] = {}
    return result


def difference(left: FieldSet, right: FieldSet) -> FieldSet:
    result = left.copy()
    for step in left if len(left) < len(right) else right:
        if step in left and step in right and ((ours := result.pop(step)) or right[step]):
            _keep(result, step, difference(ours or _SELF, right[step] or _SELF))
    return result


def without_subtrees(fields: FieldSet, roots: FieldSet) -> FieldSet:
    """Drop each member of `roots` and all that lies below it."""
    result = dict(fields)
    for step, below in roots.items():
        if step in result and (is_member(below) or result[step]):
            children = result.pop(step)
            if not is_member(below):
                _keep(result, step, without_subtrees(children, below))
    return result


def members(fields: FieldSet) -> Iterator[tuple[str, ...]]:
    """Every path, in the order in which the real server reports conflicts."""
    steps = sorted((step for step in fields if step != "."), key=lambda s: (_ORDER.find(s[0]), s))
    yield from ((step,) for step in steps if is_member(fields[step]))
    yield from ((step, *path) for step in steps for path in members(fields[step]))


def describe(path: Iterable[str]) -> str:
    """A path as messages spell it: `.spec.containers[name="app"].image`."""
    return abridged("".join(map(_describe_step, path)))


def _describe_step(step: str) -> str:
    prefix, text = step[0], step[2:]
    if prefix == "f":
        return f".{text}"
    if prefix == "k":
        return f"[{','.join(f'{key}={show(v)}' for key, v in orjson.loads(text).items())}]"
    return f"[={show(orjson.loads(text))}]" if prefix == "v" else f"[{text}]"


def parse(value: Json) -> FieldSet | None:
    """The set that a client wrote, in its one form; None if it is not a set."""
    if type(value) is not dict:
        return None
    result: FieldSet = {}
    for step, below in value.items():
        children, canonical = parse(below), _canonical_step(step)
        if children is None or canonical is None:
            return None
        if canonical == ".":
            result["."] = {}
        elif canonical:
            _keep(result, canonical, children or _SELF)
    return result


def _canonical_step(step: str) -> str | None:
    """The empty string for a kind of step that a later format may add."""
    if step == "." or step.startswith("f:"):
        return step
    if step[1:2] != ":":
        return None
    if step[0] not in _ORDER:
        return ""
    try:
        value = orjson.loads(step[2:])
        wanted = {"k": dict, "i": int}.get(step[0], object)
        return step_of(step[:2], value) if isinstance(value, wanted) else None
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return None
