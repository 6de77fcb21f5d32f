"""The plain paths, such as `.spec['a.b'].c`, of a rule's `fieldPath` and of selectable fields."""

import re
from typing import NamedTuple

from returns.result import Failure, Result, Success

from ...json_types import Object
from ...schema.sites import child_path

_TOKEN = r"""[.\[\]]|'(?:\\.|[^'\\])*'?|[^.\[\]]+"""
_ESCAPES = dict(zip("abfnrtv'\\", "\a\b\f\n\r\t\v'\\", strict=True))


class Place(NamedTuple):
    path: str  # as a field error spells it
    schema: Object


def _quoted_key(tokens: list[str]) -> Result[str, str]:
    """Takes the `'key']` that follows a bracket from the front of `tokens`."""
    if not tokens:
        return Failure("unexpected end of JSON path")
    text = tokens.pop(0)
    if len(text) < 2 or text[0] != "'" or text[-1] != "'":
        return Failure(f"expected single quoted string but got {text}")
    if any(letter not in _ESCAPES for letter in re.findall(r"\\(.)", text[1:-1])):
        return Failure("invalid string literal: invalid escape")
    if not tokens:
        return Failure("unexpected end of JSON path")
    if (closing := tokens.pop(0)) != "]":
        return Failure(f"expected ] but got {closing}")
    return Success(re.sub(r"\\(.)", lambda found: _ESCAPES[found[1]], text[1:-1]))


def _next_key(tokens: list[str], brackets: bool) -> Result[str, str]:
    token = tokens.pop(0)
    if token == ".":
        return Success(tokens.pop(0)) if tokens else Failure("unexpected end of JSON path")
    if token != "[":
        return Failure(f"expected [ or . but got: {token}")
    return _quoted_key(tokens) if brackets else Failure("array notation is not allowed")


def locate(text: str, schema: Object, *, brackets: bool = True) -> Result[Place, str]:
    tokens, path = re.findall(_TOKEN, text, re.DOTALL), ""
    while tokens:
        step = _next_key(tokens, brackets)
        if isinstance(step, Failure):
            return step
        key = step.unwrap()
        if key in schema.get("properties", ()):
            path, schema = child_path(path, key), schema["properties"][key]
        elif "properties" not in schema and type(schema.get("additionalProperties")) is dict:
            path, schema = f"{path}[{key}]", schema["additionalProperties"]
        else:
            return Failure("does not refer to a valid field")
    return Success(Place(path, schema))
