"""Go's durations, such as `1h30m`."""

import re

from returns.result import Failure, Result, Success

from .wording import quote

SECOND = 10**9
_UNITS = {
    "ns": 1,
    "us": 1000,
    "\u00b5s": 1000,
    "\u03bcs": 1000,
    "ms": 10**6,
    "s": SECOND,
    "m": 60 * SECOND,
    "h": 3600 * SECOND,
}
_TERM = r"(?=.)([0-9]*)\.?([0-9]*)([^0-9.]*)"


def parse_duration(text: str) -> Result[int, str]:
    """Nanoseconds, or Go's complaint."""
    unsigned = text[1:] if text.startswith(("+", "-")) else text
    total, is_readable = 0, bool(unsigned)
    for whole, fraction, unit in re.findall(_TERM, unsigned, re.DOTALL) if unsigned != "0" else ():
        amount, decimals = int(whole.lstrip("0")[:20] or 0), fraction[:18]
        is_readable = bool(whole or fraction) and amount <= 2**63
        if not is_readable:
            break
        if unit not in _UNITS:
            fault = f"unknown unit {quote(unit)}" if unit else "missing unit"
            return Failure(f"{fault} in duration {quote(text)}")
        total += amount * _UNITS[unit] + int(decimals or 0) * _UNITS[unit] // 10 ** len(decimals)
    total = -total if text.startswith("-") else total
    if is_readable and -(2**63) <= total < 2**63:
        return Success(total)
    return Failure(f"invalid duration {quote(text)}")
