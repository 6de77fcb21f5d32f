"""What storage erases from a request: empty lists and maps, and how a time or amount was spelled.

A reader erases them at once. But the real server has not stored the object yet when it works out
ownership and validates, and there they sometimes count.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..json_types import Json, Object
from .shape import UNDECLARED, Shape


class Erased(NamedTuple):
    path: tuple[str | int, ...]
    sent: Json
    kept: Json  # None if nothing is

    def is_below(self, roots: Iterable[tuple[str, ...]]) -> bool:
        names = tuple(key for key in self.path if isinstance(key, str))
        return any(names[: len(root)] == root for root in roots)

    def counts_as_a_change(self, shape: Shape, obj: Object) -> bool:
        """It does inside a list that is owned whole, and as a list that Go never omits."""
        holder: Json = obj
        for key in self.path[:-1]:
            if not _has(holder, key):
                return False
            holder = holder[key]
            shape = (shape.child(key) if isinstance(key, str) else shape.items) or UNDECLARED
            if type(holder) is list and shape.keys is None:
                return True
        return not self.sent and _has(holder, self.path[-1])


def _has(holder: Json, key: str | int) -> bool:
    if isinstance(key, int):
        return type(holder) is list and key < len(holder)
    return type(holder) is dict and key in holder


def restored(obj: Object, details: Iterable[Erased]) -> Object:
    """Put each back, unless its place has gone or has been changed since."""
    for detail in details:
        obj = _restored(obj, detail.path, detail)
    return obj


def _restored(holder: Json, path: Sequence[str | int], detail: Erased) -> Json:
    key, *rest = path
    if not rest:
        is_as_read = type(holder) is dict and holder.get(key) == detail.kept
        return holder | {key: detail.sent} if is_as_read else holder
    if not _has(holder, key):
        return holder
    copy = holder.copy()
    copy[key] = _restored(holder[key], rest, detail)
    return copy
