"""Why a text is not a timestamp, in the real server's words."""

import re

from .wording import quote

# Each piece of Go's layout, with what it matches and, if it has one, its name and range.
_Piece = tuple[str, str, str, range]
_ANY = range(0)
_DATE_AND_TIME: tuple[_Piece, ...] = (
    ("2006", r"\d{4}", "", _ANY),
    ("-", "-", "", _ANY),
    ("01", r"\d\d", "month", range(1, 13)),
    ("-", "-", "", _ANY),
    ("02", r"\d\d", "", _ANY),
    ("T", "T", "", _ANY),
    ("15", r"\d\d?", "hour", range(24)),
    (":", ":", "", _ANY),
    ("04", r"\d\d", "minute", range(60)),
    (":", ":", "", _ANY),
    ("05", r"\d\d", "second", range(60)),
)
_MICROSECONDS: _Piece = (".000000", r"[.,]\d{6}", "", _ANY)
_ANY_FRACTION: _Piece = ("", r"([.,]\d+)?", "", _ANY)
_ZONE: _Piece = ("Z07:00", r"Z|[+-]\d\d:\d\d", "", _ANY)


def _quoted(text: str) -> str:
    """Unlike elsewhere, whatever is not ASCII is shown byte by byte."""
    escape = "\\x{:02x}".format
    return re.sub(r"[^ -~]", lambda match: "".join(map(escape, match[0].encode())), quote(text))


def why_not_a_time(text: str, *, micro: bool) -> str:
    pieces = (*_DATE_AND_TIME, _MICROSECONDS if micro else _ANY_FRACTION, _ZONE)
    lead, rest = f"parsing time {_quoted(text)}", text
    for piece, pattern, name, allowed in pieces:
        match = re.match(pattern, rest, re.ASCII)
        if match is None:
            layout = "".join(each[0] for each in pieces)
            return f'{lead} as "{layout}": cannot parse {_quoted(rest)} as "{piece}"'
        if name and int(match[0]) not in allowed:
            return f"{lead}: {name} out of range"
        rest = rest[match.end() :]
    return f"{lead}: extra text: {_quoted(rest)}" if rest else f"{lead}: day out of range"
