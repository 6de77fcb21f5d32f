"""A schema's defaults must be values that it would itself keep and accept."""

from collections.abc import Callable, Iterator

from returns.result import Failure

from ...json_types import Json, Object
from ...objects.field_errors import FieldError, invalid
from ...objects.wording import join_problems
from ...schema.constraints import Constraints
from ...schema.correlation import in_order
from ...schema.extensions import embedded_errors, embedded_resources
from ...schema.keywords import EMBEDDED, VALIDATIONS
from ...schema.reading import Dropped, Mismatch, read
from ...schema.sites import sites
from ...schema.structural import structural_reader, without_defaults
from ..custom.validation import nested_under
from .subschemas import single

IDENTITY = ("apiVersion", "kind", "metadata")
_TEXT = {"type": "string"}
_TEXTS = {"type": "object", "additionalProperties": _TEXT}
_OWNER = dict.fromkeys(("apiVersion", "kind", "name", "uid"), _TEXT | {"default": ""})
# The part of ObjectMeta that has rules.
_METADATA = {
    "type": "object",
    "properties": {
        **dict.fromkeys(("name", "generateName", "namespace", "uid", "resourceVersion"), _TEXT),
        "generation": {"type": "integer"},
        "labels": _TEXTS,
        "annotations": _TEXTS,
        "finalizers": {"type": "array", "items": _TEXT},
        "ownerReferences": {
            "type": "array",
            "items": {"type": "object", "properties": _OWNER | {"controller": {"type": "boolean"}}},
        },
    },
}
_ANY_RESOURCE = {"apiVersion": "validation/v1", "kind": "Validation"}
_Surround = Callable[[Json], Object]
"""Puts a value in its place in a resource's type or metadata."""


def _read_metadata(value: Json, _: Dropped) -> Json:
    known = structural_reader(_METADATA, _read_metadata, resource=False)(
        {} if value is None else value, []
    )
    if errors := Constraints(_METADATA).errors(known, path="metadata"):
        raise Mismatch(str(errors[0]))
    return known


def default_errors(root: Object, path: str) -> Iterator[FieldError]:
    return _errors_below(root | {EMBEDDED: True}, path, None)


def _errors_below(schema: Object, path: str, surround: _Surround | None) -> Iterator[FieldError]:
    """The real server does not look at the defaults of a map's values."""
    if EMBEDDED in schema:
        surround = None
    if "default" in schema:
        at, value = f"{path}.default", in_order(schema["default"])
        unfit = _metadata_errors(surround(value), value, at) if surround else []
        if not surround:
            unknown, unfit = _pruning_errors(schema, value, at)
            yield from unknown
        yield from unfit or _value_errors(schema, value, at)
    if (items := single(schema, "items")) is not None:
        yield from _errors_below(items, f"{path}.items", surround and _inside(surround, None))
    for key, below in schema.get("properties", {}).items():
        outer = _ANY_RESOURCE.__or__ if EMBEDDED in schema and key in IDENTITY else surround
        yield from _errors_below(below, f"{path}.properties[{key}]", outer and _inside(outer, key))


def _inside(surround: _Surround, key: str | None) -> _Surround:
    return lambda value: surround([value] if key is None else {key: value})


def _metadata_errors(resource: Object, value: Json, path: str) -> list[FieldError]:
    schema = {EMBEDDED: True}
    result = read(structural_reader(schema, _read_metadata, resource=False), resource)
    problems: list[object]
    if isinstance(result, Failure):
        problems = [result.failure()]
    else:
        problems = [*embedded_errors(embedded_resources(schema), result.unwrap().object)]
    if not problems:
        return []
    return [invalid(path, value, f"must result in valid metadata: {join_problems(problems)}")]


def _pruning_errors(
    schema: Object, value: Json, path: str
) -> tuple[list[FieldError], list[FieldError]]:
    """Unknown fields, and faults of embedded resources."""
    if type(value) not in (dict, list):
        return [], []
    result = read(
        structural_reader(without_defaults(schema), _read_metadata, resource=False), value
    )
    if isinstance(result, Failure):
        below, _, message = result.failure().partition(": ")
        return [], [FieldError("FieldValueInvalid", f"{path}.{below}".replace(".[", "["), message)]
    kept, unknown = result.unwrap().object, result.unwrap().unknown_fields
    strangers = [invalid(path, value, "must not have unknown fields")] if unknown else []
    return strangers, list(embedded_errors(embedded_resources(schema), kept, path))


def _value_errors(schema: Object, value: Json, path: str) -> list[FieldError]:
    if errors := Constraints(schema).errors(value):
        return nested_under(path, errors)
    site = sites(schema, lambda node: node.get(VALIDATIONS))
    if site is None:
        return []
    from ..custom.expressions import Expressions

    rules = Expressions(site, is_resource=False)
    return rules.errors(value, value, path, ratchet=False) or rules.errors(value, None, path)
