"""The standard streams, which may be closed, full, or read by nobody."""

import os
import sys
from pathlib import Path

from .failure import BAD_INPUT, Failed

STANDARD_INPUT = "-"


def read_input() -> bytes:
    return sys.stdin.buffer.read() if sys.stdin else b""


def write_output(output: str | bytes) -> None:
    """A reader that has left, as `head` does, is no failure: the exit status stays the verdict."""
    if sys.stdout is None:
        return
    try:
        sys.stdout.buffer.write(os.fsencode(output))
        sys.stdout.flush()
    except OSError as error:
        # Python would otherwise try again as it exits, and print a traceback.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise Failed(f"cannot write the output: {error.strerror}", BAD_INPUT) from error
