"""Reading and replacing nested values without changing the object that holds them."""

import orjson

from ..json_types import Json, Object

_SORTED = orjson.OPT_SORT_KEYS


def dig(value: Json, *path: str) -> Json:
    """The value at `path`, or None if any step is missing."""
    for key in path:
        if type(value) is not dict:
            return None
        value = value.get(key)
    return value


def put(obj: Object, path: tuple[str, ...], value: Json) -> Object:
    """A copy of `obj` with `value` at `path`; None removes what is there."""
    key = path[0]
    if len(path) > 1:
        child = obj.get(key)
        if type(child) is not dict:
            if value is None:
                return obj
            child = {}
        value = put(child, path[1:], value)
    return without(obj, key) if value is None else {**obj, key: value}


def carry(obj: Object, source: Object, *paths: tuple[str, ...]) -> Object:
    """A copy of `obj` that holds at each path whatever `source` holds there."""
    for path in paths:
        obj = put(obj, path, dig(source, *path))
    return obj


def without(obj: Object, *keys: str) -> Object:
    return {key: value for key, value in obj.items() if key not in keys}


def with_metadata(obj: Object, **changes: Json) -> Object:
    """A copy of `obj` with these metadata fields set; None removes one."""
    metadata = {**obj["metadata"], **changes}
    for key, value in changes.items():
        if value is None:
            del metadata[key]
    return {**obj, "metadata": metadata}


def _encode_alike(left: Json, right: Json) -> bool:
    """A shortcut, many times quicker than a walk."""
    try:
        return orjson.dumps(left, None, _SORTED) == orjson.dumps(right, None, _SORTED)
    except orjson.JSONEncodeError:
        return False


def same(left: Json, right: Json) -> bool:
    """JSON equality, in which `true` is not `1`."""
    if left is right:
        return True
    if left != right:
        return False
    if type(left) in (dict, list) and _encode_alike(left, right):
        return True
    if type(left) is dict:
        return all(same(value, right[key]) for key, value in left.items())
    if type(left) is list:
        return all(map(same, left, right))
    return (type(left) is bool) == (type(right) is bool)
