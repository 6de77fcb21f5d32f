"""Reading a CronJob's schedule, with the server's words when it cannot be read.

Cron libraries for Python take other dialects (`L`, `#`, Sunday as 7) and refuse with other words.
"""

import re
from typing import NamedTuple

from returns.result import Failure, Result, Success

from ...objects.durations import SECOND, parse_duration
from ...objects.wording import quote

_DESCRIPTORS = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}


class _Field(NamedTuple):
    low: int
    high: int
    names: str = ""  # of the values from `low` on


_FIELDS = (
    _Field(0, 59),
    _Field(0, 23),
    _Field(1, 31),
    _Field(1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    _Field(0, 6, "sun mon tue wed thu fri sat"),
)


class Calendar(NamedTuple):
    """The values that each of the five fields allows."""

    minutes: frozenset[int]
    hours: frozenset[int]
    days: frozenset[int]
    months: frozenset[int]
    weekdays: frozenset[int]  # Sunday is 0
    either_day: bool  # When both day fields are restricted, it is enough that one holds.


class Every(NamedTuple):
    seconds: int


Schedule = Calendar | Every


class _Unreadable(Exception):
    pass


def parse_schedule(schedule: str) -> Result[Schedule, str]:
    try:
        return Success(_schedule(_without_zone(schedule)))
    except _Unreadable as problem:
        return Failure(str(problem))


def schedule_problem(schedule: str) -> str | None:
    parsed = parse_schedule(schedule)
    return parsed.failure() if isinstance(parsed, Failure) else None


def _without_zone(schedule: str) -> str:
    if not schedule.startswith(("TZ=", "CRON_TZ=")):
        return schedule
    from .time_zones import loading_problem

    zone, _, rest = schedule.partition("=")[2].partition(" ")
    if problem := loading_problem(zone):
        raise _Unreadable(f"provided bad location {zone}: {problem}")
    return rest.strip()


def _schedule(text: str) -> Schedule:
    if text.startswith("@every "):
        period = parse_duration(text.removeprefix("@every "))
        if isinstance(period, Failure):
            raise _Unreadable(f"failed to parse duration {text}: time: {period.failure()}")
        return Every(max(1, period.unwrap() // SECOND))
    if text.startswith("@") and text not in _DESCRIPTORS:
        raise _Unreadable(f"unrecognized descriptor: {text}")
    words = _DESCRIPTORS.get(text, text).split()
    if len(words) != len(_FIELDS):
        raise _Unreadable(f"expected exactly 5 fields, found {len(words)}: [{' '.join(words)}]")
    minutes, hours, days, months, weekdays = map(_allowed, words, _FIELDS)
    either_day = not _is_open(words[2]) and not _is_open(words[4])
    return Calendar(minutes, hours, days, months, weekdays, either_day)


def _is_open(word: str) -> bool:
    return any(re.fullmatch(r"[*?](-[^/]*)?(/\+?0*1)?", term) for term in word.split(","))


def _allowed(word: str, field: _Field) -> frozenset[int]:
    return frozenset(value for term in word.split(",") if term for value in _term(term, field))


def _term(term: str, field: _Field) -> range:
    span, *steps = term.split("/")
    ends = span.split("-")
    if ends[0] in ("*", "?"):
        first, last = field.low, field.high
    else:
        first = _value(ends[0], field)
        if len(ends) > 2:
            raise _Unreadable(f"too many hyphens: {term}")
        last = _value(ends[1], field) if len(ends) == 2 else field.high if steps else first
    if len(steps) > 1:
        raise _Unreadable(f"too many slashes: {term}")
    step = _number(steps[0]) if steps else 1
    for broken, problem in (
        (first < field.low, f"beginning of range ({first}) below minimum ({field.low})"),
        (last > field.high, f"end of range ({last}) above maximum ({field.high})"),
        (first > last, f"beginning of range ({first}) beyond end of range ({last})"),
        (step == 0, "step of range should be a positive number"),
    ):
        if broken:
            raise _Unreadable(f"{problem}: {term}")
    return range(first, last + 1, step)


def _value(text: str, field: _Field) -> int:
    names = field.names.split()
    return field.low + names.index(text.lower()) if text.lower() in names else _number(text)


def _number(text: str) -> int:
    readable = re.fullmatch("[+-]?[0-9]+", text)
    if not readable or len(text) > 100 or abs(int(text)) >= 2**63:
        why = "value out of range" if readable else "invalid syntax"
        raise _Unreadable(
            f"failed to parse int from {text}: strconv.Atoi: parsing {quote(text)}: {why}"
        )
    if int(text) < 0:
        raise _Unreadable(f"negative number ({int(text)}) not allowed: {text}")
    return int(text)
