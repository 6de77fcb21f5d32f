"""What every compiled schema is: a function from decoded JSON to the value that is kept.

A reader never changes its input. It notes each field that it drops, and raises `Mismatch` for a
value that it cannot take. Paths are worked out only afterwards, so clean input pays nothing.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from returns.result import Failure, Result, Success

from ..json_types import Json, Object
from ..objects.excess import MOST_LISTED, abridged
from .erased import Erased

_JSON_NAMES = {dict: "object", list: "array", str: "string", bool: "bool"}
_GO_KINDS = {dict: "map", list: "slice", str: "string", bool: "bool", int: "int64"}


class Erasure(NamedTuple):
    """Takes the place of a key in the note for a field that is known, but loses some detail."""

    key: str
    kept: Json


Dropped: TypeAlias = list[tuple[Object, str | Erasure]]
Reader: TypeAlias = Callable[[Json, Dropped], Json]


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

    def within(self, struct: str, key: str, names: Mapping[str, str]) -> None:
        """`names` has Go's own names for the field's type and for that of its elements."""
        if not self.struct:
            self.struct, self.named = struct, names.get(self.wanted, self.wanted)
        self.path.insert(0, key)

    def __str__(self) -> str:
        place = f"struct field {self.struct}.{'.'.join(self.path)}" if self.path else "value"
        return self._in_json(place)

    def _in_json(self, place: str) -> str:
        if not self.wanted:
            return self.problem
        return f"json: cannot unmarshal {self.problem} into Go {place} of type {self.named}"

    def in_conversion(self) -> str:
        if self.problem.startswith("illegal base64"):
            return f"error decoding from json: {self.problem}"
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
    erased: Sequence[Erased] = ()


def read(reader: Reader, document: Json, *, converting: bool = False) -> Result[Reading, str]:
    dropped: Dropped = Converting() if converting else []
    try:
        kept = reader(document, dropped)
    except Mismatch as mismatch:
        return Failure(mismatch.in_conversion() if converting else str(mismatch))
    if not dropped:
        return Success(Reading(kept))
    notes = {(id(at), note.key if type(note) is Erasure else note): note for at, note in dropped}
    unknown: list[str] = []
    erased = []
    for path, sent, note in _noted(document, notes, ()):
        if isinstance(note, Erasure):
            erased.append(Erased(path, sent, note.kept))
        elif len(unknown) < MOST_LISTED:
            unknown.append(abridged(_spelled(path)))
    return Success(Reading(kept, unknown, erased))


def _noted(
    value: Json, notes: Mapping[tuple[int, Json], str | Erasure], path: tuple[str | int, ...]
) -> Iterator[tuple[tuple[str | int, ...], Json, str | Erasure]]:
    holder = id(value)
    for key, item in value.items() if type(value) is dict else enumerate(value):
        if (holder, key) in notes:
            yield (*path, key), item, notes[holder, key]
        elif type(item) is dict or type(item) is list:
            yield from _noted(item, notes, (*path, key))


def _spelled(path: Sequence[str | int]) -> str:
    return "".join(f"[{key}]" if type(key) is int else f".{key}" for key in path).removeprefix(".")
