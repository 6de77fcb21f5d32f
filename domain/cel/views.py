"""Values that behave as their schema says: objects, and lists that are sets or maps."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from ..json_types import Json, Object
from .values import ABSENT, Frame, Record, Unordered, Value, all_equal, equal, is_key, spend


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

    def entries(self) -> dict[Value, Value]:
        present = ((name, self.get(name, ABSENT)) for name in self._fields.keys)
        return {name: value for name, value in present if value is not ABSENT}

    def equals(self, other: Value, frame: Frame) -> bool:
        if isinstance(other, dict):
            return equal(self.entries(), other, frame)
        if not isinstance(other, ObjectView) or self.json.keys() != other.json.keys():
            return False
        pairs = ((self._property(key), other._property(key)) for key in self.json)
        return all_equal(pairs, len(self.json), frame)


class KeyedList(Unordered):
    """Order does not count, and adding an item whose identity is there replaces it in place.

    An item's identity is its `map_keys`, or in a set, which has none, all of it.
    """

    __slots__ = ("_map_keys",)

    def __init__(self, items: Iterable[Value], map_keys: Sequence[str]) -> None:
        super().__init__(items)
        self._map_keys = map_keys

    def _identity(self, item: Value, frame: Frame) -> Hashable:
        json = item.json if isinstance(item, ObjectView) else item
        if self._map_keys and isinstance(json, dict):
            json = [json.get(key) for key in self._map_keys]
        return _frozen(json, frame)

    def _index(self, items: list[Value], frame: Frame) -> dict[Hashable, Value]:
        return {self._identity(item, frame): item for item in items}

    def equals(self, other: list[Value], frame: Frame) -> bool:
        own = self._index(self, frame)
        pairs = ((own.get(self._identity(item, frame), ABSENT), item) for item in other)
        return all_equal(pairs, len(other), frame)

    def joined(self, other: list[Value], frame: Frame) -> list[Value]:
        return KeyedList(self._index([*self, *other], frame).values(), self._map_keys)


def _frozen(value: Value, frame: Frame) -> Hashable:
    """A key that is equal for equal values."""
    if is_key(value):
        return value
    if isinstance(value, ObjectView):
        value = value.json
    if not isinstance(value, dict | list):
        return type(value).__name__
    spend(frame, len(value) * 0.1)
    if isinstance(value, dict):
        return frozenset((key, _frozen(item, frame)) for key, item in value.items())
    return tuple(_frozen(item, frame) for item in value)
