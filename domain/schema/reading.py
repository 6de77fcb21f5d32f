"""What every compiled schema is: a function from decoded JSON to the value that is kept.

A reader never changes its input. It notes each field that it drops, and raises `Mismatch` for a
value that it cannot take. Paths are worked out only afterwards, so clean input pays nothing.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from returns.result import Failure, Result, Success

from ..json_types import Json, Object
from .empties import Empty

Dropped: TypeAlias = list[tuple[Object, str]]
Reader: TypeAlias = Callable[[Json, Dropped], Json]

_JSON_NAMES = {dict: "object", list: "array", str: "string", bool: "bool"}
_GO_KINDS = {dict: "map", list: "slice", str: "string", bool: "bool", int: "int64"}


class Emptied(NamedTuple):
    """The note for a field that is known, and dropped only for being empty."""

    holder: Object
    key: str


class Converting(Dropped):
    """The notes of a reading after a strategic patch or an apply, which is lax about numbers."""


class Mismatch(Exception):
    """A value that does not fit its type. Enclosing structs add their place as it passes."""

    def __init__(self, problem: str, wanted: str = "", value: Json = None) -> None:
        """`value` is left out by a type that parses its own JSON."""
        self.problem, self.wanted, self.value = problem, wanted, value
        self.named = wanted
        self.struct = ""
        self.path: list[str] = []

    @classmethod
    def of(cls, value: Json, wanted: str) -> "Mismatch":
        return cls(_JSON_NAMES.get(type(value), "number"), wanted, value)

    def within(self, struct: str, path: Sequence[str], names: Mapping[str, str]) -> None:
        """`names` has Go's own names for the field's type and for that of its elements."""
        if not self.struct:
            self.struct, self.named = struct, names.get(self.wanted, self.wanted)
        self.path[:0] = path

    def __str__(self) -> str:
        place = f"struct field {self.struct}.{'.'.join(self.path)}" if self.path else "value"
        return self._in_json(place)

    def _in_json(self, place: str) -> str:
        if not self.wanted:
            return self.problem
        return f"json: cannot unmarshal {self.problem} into Go {place} of type {self.named}"

    def in_conversion(self) -> str:
        if self.value is None:
            return self._in_json("value")
        found, wanted = _GO_KINDS.get(type(self.value), "float64"), self.wanted
        if wanted.startswith(("[]", "map[")):
            return f"cannot restore {'slice' if wanted[0] == '[' else 'map'} from {found}"
        if "." in wanted:
            return f"cannot restore struct from: {found}"
        if (found, wanted) in (("int64", "string"), ("float64", "int32"), ("float64", "int64")):
            return f"cannot convert {found} to {self.named}"
        return f"unrecognized type: {wanted}"


class Reading(NamedTuple):
    object: Object
    unknown_fields: Sequence[str] = ()
    empties: Sequence[Empty] = ()


def read(reader: Reader, document: Json, *, converting: bool = False) -> Result[Reading, str]:
    dropped: Dropped = Converting() if converting else []
    try:
        kept = reader(document, dropped)
    except Mismatch as mismatch:
        return Failure(mismatch.in_conversion() if converting else str(mismatch))
    if not dropped:
        return Success(Reading(kept))
    was_empty = {(id(note[0]), note[1]): type(note) is Emptied for note in dropped}
    found = list(_noted(document, was_empty, ()))
    unknown = [_spelled(place.path) for place, known in found if not known]
    return Success(Reading(kept, unknown, [place for place, known in found if known]))


def _noted(
    value: Json, notes: Mapping[tuple[int, str], bool], path: tuple[str | int, ...]
) -> Iterator[tuple[Empty, bool]]:
    holder = id(value)
    for key, item in value.items() if type(value) is dict else enumerate(value):
        if (holder, key) in notes:
            yield Empty((*path, key), item), notes[holder, key]
        elif type(item) is dict or type(item) is list:
            yield from _noted(item, notes, (*path, key))


def _spelled(path: Sequence[str | int]) -> str:
    return "".join(f"[{key}]" if type(key) is int else f".{key}" for key in path).removeprefix(".")
