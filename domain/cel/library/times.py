"""Timestamps and durations.

A named time zone is looked up in the machine's database, as kube-apiserver does it. That is the one
place where the domain reads a file: offsets, unlike a CronJob's zone names, are too many to carry.
"""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta

from ...objects.durations import SECOND, parse_duration
from ...objects.wording import float_text
from ...schema.formats import parse_timestamp
from ..values import CelError, Duration, Timestamp, checked_int
from .conversions import unconvertible
from .overloads import Function, Overload

_FIRST, _LAST = -62135596800, 253402300799
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_CYCLE = 146097 * 86400
_SECONDS_IN = {"getHours": 3600, "getMinutes": 60, "getSeconds": 1}


def _timestamp(nanos: int, offset: int = 0) -> Timestamp:
    if not _FIRST <= nanos // SECOND <= _LAST:
        raise CelError("timestamp overflow")
    return Timestamp(nanos, offset)


def to_timestamp(text: str) -> Timestamp:
    parsed = parse_timestamp(text)
    if parsed is None:
        raise unconvertible(Timestamp.type_name)
    return _timestamp(*parsed)


def to_duration(text: str) -> Duration:
    nanos = parse_duration(text).value_or(None)
    if nanos is None:
        raise unconvertible(Duration.type_name)
    return Duration(nanos)


def _calendar(nanos: int, offset: int) -> tuple[int, datetime]:
    """The year, and a moment that is the same but for its year, which `datetime` may not hold."""
    seconds, fraction = divmod(nanos, SECOND)
    cycles, seconds = divmod(seconds + offset, _CYCLE)
    moment = _EPOCH + timedelta(seconds=seconds, microseconds=fraction // 1000)
    return moment.year + 400 * cycles, moment


def timestamp_text(time: Timestamp) -> str:
    year, moment = _calendar(time.key, time.offset)
    fraction = f".{time.key % SECOND:09d}".rstrip("0").rstrip(".")
    hours, minutes = divmod(abs(time.offset) // 60, 60)
    zone = f"{'-' if time.offset < 0 else '+'}{hours:02d}:{minutes:02d}" if time.offset else "Z"
    return f"{year:04d}-{moment:%m-%dT%H:%M:%S}{fraction}{zone}"


def duration_text(duration: Duration) -> str:
    seconds, nanos = divmod(abs(duration.key), SECOND)
    amount = seconds + nanos / 1e9
    whole, _, power = float_text(amount, plain_below=21).partition("e")
    digits = f"0.{'0' * (-int(power) - 1)}{whole.replace('.', '')}" if power else whole
    return f"{'-' if duration.key < 0 else ''}{digits}s"


def _offset(zone: str, nanos: int) -> int:
    if ":" in zone:
        hours, _, minutes = zone.partition(":")
        for part in (hours, minutes):
            if not re.fullmatch("[+-]?[0-9]{1,9}", part):
                raise CelError(f'strconv.Atoi: parsing "{part}": invalid syntax')
        return int(hours) * 3600 + int(minutes) * (-60 if zone[0] == "-" else 60)
    if zone in ("", "UTC", "Local"):
        return 0
    from zoneinfo import ZoneInfo

    seconds = min(max(nanos // SECOND, _FIRST + 86400), _LAST - 86400)
    try:
        shift = (_EPOCH + timedelta(seconds=seconds)).astimezone(ZoneInfo(zone)).utcoffset()
    except (KeyError, ValueError, OSError):
        raise CelError(f"unknown time zone {zone}") from None
    return int(shift.total_seconds()) if shift else 0


_PARTS: dict[str, Callable[[int, datetime], int]] = {
    "getFullYear": lambda year, _: year,
    "getMonth": lambda _, moment: moment.month - 1,
    "getDayOfYear": lambda _, moment: moment.timetuple().tm_yday - 1,
    "getDayOfMonth": lambda _, moment: moment.day - 1,
    "getDate": lambda _, moment: moment.day,
    "getDayOfWeek": lambda _, moment: moment.isoweekday() % 7,
    "getHours": lambda _, moment: moment.hour,
    "getMinutes": lambda _, moment: moment.minute,
    "getSeconds": lambda _, moment: moment.second,
    "getMilliseconds": lambda _, moment: moment.microsecond // 1000,
}


def _getter(part: Callable[[int, datetime], int]) -> Function:
    return lambda time, zone="": part(*_calendar(time.key, _offset(zone, time.key)))


def _in_units(unit: int) -> Function:
    return lambda duration: abs(duration.key) // unit * (-1 if duration.key < 0 else 1)


def _later(time: Timestamp, by: Duration) -> Timestamp:
    return _timestamp(time.key + by.key, time.offset)


def _difference(left: Timestamp | Duration, right: Timestamp | Duration) -> Duration:
    return Duration(checked_int(left.key - right.key))


def overloads() -> Iterator[Overload]:
    yield Overload(
        "timestamp: string -> timestamp", to_timestamp, lambda text: 1 + len(text) // 100
    )
    yield Overload("timestamp: int -> timestamp", lambda seconds: _timestamp(seconds * SECOND))
    yield Overload("duration: string -> duration", to_duration, lambda text: 1 + len(text) // 20)
    yield Overload("string: timestamp -> string", timestamp_text)
    yield Overload("string: duration -> string", duration_text)
    yield Overload("int: timestamp -> int", lambda time: time.key // SECOND)
    yield Overload("int: duration -> int", lambda duration: duration.key)
    yield Overload("_+_: timestamp, duration -> timestamp", _later)
    yield Overload("_+_: duration, timestamp -> timestamp", lambda by, time: _later(time, by))
    yield Overload(
        "_+_: duration, duration -> duration", lambda a, b: Duration(checked_int(a.key + b.key))
    )
    yield Overload(
        "_-_: timestamp, duration -> timestamp", lambda a, b: _later(a, Duration(-b.key))
    )
    yield Overload("_-_: timestamp, timestamp -> duration", _difference)
    yield Overload("_-_: duration, duration -> duration", _difference)
    for name, part in _PARTS.items():
        yield Overload(f".{name}: timestamp -> int", _getter(part))
        yield Overload(f".{name}: timestamp, string -> int", _getter(part))
    for name, seconds in _SECONDS_IN.items():
        yield Overload(f".{name}: duration -> int", _in_units(seconds * SECOND))
    yield Overload(".getMilliseconds: duration -> int", _in_units(SECOND // 1000))
