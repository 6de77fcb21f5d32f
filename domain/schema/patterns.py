"""Users' regular expressions, through RE2, whose time is linear in the text."""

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


@lru_cache(maxsize=512)
def compile_pattern(pattern: str) -> Result[Any, str]:
    """An RE2 pattern that searches UTF-8 bytes."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        return Success(re2.compile(pattern.encode(errors="replace"), options))
    except re2.error as error:
        cause = error.args[0]
        fault, _, where = (
            cause.decode(errors="replace") if isinstance(cause, bytes) else cause
        ).partition(": ")
        return Failure(f"error parsing regexp: {_FAULTS.get(fault, fault)}: `{where}`")
