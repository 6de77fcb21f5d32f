"""The JSONPath of printer columns: fields, indexes, slices, unions, wildcards and filters."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from ...json_types import Json

_Step: TypeAlias = Callable[[Json, "_Work"], Iterable[Json]]
Finder: TypeAlias = Callable[[Json], list[Json]]

# Each `..` or union multiplies the values in hand, so a short path could ask for billions.
MOST_VISITS = 1_000_000

_NAME = r"(?:\\.|[^\s.,\[\]$@{}\\])*"
_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_STEP = (
    rf"[\s$@]+|(?P<descent>\.\.)(?P<then>\w{_NAME})?|\.(?P<field>{_NAME})"
    rf"""|\[\?\((?P<filter>(?:{_QUOTED}|[^)'"])*)\)\]|\[(?!\?\()(?P<index>[^\]\n]*)\]"""
)
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class _Unusable(Exception):
    """A path cannot be read, or does not suit the value."""


class _Work:
    """Counts the values that one search comes by."""

    def __init__(self) -> None:
        self._left = MOST_VISITS

    def on(self, values: Iterable[Json]) -> Iterator[Json]:
        for value in values:
            self._left -= 1
            if self._left < 0:
                raise _Unusable
            yield value


def compile_path(text: str) -> Finder | None:
    """None if `text` is no path. A finder gives nothing for a value that the path does not suit."""
    try:
        follow = _chain(text)
    except _Unusable:
        return None

    def find(value: Json) -> list[Json]:
        try:
            return list(follow(value, _Work()))
        except _Unusable:
            return []

    return find


def why_unparsable(text: str) -> str:
    """What the real server's parser says of `text`. It takes more than can be followed."""
    position, pattern = 0, re.compile(rf"{_STEP}|{_QUOTED}|(?P<number>[-+\d][\d.]*)|\w{_NAME}")
    while position < len(text):
        found, character = pattern.match(text, position), text[position]
        if found is None and character == "[":
            return "unterminated array"
        if found is None:
            return f"unrecognized character in action: U+{ord(character):04X} '{character}'"
        if found["number"] and not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", found["number"]):
            return f"cannot parse number {found['number']}"
        position = found.end()
    return ""


def _chain(text: str) -> _Step:
    steps: list[_Step] = []
    position, pattern = 0, re.compile(_STEP)
    while position < len(text):
        found = pattern.match(text, position)
        if found is None:
            raise _Unusable
        position = found.end()
        steps += _steps(found)

    def follow(start: Json, work: _Work) -> list[Json]:
        values = [start]
        for step in steps:
            values = [result for value in values for result in work.on(step(value, work))]
            if not values:
                break
        return values

    return follow


def _steps(found: re.Match[str]) -> Iterator[_Step]:
    if found["descent"]:
        yield lambda value, work: filter(_children, work.on(_descendants(value)))
    if (name := found["then"] or found["field"]) is not None:
        yield (lambda value, _: _children(value)) if name == "*" else _field(name.replace("\\", ""))
    elif found["filter"] is not None:
        yield _filter(found["filter"])
    elif found["index"] is not None:
        parts = [_index(part.strip()) for part in found["index"].split(",")]
        yield lambda value, work: (each for part in work.on(parts) for each in part(value, work))


def _field(name: str) -> _Step:
    return lambda value, _: [value[name]] if type(value) is dict and name in value else []


def _children(value: Json) -> list[Json]:
    return list(value.values()) if type(value) is dict else value if type(value) is list else []


def _descendants(value: Json) -> Iterator[Json]:
    waiting = [value]
    while waiting:
        yield (value := waiting.pop())
        waiting += reversed(_children(value))


def _index(text: str) -> _Step:
    if key := re.fullmatch("'([^']*)'", text):
        return _chain(f".{key[1]}")
    number = r"(-?\d{1,18})?"
    found = re.fullmatch(f"{number}(:{number})?(?::{number})?", ":" if text == "*" else text)
    if found is None:
        raise _Unusable
    first, stride = int(found[1] or 0), int(found[4] or 1)

    def select(items: Json, _: _Work) -> list[Json]:
        if items is None:
            return []
        if type(items) is not list:
            raise _Unusable
        start = first + len(items) if first < 0 else first
        end = int(found[3] or len(items)) if found[2] else start + 1
        end += len(items) if end < 0 else 0
        if start != end and not (0 <= start < end <= len(items) and stride > 0):
            raise _Unusable
        return items[start:end:stride] if start != end else []

    return select


def _operand(text: str) -> _Step:
    text = text.strip()
    constant: Json
    if re.fullmatch(_QUOTED, text):
        constant = re.sub(r"\\(.)", r"\1", text[1:-1])
    elif re.fullmatch(r"[-+]?\d{1,18}(\.\d*)?", text):
        constant = float(text) if "." in text else int(text)
    elif text in ("true", "false"):
        constant = text == "true"
    elif text.isidentifier():
        return _unknown_word
    else:
        return _chain(text)
    return lambda *_: [constant]


def _unknown_word(*_: Json) -> list[Json]:
    raise _Unusable


def _filter(text: str) -> _Step:
    found = re.fullmatch(r"([^!<>=]+)([!<>=]+)(.+)", text)
    sides = [_operand(side) for side in ((found[1], found[3]) if found else (text,))]

    def holds(item: Json, work: _Work) -> bool:
        values = [list(side(item, work)) for side in sides]
        if not all(values) or found is None:
            return all(values)
        (left, *more), (right, *others) = values
        comparable = type(left) is type(right) and type(left) in (bool, int, float, str)
        if more or others or not comparable or found[2] not in _COMPARISONS:
            raise _Unusable
        return bool(_COMPARISONS[found[2]](left, right))

    def select(items: Json, work: _Work) -> list[Json]:
        if type(items) is not list:
            raise _Unusable
        return [item for item in work.on(items) if holds(item, work)]

    return select
