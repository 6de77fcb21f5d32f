"""Sets of block numbers. A set is an integer, in which the bit of value 2**i stands for block i.

Each operation on such an integer copies it, so many bits are set or read in one pass over its
binary digits, never one at a time.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable

from returns.result import Failure, Result, Success


def from_spans(spans: Iterable[range]) -> int:
    digits, reached = ["0"], 0
    for start, stop in sorted((span.start, span.stop) for span in spans if span):
        if stop > reached:
            digits += "0" * (start - reached), "1" * (stop - max(start, reached))
            reached = stop
    # The digit that keeps the text from being empty is shifted out again.
    return int("".join(reversed(digits)), 2) >> 1


def to_spans(bits: int) -> list[range]:
    """The runs of neighbouring members, in rising order."""
    return [range(*run.span()) for run in re.finditer("1+", f"{bits:b}"[::-1])]


def lowest_free(bits: int) -> int:
    return (~bits & (bits + 1)).bit_length() - 1


def encode(bits: int) -> str:
    """As OpenShift writes it: block 0 is the lowest bit of the last byte."""
    return b64encode(bits.to_bytes((bits.bit_length() + 7) // 8, "big")).decode()


def decode(data: object) -> Result[int, str]:
    if data is None:
        return Success(0)
    if not isinstance(data, str):
        return Failure("its data is not text")
    try:
        return Success(int.from_bytes(b64decode(data, validate=True), "big"))
    except ValueError:
        return Failure("its data is not base64")
