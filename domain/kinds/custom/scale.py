"""The fields that a definition names for its `scale` subresource."""

from collections.abc import Iterator

from ...json_types import Json, Object
from ...objects.field_errors import FieldError, invalid
from ...objects.paths import dig
from ...objects.wording import go_value
from ..rules import Path, Scaling

_MOST_REPLICAS = 2**31 - 1
GO_TYPES = {
    bool: "bool",
    int: "int64",
    float: "float64",
    str: "string",
    list: "[]interface {}",
    dict: "map[string]interface {}",
    type(None): "<nil>",
}


def keys_of(json_path: str) -> Path:
    return tuple(json_path.removeprefix(".").split("."))


def scaling_of(scale: Object) -> Scaling:
    selector = keys_of(scale.get("labelSelectorPath", ""))
    return Scaling(
        selector=lambda obj: text if type(text := dig(obj, *selector)) is str else "",
        wanted=keys_of(scale["specReplicasPath"]),
        observed=keys_of(scale["statusReplicasPath"]),
        may_lack_replicas=True,
    )


def _access_problem(obj: Object, json_path: str, wanted: type) -> str | None:
    """Why what is at the path, if anything, cannot be read as `wanted`."""
    keys = keys_of(json_path)
    value: Json = obj
    for depth, key in enumerate(keys, 1):
        if value is None or (type(value) is dict and key not in value):
            return None
        if type(value) is not dict:
            return _mistyped(keys[:depth], value, "map[string]interface{}")
        value = value[key]
    return None if type(value) is wanted else _mistyped(keys, value, GO_TYPES[wanted])


def _mistyped(keys: Path, value: Json, wanted: str) -> str:
    found = f"{go_value(value)} is of the type {GO_TYPES[type(value)]}"
    return f".{'.'.join(keys)} accessor error: {found}, expected {wanted}"


def scale_errors(scale: Object, obj: Object, *, with_spec: bool) -> Iterator[FieldError]:
    counts = ("specReplicasPath", "statusReplicasPath") if with_spec else ("statusReplicasPath",)
    for path in (scale[name] for name in counts):
        if problem := _access_problem(obj, path, int):
            yield invalid(path, 0, problem)
        elif (count := dig(obj, *keys_of(path)) or 0) < 0:
            yield invalid(path, count, "should be a non-negative integer")
        elif count > _MOST_REPLICAS:
            yield invalid(path, count, f"should be less than or equal to {_MOST_REPLICAS}")
    if (path := scale.get("labelSelectorPath")) and (problem := _access_problem(obj, path, str)):
        yield invalid(path, "", problem)
