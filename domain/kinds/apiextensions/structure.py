"""What makes a schema structural: every field has one declared type, outside any junctor."""

from collections.abc import Iterator

from ...json_types import Object
from ...objects.field_errors import Errors, FieldError, forbidden, invalid, required
from ...schema.keywords import (
    EMBEDDED,
    INT_OR_STRING,
    LIST_TYPE,
    MAP_KEYS,
    MAP_TYPE,
    PRESERVE,
    VALIDATIONS,
)
from ...schema.patterns import pattern_problem
from .subschemas import alternatives, must_be, single

_ROOT, _ITEM, _FIELD = "at the root", "for specified array items", "for specified object fields"
_INT_OR_STRING = [{"type": "integer"}, {"type": "string"}]
_IDENTITY_TYPES = {"kind": "string", "apiVersion": "string", "metadata": "object"}
_FREE_IN_METADATA = frozenset(("type", "default", "properties", "example", "externalDocs"))
# What a junctor's schemas must leave alone, and the word for its being left alone.
_NOT_IN_JUNCTORS = {
    "type": "empty",
    "additionalProperties": "undefined",
    "default": "undefined",
    "title": "empty",
    "description": "empty",
    "nullable": "false",
    PRESERVE: "false",
    EMBEDDED: "false",
    INT_OR_STRING: "false",
    MAP_KEYS: "empty",
    LIST_TYPE: "undefined",
    MAP_TYPE: "undefined",
    VALIDATIONS: "empty",
}


def structure_errors(schema: Object, path: str) -> list[FieldError]:
    errors = [*_node_errors(schema, path, _ROOT), *_root_errors(schema, path)]
    for at, alternative in alternatives(schema, path):
        errors += _undeclared(alternative, at, schema, path)
    return sorted(errors, key=str)


def _node_errors(schema: Object, path: str, level: str) -> Iterator[FieldError]:
    if (items := single(schema, "items")) is not None:
        yield from _node_errors(items, f"{path}.items", _ITEM)
    elif schema.get("type") == "array":
        yield required(f"{path}.items", "must be specified")
    for key, below in schema.get("properties", {}).items():
        yield from _node_errors(below, f"{path}.properties[{key}]", _FIELD)
    if (values := single(schema, "additionalProperties")) is not None:
        yield from _node_errors(values, f"{path}.additionalProperties", _FIELD)
    if INT_OR_STRING in schema:
        for keyword in (PRESERVE, EMBEDDED):
            if keyword in schema:
                yield invalid(
                    f"{path}.{keyword}", True, f"must be false if {INT_OR_STRING} is true"
                )
    if EMBEDDED in schema:
        yield from _embedded_errors(schema, path)
    elif "type" not in schema and INT_OR_STRING not in schema and PRESERVE not in schema:
        yield required(f"{path}.type", f"must not be empty {level}")
    if EMBEDDED in schema or level == _ROOT:
        yield from _identity_errors(schema, path)
    yield from _constraint_errors(_without_int_or_string(schema), path)


def _without_int_or_string(schema: Object) -> Object:
    """`anyOf: [integer, string]` may name types, on its own or as the start of an `allOf`."""
    if schema.get("anyOf") == _INT_OR_STRING:
        schema = schema | {"anyOf": []}
    if "allOf" in schema and schema["allOf"][0].get("anyOf") == _INT_OR_STRING:
        first, *rest = schema["allOf"]
        schema = schema | {"allOf": [first | {"anyOf": []}, *rest]}
    return schema


def _embedded_errors(schema: Object, path: str) -> Errors:
    yield from must_be(schema, "type", "object", path, f"if {EMBEDDED} is true")
    if "additionalProperties" in schema:
        yield forbidden(f"{path}.additionalProperties", f"must not be used if {EMBEDDED} is set")
    if PRESERVE not in schema and "properties" not in schema:
        detail = f"must not be empty if {EMBEDDED} is true without {PRESERVE}"
        yield required(f"{path}.properties", detail)


def _identity_errors(schema: Object, path: str) -> Errors:
    for key, wanted in _IDENTITY_TYPES.items():
        declared = schema.get("properties", {}).get(key)
        if declared is not None and (found := declared.get("type", "")) != wanted:
            yield invalid(f"{path}.properties[{key}].type", found, f"must be {wanted}")


def _root_errors(schema: Object, path: str) -> Errors:
    if "additionalProperties" in schema:
        yield forbidden(f"{path}.additionalProperties", "must not be used at the root")
    if schema.get("type", "object") != "object":
        yield invalid(f"{path}.type", schema["type"], "must be object at the root")
    metadata = schema.get("properties", {}).get("metadata", {})
    fields = metadata.get("properties", {}).keys()
    if metadata.keys() - _FREE_IN_METADATA or fields - {"name", "generateName"}:
        yield forbidden(
            f"{path}.properties[metadata]",
            "must not specify anything other than name and generateName, "
            "but metadata is implicitly specified",
        )


def _constraint_errors(schema: Object, path: str) -> Errors:
    for at, alternative in alternatives(schema, path):
        yield from _nested_errors(alternative, at)
    if "pattern" in schema and (problem := pattern_problem(schema["pattern"])):
        detail = f"must be a valid regular expression, but isn't: {problem}"
        yield invalid(f"{path}.pattern", schema["pattern"], detail)


def _nested_errors(schema: Object, path: str) -> Errors:
    yield from _constraint_errors(schema, path)
    if (items := single(schema, "items")) is not None:
        yield from _nested_errors(items, f"{path}.items")
    for key, below in schema.get("properties", {}).items():
        yield from _nested_errors(below, f"{path}.properties[{key}]")
        if key == "metadata":
            detail = "must not be specified in a nested context"
            yield forbidden(f"{path}.properties[metadata]", detail)
    for keyword, value in schema.items():
        is_closed = keyword == "additionalProperties" and value is False
        if not is_closed and (word := _NOT_IN_JUNCTORS.get(keyword)):
            yield forbidden(f"{path}.{keyword}", f"must be {word} to be structural")


def _undeclared(nested: Object, nested_path: str, schema: Object | None, path: str) -> Errors:
    """What a junctor speaks of must be declared outside it. This is demanded only of the root's."""
    if schema is None:
        yield required(path, f"because it is defined in {nested_path}")
        return
    for at, alternative in alternatives(nested, nested_path):
        yield from _undeclared(alternative, at, schema, path)
    if (items := single(nested, "items")) is not None:
        declared = single(schema, "items")
        yield from _undeclared(items, f"{nested_path}.items", declared, f"{path}.items")
    for key, below in nested.get("properties", {}).items():
        step, declared = f".properties[{key}]", schema.get("properties", {}).get(key)
        yield from _undeclared(below, nested_path + step, declared, path + step)
