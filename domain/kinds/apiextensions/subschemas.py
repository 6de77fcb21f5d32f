"""Finding the schemas inside a schema, each with its path as a field error spells it."""

from collections.abc import Iterator

from ...json_types import Object
from ...objects.field_errors import FieldError, invalid, required

_JUNCTORS = ("allOf", "oneOf", "anyOf")
# Keywords that count against a root with a status subresource even when they are empty.
EMPTY_AT_ROOT = (
    "allOf",
    "anyOf",
    "oneOf",
    "definitions",
    "patternProperties",
    "x-kubernetes-list-map-keys",
)


def single(schema: Object, keyword: str) -> Object | None:
    """The schema under a keyword that may also hold a bool or a list."""
    found = schema.get(keyword)
    return found if type(found) is dict else None


def alternatives(schema: Object, path: str) -> Iterator[tuple[str, Object]]:
    if "not" in schema:
        yield f"{path}.not", schema["not"]
    for keyword in _JUNCTORS:
        if keyword in schema:
            for index, alternative in enumerate(schema[keyword]):
                yield f"{path}.{keyword}[{index}]", alternative


def every_schema(schema: Object) -> list[Object]:
    """`schema` and all that it holds, at any depth."""
    found = [schema]
    for node in found:
        for keyword, value in node.items():
            if type(value) is str:
                continue
            if keyword == "properties":
                found += value.values()
            elif keyword in _JUNCTORS:
                found += value
            elif keyword in ("items", "additionalProperties", "not") and type(value) is dict:
                found.append(value)
    return found


def must_be(schema: Object, keyword: str, wanted: str, path: str, when: str) -> list[FieldError]:
    at, detail = f"{path}.{keyword}", f"must be {wanted} {when}"
    if keyword not in schema:
        return [required(at, detail)]
    return [] if schema[keyword] == wanted else [invalid(at, schema[keyword], detail)]
