"""Empty lists and maps in a request, and times that are zero.

Storage cannot tell them from missing ones, so a reader drops them. But the real server has not
stored the object yet when it works out ownership and validates, and there they sometimes count.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..json_types import Json, Object
from .shape import UNDECLARED, Shape


class Empty(NamedTuple):
    path: tuple[str | int, ...]
    value: Json

    def is_below(self, roots: Iterable[tuple[str, ...]]) -> bool:
        names = tuple(key for key in self.path if isinstance(key, str))
        return any(names[: len(root)] == root for root in roots)

    def counts_as_a_change(self, shape: Shape, obj: Object) -> bool:
        """It does in a field that Go never omits, and inside anything that is owned whole."""
        holder: Json = obj
        for key in self.path[:-1]:
            if not _has(holder, key):
                return False
            holder = holder[key]
            shape = (shape.child(key) if isinstance(key, str) else shape.items) or UNDECLARED
            if shape.atomic or (type(holder) is list and shape.keys is None):
                return True
        return not self.value and _has(holder, self.path[-1])


def _has(holder: Json, key: str | int) -> bool:
    if isinstance(key, int):
        return type(holder) is list and key < len(holder)
    return type(holder) is dict and key in holder


def with_empties(obj: Object, empties: Iterable[Empty]) -> Object:
    """Put each back, unless its place has gone or has been filled since."""
    for empty in empties:
        obj = _restored(obj, empty.path, empty.value)
    return obj


def _restored(holder: Json, path: Sequence[str | int], value: Json) -> Json:
    key, *rest = path
    if not rest:
        return holder | {key: value} if type(holder) is dict and not holder.get(key) else holder
    if not _has(holder, key):
        return holder
    copy = holder.copy()
    copy[key] = _restored(holder[key], rest, value)
    return copy
