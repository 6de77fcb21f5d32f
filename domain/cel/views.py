"""Values that behave as their schema says: objects, and lists that are sets or maps."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from ..json_types import Json, Object
from .values import ABSENT, Frame, Record, Unordered, Value, all_equal, is_key, spend


class Fields:
    """An object's properties: the JSON key for each name, and the adapter for each key."""

    __slots__ = ("by_key", "keys")

    def __init__(self) -> None:
        self.keys: dict[str, str] = {}
        self.by_key: dict[str, Callable[[Json], Value]] = {}


class ObjectView(Record):
    """Shows the properties that the schema lists. One that is null counts as absent."""

    __slots__ = ("_adapted", "_fields", "json")

    def __init__(self, json: Object, fields: Fields) -> None:
        self.json = json
        self._fields = fields
        self._adapted: dict[str, Value] = {}

    def __len__(self) -> int:
        return len(self.json)

    def get(self, name: str, default: Value, /) -> Value:
        key = self._fields.keys.get(name)
        if key is None or self.json.get(key) is None:
            return default
        return self._property(key)

    def _property(self, key: str) -> Value:
        found = self._adapted.get(key, ABSENT)
        if found is ABSENT:
            adapt = self._fields.by_key.get(key)
            found = self._adapted[key] = adapt(self.json[key]) if adapt else self.json[key]
        return found

    def equals(self, other: Value, frame: Frame) -> bool:
        if not isinstance(other, ObjectView) or self.json.keys() != other.json.keys():
            return False
        pairs = ((self._property(key), other._property(key)) for key in self.json)
        return all_equal(pairs, len(self.json), frame)


class KeyedList(Unordered):
    """Order does not count, and adding an item whose identity is there replaces it in place."""

    __slots__ = ("_identify",)

    def __init__(self, items: Iterable[Value], identify: Callable[[Value], Hashable]) -> None:
        super().__init__(items)
        self._identify = identify

    def _index(self, items: list[Value]) -> dict[Hashable, Value]:
        return {self._identify(item): item for item in items}

    def equals(self, other: list[Value], frame: Frame) -> bool:
        spend(frame, len(self) * 0.1)
        own = self._index(self)
        pairs = ((own.get(self._identify(item), ABSENT), item) for item in other)
        return all_equal(pairs, 0, frame)

    def joined(self, other: list[Value]) -> list[Value]:
        return KeyedList(self._index([*self, *other]).values(), self._identify)


def identity_of(map_keys: Sequence[str] | None) -> Callable[[Value], Hashable]:
    """What tells the items of a list apart: their map keys, or in a set the whole item."""

    def by_keys(item: Value) -> Hashable:
        json = item.json if isinstance(item, ObjectView) else item
        if not isinstance(json, dict):
            return _frozen(json)
        return tuple(_frozen(json.get(key)) for key in map_keys or ())

    return by_keys if map_keys else _frozen


def _frozen(value: Value, depth: int = 3) -> Hashable:
    """Equal for equal values. What lies deep is left out, so that this is never slow."""
    if is_key(value):
        return value
    if isinstance(value, ObjectView):
        value = value.json
    if depth and isinstance(value, dict):
        return frozenset((key, _frozen(item, depth - 1)) for key, item in value.items())
    if depth and isinstance(value, list):
        return tuple(_frozen(item, depth - 1) for item in value)
    return type(value)
