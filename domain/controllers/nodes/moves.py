"""What the controllers of simulated nodes plan: at most one write, which sets off the next plan."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ...json_types import Object
from ..writes import Note


class Move(NamedTuple):
    # `remove` deletes with no grace period.
    verb: Literal["create", "update", "status", "delete", "remove"] | None = None
    obj: Object = {}  # noqa: RUF012
    notes: Sequence[Note] = ()  # told once the write is done
    complaints: Sequence[Note] = ()  # told once for as long as they hold
    wake_at: float | None = None  # when time alone changes the plan


def warning(reason: str, message: str) -> Note:
    return Note(reason, message, "Warning")


def status_move(old: Object, new: Object, *notes: Note) -> Move:
    return Move() if new["status"] == old["status"] else Move("status", new, notes)
