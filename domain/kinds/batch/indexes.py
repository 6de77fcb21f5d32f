"""Sets of completion indexes, written like `1,3-5,7`."""

import re

from returns.result import Failure, Result, Success

from ...objects.wording import quote


class _Unreadable(Exception):
    pass


def parse_indexes(text: str, completions: int) -> Result[list[range], str]:
    """The ascending intervals in `text`, all below `completions`."""
    intervals: list[range] = []
    try:
        for fragment in text.split(",") if text else ():
            interval = _interval(fragment, completions)
            if intervals:
                _ascending(intervals[-1][-1], interval[0])
            intervals.append(interval)
    except _Unreadable as problem:
        return Failure(str(problem))
    return Success(intervals)


def first_shared(left: list[range], right: list[range]) -> int | None:
    """The lowest index that is in both."""
    reached = 0
    for interval in sorted(left + right, key=lambda each: each.start):
        if interval.start < reached:
            return interval.start
        reached = interval.stop
    return None


def _interval(fragment: str, completions: int) -> range:
    ends = fragment.split("-")
    if len(ends) > 2:
        raise _Unreadable(
            f"the fragment {quote(fragment)} violates the requirement that an index interval "
            "can have at most two parts separated by '-'"
        )
    indexes = [_index(end, completions) for end in ends]
    if len(indexes) == 2:
        _ascending(*indexes)
    return range(indexes[0], indexes[-1] + 1)


def _index(text: str, completions: int) -> int:
    if not re.fullmatch(r"\+?[0-9]{1,19}", text) or int(text) >= 2**63:
        raise _Unreadable(f"cannot convert string to integer for index: {quote(text)}")
    if int(text) >= completions:
        raise _Unreadable(f"too large index: {quote(text)}")
    return int(text)


def _ascending(previous: int, current: int) -> None:
    if previous >= current:
        raise _Unreadable(f"non-increasing order, previous: {previous}, current: {current}")
