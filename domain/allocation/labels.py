"""SELinux MCS labels, numbered in the combinatorial number system."""

import re
from bisect import bisect_right
from functools import partial
from math import comb

from attrs import frozen
from returns.result import Failure, Result, Success

CATEGORIES = 1024
_MOST_IN_A_LABEL = 5
_CATEGORY = re.compile("c0*([0-9]{1,4})")
_RANGE = re.compile("(.*)/0*([0-9]{1,10})(?:,0*([0-9]{1,10}))?")


@frozen
class Label:
    """`prefix` includes its separator, and `categories` are in falling order."""

    prefix: str
    categories: tuple[int, ...]

    def __str__(self) -> str:
        return self.prefix + ",".join(f"c{category}" for category in self.categories)

    @property
    def offset(self) -> int:
        rising = enumerate(reversed(self.categories), start=1)
        return sum(comb(category, place) for place, category in rising)


@frozen
class McsRange:
    """The labels that have `width` different categories out of the first `categories`."""

    prefix: str
    width: int
    categories: int = CATEGORIES

    def __str__(self) -> str:
        limit = "" if self.categories == CATEGORIES else f",{self.categories}"
        return f"{self.prefix}/{self.width}{limit}"

    @property
    def count(self) -> int:
        return comb(self.categories, self.width)

    def label_at(self, offset: int) -> Label | None:
        if not 0 <= offset < self.count:
            return None
        chosen = []
        for place in range(self.width, 0, -1):
            labels_below = partial(_labels_below, place)
            chosen.append(bisect_right(range(self.categories), offset, key=labels_below) - 1)
            offset -= labels_below(chosen[-1])
        is_open = not self.prefix or self.prefix.endswith((":", ","))
        return Label(self.prefix if is_open else f"{self.prefix}:", tuple(chosen))


def _labels_below(width: int, category: int) -> int:
    return comb(category, width)


def parse_label(text: str) -> Result[Label, str]:
    level, colon, listed = text.strip().rpartition(":")
    categories = []
    for piece in listed.split(","):
        match = _CATEGORY.fullmatch(piece)
        if match is None or int(match[1]) >= CATEGORIES:
            return Failure(f"a label ends in categories from c0 to c{CATEGORIES - 1}")
        categories.append(int(match[1]))
    if len(set(categories)) < len(categories):
        return Failure("a label names each category once")
    return Success(Label(level + colon, tuple(sorted(categories, reverse=True))))


def parse_mcs_range(text: str) -> Result[McsRange, str]:
    match = _RANGE.fullmatch(text.strip())
    if match is None:
        return Failure("a range is PREFIX/K or PREFIX/K,N, for labels of K categories out of N")
    width, categories = int(match[2]), int(match[3] or CATEGORIES)
    if not 1 <= width <= _MOST_IN_A_LABEL:
        return Failure(f"a label has from 1 to {_MOST_IN_A_LABEL} categories")
    if not width <= categories <= CATEGORIES:
        return Failure(f"the number of categories must be from {width} to {CATEGORIES}")
    return Success(McsRange(match[1], width, categories))
