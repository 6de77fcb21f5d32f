"""A custom resource's schema as a judge of values: types, bounds, required fields and junctors.

A node compiles, for each type of value, when it first meets one. On an update, what is wrong with a
value is forgiven if that value has not changed, so that a stricter schema locks nobody out.
"""

from collections.abc import Callable
from itertools import takewhile
from typing import TypeAlias

from ..json_types import Json, Object
from ..objects.excess import MOST_LISTED, abridged
from ..objects.field_errors import FieldError, invalid, required
from ..objects.wording import quote
from .bounds import MAKERS, NO_PATH, Test, text_format, type_test
from .correlation import field_schema, old_items, unchanged

_Step: TypeAlias = Callable[[Json, Json, str, list[FieldError]], None]
"""Adds to a list the errors of a value, given its predecessor (or None) and its path."""


class Constraints:
    __slots__ = ("_steps", "schema")

    def __init__(self, schema: Object) -> None:
        self.schema = schema
        self._steps: dict[type, list[_Step]] = {}

    def errors(self, value: Json, old: Json = None, path: str = "") -> list[FieldError]:
        found: list[FieldError] = []
        self.judge(value, old, path, found)
        return list(dict.fromkeys(found)) if found else found

    def judge(self, value: Json, old: Json, path: str, found: list[FieldError]) -> None:
        kind = type(value)
        steps = self._steps.get(kind)
        if steps is None:
            steps = self._steps[kind] = _compile(self.schema, kind)
        if not steps:
            return
        before = len(found)
        for step in steps:
            step(value, old, path, found)
        if old is not None and len(found) > before and unchanged(self.schema, value, old):
            del found[before:]


def _compile(schema: Object, kind: type) -> list[_Step]:
    steps = [_step(type_test(schema, kind))]
    if kind is not type(None):
        steps += [make(schema[keyword]) for keyword, make in _JUNCTORS.items() if keyword in schema]
    if kind is list and type(schema.get("items")) is dict:
        steps.append(_items(schema))
    steps += [_step(make(schema)) for make in MAKERS[kind]]
    if kind is dict:
        steps.append(_fields(schema))
    return [step for step in steps if step]


def _step(test: Test | None) -> _Step | None:
    if test is None:
        return None

    def step(value: Json, _: Json, path: str, found: list[FieldError]) -> None:
        if error := test(value, path):
            found.append(error)

    return step


def _items(schema: Object) -> _Step:
    judge = Constraints(schema["items"]).judge

    def step(items: Json, old: Json, path: str, found: list[FieldError]) -> None:
        path = abridged(path)
        for index, earlier in enumerate(old_items(schema, items, old)):
            if len(found) > MOST_LISTED:
                return
            judge(items[index], earlier, f"{path}[{index}]", found)

    return step


def _fields(schema: Object) -> _Step:
    properties = {key: Constraints(below) for key, below in schema.get("properties", {}).items()}
    more, needed = schema.get("additionalProperties"), schema.get("required", ())
    values = Constraints(more) if type(more) is dict else None

    def step(value: Json, old: Json, path: str, found: list[FieldError]) -> None:
        prefix, before = f"{abridged(path)}." if path else "", old if type(old) is dict else None
        for key, item in value.items():
            if len(found) > MOST_LISTED:
                return
            if below := properties.get(key, values):
                below.judge(item, before.get(key) if before else None, prefix + key, found)
            elif more is False:
                detail = f"{path}.{key} in body is a forbidden property"
                found.append(invalid(path or NO_PATH, key, detail))
        for key in needed:
            if key not in value:
                found.append(required(prefix + key))

    return step


def _unmet(path: str, demand: str) -> FieldError:
    return invalid(NO_PATH, "", f"{quote(path)} must {demand}")


def _reach(schema: Object, value: Json) -> int:
    """How much of a value a schema looks at, by the real server's measure."""
    if value is None:
        return 1
    score = {bool: 4, str: 5, dict: 5}.get(type(value), 6)
    if "type" in schema or text_format(schema):
        score += 1 if type_test(schema, type(value)) else 2
    score += sum(_reach(part, value) for part in schema.get("allOf", ()))
    for keyword in ("anyOf", "oneOf"):
        score += max((_reach(part, value) for part in schema.get(keyword, ())), default=0)
    if type(value) is list and type(schema.get("items")) is dict:
        score += sum(_reach(schema["items"], item) for item in value)
    elif type(value) is dict:
        described = ((field_schema(schema, key), item) for key, item in value.items())
        score += sum(_reach(below, item) for below, item in described if below is not None)
    return score


def _nearest_miss(
    schemas: list[Object], verdicts: list[list[FieldError]], value: Json
) -> list[FieldError]:
    reaches = [_reach(schema, value) for schema in schemas]
    return verdicts[reaches.index(max(reaches))]


def _any_of(schemas: list[Object]) -> _Step:
    choices = [Constraints(schema) for schema in schemas]

    def step(value: Json, _: Json, path: str, found: list[FieldError]) -> None:
        verdicts = list(takewhile(bool, (choice.errors(value, None, path) for choice in choices)))
        if len(verdicts) == len(choices):
            found.append(_unmet(path, "validate at least one schema (anyOf)"))
            found += _nearest_miss(schemas, verdicts, value)

    return step


def _one_of(schemas: list[Object]) -> _Step:
    choices = [Constraints(schema) for schema in schemas]

    def step(value: Json, _: Json, path: str, found: list[FieldError]) -> None:
        verdicts = [choice.errors(value, None, path) for choice in choices]
        if (met := verdicts.count([])) != 1:
            outcome = f"{met} valid alternatives" if met else "none valid"
            found.append(_unmet(path, f"validate one and only one schema (oneOf). Found {outcome}"))
            found += [] if met else _nearest_miss(schemas, verdicts, value)

    return step


def _all_of(schemas: list[Object]) -> _Step:
    parts = [Constraints(schema) for schema in schemas]

    def step(value: Json, _: Json, path: str, found: list[FieldError]) -> None:
        verdicts = [part.errors(value, None, path) for part in parts]
        if any(verdicts):
            found += [error for errors in verdicts for error in errors]
            outcome = ". None validated" if all(verdicts) else ""
            found.append(_unmet(path, f"validate all the schemas (allOf){outcome}"))

    return step


def _not(schema: Object) -> _Step:
    banned = Constraints(schema)

    def step(value: Json, _: Json, path: str, found: list[FieldError]) -> None:
        if not banned.errors(value, None, path):
            found.append(_unmet(path, "not validate the schema (not)"))

    return step


_JUNCTORS: dict[str, Callable[[Json], _Step]] = {
    "anyOf": _any_of,
    "oneOf": _one_of,
    "allOf": _all_of,
    "not": _not,
}
