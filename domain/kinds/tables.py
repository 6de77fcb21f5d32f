"""The columns that `kubectl get` prints."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ..json_types import Json, Object
from ..objects.times import parse_time

_MINUTE, _HOUR, _DAY, _YEAR = 60, 3600, 86400, 365 * 86400
_SUFFIXES = {1: "s", _MINUTE: "m", _HOUR: "h", _DAY: "d", _YEAR: "y"}
# Below each bound, the unit that is shown and the finer one that may follow it.
_PRECISION = (
    (2 * _MINUTE, 1, 0),
    (10 * _MINUTE, _MINUTE, 1),
    (3 * _HOUR, _MINUTE, 0),
    (8 * _HOUR, _HOUR, _MINUTE),
    (2 * _DAY, _HOUR, 0),
    (8 * _DAY, _DAY, _HOUR),
    (2 * _YEAR, _DAY, 0),
    (8 * _YEAR, _YEAR, _DAY),
)


class Column(NamedTuple):
    name: str  # empty for a cell that is sent with no column definition
    cell: Callable[[Object, float], Json]  # from the object and the time now
    type: str = "string"
    format: str = ""
    priority: int = 0  # above 0, only `-o wide` shows it
    description: str = ""


class Table(NamedTuple):
    columns: tuple[Column, ...]
    row_conditions: Callable[[Object], list[Object]] | None = None


def human_duration(seconds: float) -> str:
    whole = int(seconds)
    if whole < -1:
        return "<invalid>"
    whole = max(whole, 0)
    unit, finer = next(((u, f) for bound, u, f in _PRECISION if whole < bound), (_YEAR, 0))
    rest = whole % unit // finer if finer else 0
    return f"{whole // unit}{_SUFFIXES[unit]}" + (f"{rest}{_SUFFIXES[finer]}" if rest else "")


def since(timestamp: str | None, now: float) -> str:
    then = parse_time(timestamp or "")
    return "<unknown>" if then is None else human_duration(now - then)


def labels_text(labels: Mapping[str, str] | None) -> str:
    return ",".join(sorted(f"{key}={value}" for key, value in (labels or {}).items()))


def first_few(items: list[str]) -> str:
    more = f" + {len(items) - 3} more..." if len(items) > 3 else ""
    return ",".join(items[:3]) + more


NAME = Column("Name", lambda obj, _: obj["metadata"].get("name", ""), format="name")
AGE = Column("Age", lambda obj, now: since(obj["metadata"].get("creationTimestamp"), now))
CREATED_AT = Column("Created At", lambda obj, _: obj["metadata"].get("creationTimestamp"), "date")
DEFAULT_TABLE = Table((NAME, CREATED_AT))
