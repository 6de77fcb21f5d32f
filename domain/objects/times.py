"""Timestamps as objects hold them: RFC 3339 in UTC."""

import re
from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
ZERO_TIME = "0001-01-01T00:00:00Z"  # An object that is given it holds null.
_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:\d\d)", re.ASCII)


def parse_moment(text: str) -> datetime | None:
    if not _RFC_3339.fullmatch(text):
        return None
    try:
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def parse_time(text: str) -> float | None:
    """Seconds since the Unix epoch."""
    moment = parse_moment(text)
    return None if moment is None else moment.timestamp()


def format_moment(moment: datetime, *, micro: bool = False) -> str:
    return moment.isoformat(timespec="microseconds" if micro else "seconds")[:-6] + "Z"


def format_time(seconds: float, *, micro: bool = False) -> str:
    return format_moment(_EPOCH + timedelta(seconds=seconds), micro=micro)
