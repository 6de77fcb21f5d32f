"""What storage erases from a request: empty lists and maps, and how a time or amount was spelled.

A reader erases them at once. But the real server has not stored the object yet when it works out
ownership and validates, and there they sometimes count.
"""

from collections.abc import Iterable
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
    root = obj
    copies: dict[int, Json] = {}  # by id; each container is copied once

    def own(container: Json) -> Json:
        if id(container) not in copies:
            container = container.copy()
            copies[id(container)] = container
        return container

    for detail in details:
        if _is_as_read(root, detail):
            holder = root = own(root)
            for key in detail.path[:-1]:
                child = holder[key] = own(holder[key])
                holder = child
            holder[detail.path[-1]] = detail.sent
    return root


def _is_as_read(holder: Json, detail: Erased) -> bool:
    for key in detail.path[:-1]:
        if not _has(holder, key):
            return False
        holder = holder[key]
    return type(holder) is dict and holder.get(detail.path[-1]) == detail.kept
