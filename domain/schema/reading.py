"""What every compiled schema is: a function from decoded JSON to the value that is kept.

A reader never changes its input. It notes each field that it drops, and raises `Mismatch` for a
value that it cannot take. Paths are worked out only afterwards, so clean input pays nothing.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from returns.result import Failure, Result, Success

from ..json_types import Json, Object

Dropped: TypeAlias = list[tuple[Object, str]]
Reader: TypeAlias = Callable[[Json, Dropped], Json]

_JSON_NAMES = {dict: "object", list: "array", str: "string", bool: "bool"}


class Mismatch(Exception):
    """A value that does not fit its type. Enclosing structs add their place as it passes."""

    def __init__(self, problem: str, wanted: str = "") -> None:
        self.problem, self.wanted = problem, wanted
        self.struct = ""
        self.path: list[str] = []

    @classmethod
    def of(cls, value: Json, wanted: str) -> "Mismatch":
        return cls(_JSON_NAMES.get(type(value), "number"), wanted)

    def within(self, struct: str, key: str) -> None:
        self.struct = self.struct or struct
        self.path.insert(0, key)

    def __str__(self) -> str:
        if not self.wanted:
            return self.problem
        place = f"struct field {self.struct}.{'.'.join(self.path)}" if self.path else "value"
        return f"json: cannot unmarshal {self.problem} into Go {place} of type {self.wanted}"


class Reading(NamedTuple):
    object: Object
    unknown_fields: list[str]


def read(reader: Reader, document: Json) -> Result[Reading, str]:
    dropped: Dropped = []
    try:
        kept = reader(document, dropped)
    except Mismatch as mismatch:
        return Failure(str(mismatch))
    places = {(id(holder), key) for holder, key in dropped}
    return Success(Reading(kept, list(_paths(document, places, "")) if places else []))


def _paths(value: Json, places: set[tuple[int, str]], path: str) -> Iterator[str]:
    if type(value) is list:
        for index, item in enumerate(value):
            yield from _paths(item, places, f"{path}[{index}]")
    elif type(value) is dict:
        for key, item in value.items():
            below = f"{path}.{key}" if path else key
            if (id(value), key) in places:
                yield below
            else:
                yield from _paths(item, places, below)
