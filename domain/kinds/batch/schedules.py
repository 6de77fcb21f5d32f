"""Whether a CronJob's schedule can be read, and the server's words when it cannot.

Cron libraries for Python take other dialects (`L`, `#`, Sunday as 7) and refuse with other words.
"""

import re
from typing import NamedTuple

from ...objects.wording import quote

_DESCRIPTORS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
_NANOSECONDS = {
    "ns": 1,
    "us": 1e3,
    "µs": 1e3,
    "\u03bcs": 1e3,
    "ms": 1e6,
    "s": 1e9,
    "m": 6e10,
    "h": 36e11,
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


class _Unreadable(Exception):
    pass


def schedule_problem(schedule: str) -> str | None:
    try:
        _check(_without_zone(schedule))
    except _Unreadable as problem:
        return str(problem)
    return None


def _without_zone(schedule: str) -> str:
    if not schedule.startswith(("TZ=", "CRON_TZ=")):
        return schedule
    from .time_zones import loading_problem

    zone, _, rest = schedule.partition("=")[2].partition(" ")
    if problem := loading_problem(zone):
        raise _Unreadable(f"provided bad location {zone}: {problem}")
    return rest.strip()


def _check(schedule: str) -> None:
    if schedule.startswith("@every "):
        if problem := _duration_problem(schedule.removeprefix("@every ")):
            raise _Unreadable(f"failed to parse duration {schedule}: time: {problem}")
    elif schedule.startswith("@"):
        if schedule not in _DESCRIPTORS:
            raise _Unreadable(f"unrecognized descriptor: {schedule}")
    elif len(words := schedule.split()) != len(_FIELDS):
        raise _Unreadable(f"expected exactly 5 fields, found {len(words)}: [{' '.join(words)}]")
    else:
        for word, field in zip(words, _FIELDS, strict=True):
            for term in filter(None, word.split(",")):
                if problem := _term_problem(term, field):
                    raise _Unreadable(f"{problem}: {term}")


def _term_problem(term: str, field: _Field) -> str | None:
    span, *steps = term.split("/")
    ends = span.split("-")
    if ends[0] in ("*", "?"):
        first, last = field.low, field.high
    else:
        first = _value(ends[0], field)
        if len(ends) > 2:
            return "too many hyphens"
        last = _value(ends[1], field) if len(ends) == 2 else field.high if steps else first
    if len(steps) > 1:
        return "too many slashes"
    step = _number(steps[0]) if steps else 1
    faults = (
        (first < field.low, f"beginning of range ({first}) below minimum ({field.low})"),
        (last > field.high, f"end of range ({last}) above maximum ({field.high})"),
        (first > last, f"beginning of range ({first}) beyond end of range ({last})"),
        (step == 0, "step of range should be a positive number"),
    )
    return next((problem for broken, problem in faults if broken), None)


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


def _duration_problem(text: str) -> str | None:
    unsigned = text[1:] if text.startswith(("+", "-")) else text
    if unsigned == "0":
        return None
    total = 0.0
    for number, unit in re.findall(r"(?=.)([0-9]*\.?[0-9]*)([^0-9.]*)", unsigned, re.DOTALL):
        if number in ("", ".") or float(number) > 2**63:
            return f"invalid duration {quote(text)}"
        if unit not in _NANOSECONDS:
            fault = f"unknown unit {quote(unit)}" if unit else "missing unit"
            return f"{fault} in duration {quote(text)}"
        total += float(number) * _NANOSECONDS[unit]
    return None if unsigned and total < 2**63 else f"invalid duration {quote(text)}"
