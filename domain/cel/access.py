"""Reading a field, a key or an item of a value."""

from .library.conversions import plain_text
from .values import (
    ABSENT,
    NONE,
    CelError,
    Optional,
    Record,
    Uint,
    Value,
    lookup,
    type_name,
)

_KEYS = (str, int, Uint, bool, float)


def find(owner: Value, key: Value) -> Value:
    """What `owner` holds under `key`, or `ABSENT`."""
    if type(key) not in _KEYS:
        raise CelError(f"invalid qualifier type: {type_name(key)}")
    if isinstance(owner, dict):
        return lookup(owner, key)
    if isinstance(owner, Record):
        return owner.get(key, ABSENT)
    if isinstance(owner, list):
        position = _position(key)
        return owner[position] if 0 <= position < len(owner) else ABSENT
    return ABSENT


def read(owner: Value, key: Value) -> Value:
    """`owner[key]`, which on an optional is optional too."""
    if type(owner) is Optional:
        return read_optional(owner, key)
    found = find(owner, key)
    if found is ABSENT:
        fault = "index out of bounds" if isinstance(owner, list) else "no such key"
        raise CelError(f"{fault}: {plain_text(key)}")
    return found


def read_optional(owner: Value, key: Value) -> Optional:
    if type(owner) is Optional:
        owner = owner.key
    return NONE if owner is ABSENT else Optional(find(owner, key))


def _position(key: Value) -> int:
    if type(key) is float:
        if not key.is_integer():
            raise CelError(f"unsupported index value {plain_text(key)} in list")
    elif type(key) not in (int, Uint):
        raise CelError(f"unsupported index type '{type_name(key)}' in list")
    return int(key)
