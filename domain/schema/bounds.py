"""The keywords of a schema that judge one value without looking inside it.

Each function here makes a test from a schema, or None if the schema gives it nothing to do.
"""

import operator
from collections.abc import Callable
from typing import TypeAlias

from ..json_types import Json, Object
from ..objects.field_errors import (
    FieldError,
    invalid,
    not_supported,
    too_long,
    too_many,
    wrong_type,
)
from ..objects.paths import same
from ..objects.wording import Verbatim, float_text, quote, show
from .correlation import in_order
from .keywords import INT_OR_STRING

Test: TypeAlias = Callable[[Json, str], FieldError | None]
"""From a value and its path."""

NO_PATH = "<nil>"
_TYPE_NAMES = {
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
    type(None): "null",
}
_GO_FORMATS = {int: "int64", float: "float64"}
_LARGEST_EXACT = 2**53 - 1


def _refusal(path: str, value: Json, complaint: str) -> FieldError:
    shown = Verbatim(_go_number(value)) if type(value) is float else value
    return invalid(path or NO_PATH, shown, f"{path} in body {complaint}")


def _mismatch(path: str, wanted: str, found: str) -> FieldError:
    detail = f"{path} in body must be of type {wanted}: {quote(found)}"
    return wrong_type(path or NO_PATH, found, detail)


def _go_number(number: float) -> str:
    """As `%v` prints an int64 or a float64."""
    return str(number) if type(number) is int else float_text(number)


def _is_nearly_whole(number: float) -> bool:
    if not abs(number) <= _LARGEST_EXACT:
        return False
    whole = int(number)
    return number == whole or (whole > 0 and (number - whole) / (number + whole) < 1e-9)


def text_format(schema: Object) -> str:
    """The schema's format, if it is one that strings are held to."""
    if "format" not in schema:
        return ""
    from .formats import is_known_format

    return schema["format"] if is_known_format(schema["format"]) else ""


def type_test(schema: Object, kind: type) -> Test | None:
    """For values of the Python type `kind`."""
    declared = [schema["type"]] if "type" in schema else []
    allowed = ["integer", "string"] if schema.get(INT_OR_STRING) else declared
    found, form = _TYPE_NAMES[kind], text_format(schema)
    if found in allowed or (kind is int and "number" in allowed):
        return None
    if found == "null":
        if schema.get("nullable") or not allowed:
            return None
    elif form and kind not in (str, list):
        return lambda _, path: _mismatch(path, form, _GO_FORMATS.get(kind, ""))
    elif not allowed or (form and "integer" not in allowed):
        return None
    may_be_whole = kind is float and "integer" in allowed
    return lambda value, path: (
        None
        if may_be_whole and _is_nearly_whole(value)
        else _mismatch(path, ",".join(allowed), found)
    )


def text_test(schema: Object) -> Test | None:
    """Only the first of length and pattern that fails is reported."""
    most, least, pattern = schema.get("maxLength"), schema.get("minLength"), schema.get("pattern")
    if most is None and least is None and pattern is None:
        return None
    search = None
    if pattern is not None:
        from .patterns import compile_pattern

        compiled = compile_pattern(pattern, from_schema=True).value_or(None)
        if compiled is None:
            complaint = f"should match '{pattern}, but pattern is invalid: it is too large'"
            return lambda text, path: _refusal(path, text, complaint)
        search = compiled.search

    def test(text: str, path: str) -> FieldError | None:
        if most is not None and len(text) > most:
            return too_long(path or NO_PATH, most)
        if least is not None and len(text) < least:
            return _refusal(path, text, f"should be at least {least} chars long")
        if search and not search(text.encode(errors="replace")):
            return _refusal(path, text, f"should match '{pattern}'")
        return None

    return test


def format_test(schema: Object) -> Test | None:
    form = text_format(schema)
    if not form:
        return None
    from .formats import matches_format

    return lambda text, path: None if matches_format(form, text) else _mismatch(path, form, text)


def _like(value: float, bound: float) -> float:
    """An integer is compared with its bound cut down to an integer."""
    if type(value) is not int:
        return float(bound)
    return int(bound) if abs(bound) < 2**63 else -(2**63)


def multiple_test(schema: Object) -> Test | None:
    if "multipleOf" not in schema:
        return None

    def test(value: float, path: str) -> FieldError | None:
        factor = _like(value, schema["multipleOf"])
        if factor <= 0:
            detail = f"factor MultipleOf declared for {path} must be positive: {_go_number(factor)}"
            return invalid(path or NO_PATH, factor, detail)
        if type(value) is int:
            fits = value % factor == 0
        else:
            fits = _is_nearly_whole(1 / factor * value if factor < 1 else value / factor)
        if fits:
            return None
        return _refusal(path, value, f"should be a multiple of {_go_number(factor)}")

    return test


def _limit_test(keyword: str, relation: str, beyond: Callable[[float, float], bool]) -> "Maker":
    def make(schema: Object) -> Test | None:
        if keyword not in schema:
            return None
        exclusive = schema.get(f"exclusive{keyword.title()}", False)
        words = f"should be {relation} than{'' if exclusive else ' or equal to'}"

        def test(value: float, path: str) -> FieldError | None:
            limit = _like(value, schema[keyword])
            if beyond(value, limit) or (exclusive and value == limit):
                return _refusal(path, value, f"{words} {_go_number(limit)}")
            return None

        return test

    return make


def _fewest_test(keyword: str, things: str) -> "Maker":
    def make(schema: Object) -> Test | None:
        if (least := schema.get(keyword)) is None:
            return None
        complaint = f"should have at least {least} {things}"
        return lambda value, path: (
            _refusal(path, len(value), complaint) if len(value) < least else None
        )

    return make


def _most_test(keyword: str) -> "Maker":
    def make(schema: Object) -> Test | None:
        if (most := schema.get(keyword)) is None:
            return None
        return lambda value, path: (
            too_many(path or NO_PATH, len(value), most) if len(value) > most else None
        )

    return make


def _is_choice(value: Json, choice: Json) -> bool:
    """The real server first converts the value to the type of the choice."""
    if type(value) is float and type(choice) is int:
        return int(value) == choice
    if type(value) is int and type(choice) is str:
        return len(choice) == 1 and ord(choice) == value
    return value is not None and same(value, choice)


def enum_test(schema: Object) -> Test | None:
    if not (choices := schema.get("enum")):
        return None
    texts = {choice for choice in choices if type(choice) is str}

    def test(value: Json, path: str) -> FieldError | None:
        if value in texts if type(value) is str else any(_is_choice(value, c) for c in choices):
            return None
        shown = (choice if type(choice) is str else show(in_order(choice)) for choice in choices)
        return not_supported(path or NO_PATH, in_order(value), shown)

    return test


Maker: TypeAlias = Callable[[Object], Test | None]
_NUMBERS = (
    multiple_test,
    _limit_test("minimum", "greater", operator.lt),
    _limit_test("maximum", "less", operator.gt),
    enum_test,
)
# By the Python type of the value, in the order in which their errors are reported.
MAKERS: dict[type, tuple[Maker, ...]] = {
    type(None): (enum_test,),
    bool: (enum_test,),
    int: _NUMBERS,
    float: _NUMBERS,
    str: (text_test, format_test, enum_test),
    list: (_fewest_test("minItems", "items"), _most_test("maxItems"), enum_test),
    dict: (enum_test, _fewest_test("minProperties", "properties"), _most_test("maxProperties")),
}
