"""How much an answer says of what is wrong.

A small request can have a million faults, each of which quotes a megabyte. So long texts lose their
middle, and problems are drawn lazily until there are enough.
"""

from collections.abc import Iterable, Iterator

MOST_LISTED = 1000
MOST_TEXT = 1024 * 1024
LONGEST_SHOWN = 16 * 1024


def abridged(text: str) -> str:
    if len(text) <= LONGEST_SHOWN:
        return text
    kept = LONGEST_SHOWN // 2 - 2
    return f"{text[:kept]}...{text[-kept:]}"


def weight(problem: str) -> int:
    """Its share of `MOST_TEXT`, which `MOST_LISTED` short ones also use up."""
    return max(len(problem), -(-MOST_TEXT // MOST_LISTED))


def first_few(problems: Iterable[str]) -> Iterator[str]:
    room = MOST_TEXT
    for problem in problems:
        yield problem
        room -= weight(problem)
        if room <= 0:
            return
