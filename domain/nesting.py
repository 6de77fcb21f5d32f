"""The depth to which JSON may nest, which keeps every recursive walk within the stack."""

from collections.abc import Iterator

from .json_types import Json

# orjson writes 255 levels; the rest is room for the lists, events and reviews around an object.
MAX_DEPTH = 200


def levels(value: Json) -> Iterator[list[Json]]:
    """The containers in `value`, one depth at a time, found without recursion."""
    level = [value] if isinstance(value, (dict, list)) else []
    while level:
        yield level
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]


def nests_deeper(value: Json, most: int) -> bool:
    """Whether more than `most` containers stand inside one another."""
    return any(depth > most for depth, _ in enumerate(levels(value), 1))
