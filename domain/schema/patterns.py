"""Users' regular expressions, through RE2, whose time is linear in the text."""

import re
from functools import lru_cache
from typing import Any

from returns.result import Failure, Result, Success

# RE2's words for a fault, to Go's.
_FAULTS = {
    "missing )": "missing closing )",
    "missing ]": "missing closing ]",
    "no argument for repetition operator": "missing argument to repetition operator",
    "bad repetition operator": "invalid nested repetition operator",
    "invalid repetition size": "invalid repeat count",
    "invalid perl operator": "invalid or unsupported Perl syntax",
    "invalid named capture group": "invalid named capture",
    "trailing \\": "trailing backslash at end of expression",
}
_TOO_LARGE = "pattern too large"
# RE2 spells out each byte of a class, so `\pL{1000}` needs far more room here than it does in Go.
_MOST_MEMORY = 128 * 1024 * 1024
# Before it measures anything, RE2 spends some kilobytes on each. Go gives up at about this many.
_MOST_UNICODE_CLASSES = 25_000


def _compile(pattern: str, memory: int) -> Result[Any, str]:
    import re2

    if r"\C" in pattern and r"\C" in re.findall(r"\\Q.*?(?:\\E|$)|\\.", pattern, re.DOTALL):
        return Failure(r"error parsing regexp: invalid escape sequence: `\C`")
    if pattern.count(r"\p") + pattern.count(r"\P") > _MOST_UNICODE_CLASSES:
        return Failure(f"error parsing regexp: expression too large: `{pattern}`")
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = memory
    try:
        return Success(re2.compile(pattern.encode(errors="replace"), options))
    except re2.error as error:
        cause = error.args[0]
        fault, _, where = (
            cause.decode(errors="replace") if isinstance(cause, bytes) else cause
        ).partition(": ")
        if where in ("(?<!", "(?<="):  # Go takes a look-behind for the start of a name.
            name, closing, _ = pattern[pattern.find(where) :].partition(">")
            fault, where = "invalid named capture", name + closing
        return Failure(f"error parsing regexp: {_FAULTS.get(fault, fault)}: `{where}`")


@lru_cache(maxsize=512)
def compile_pattern(pattern: str, *, from_schema: bool = False) -> Result[Any, str]:
    """An RE2 pattern that searches UTF-8 bytes. One `from_schema` may take more memory."""
    return _compile(pattern, _MOST_MEMORY if from_schema else _MOST_MEMORY // 16)


@lru_cache(maxsize=512)
def pattern_problem(pattern: str) -> str | None:
    """Only parses: with next to no memory, compiling gives up at once."""
    result = _compile(pattern, 1)
    if isinstance(result, Failure) and _TOO_LARGE not in result.failure().partition("`")[0]:
        return result.failure()
    return None
