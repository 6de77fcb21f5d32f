"""Blocks of user ids, and the ranges that are cut into them."""

import re

from attrs import frozen
from returns.result import Failure, Result, Success

LAST_ID = 2**32 - 1
_NUMBER = "0*([0-9]{1,10})"
_BLOCK = re.compile(f"{_NUMBER}([/-]){_NUMBER}")
_RANGE = re.compile(f"{_NUMBER}-{_NUMBER}/{_NUMBER}")


@frozen
class Block:
    """The ids from `start` to `end`, both included."""

    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.start}/{self.end - self.start + 1}"


@frozen
class UidRange:
    """Blocks of `size` ids each, numbered from 0. Ids left over at the top are unused."""

    start: int
    end: int
    size: int

    def __str__(self) -> str:
        return f"{self.start}-{self.end}/{self.size}"

    @property
    def count(self) -> int:
        return (self.end - self.start + 1) // self.size

    def block_at(self, offset: int) -> Block | None:
        if not 0 <= offset < self.count:
            return None
        start = self.start + offset * self.size
        return Block(start, start + self.size - 1)

    def touched_by(self, block: Block) -> range:
        """The offsets of the blocks that share an id with `block`."""
        first, last = (block.start - self.start) // self.size, (block.end - self.start) // self.size
        return range(max(first, 0), min(last + 1, self.count))


def parse_block(text: str) -> Result[Block, str]:
    match = _BLOCK.fullmatch(text.strip())
    if match is None:
        return Failure(f"a block is START/SIZE or START-END, in numbers up to {LAST_ID}")
    start, second = int(match[1]), int(match[3])
    end = start + second - 1 if match[2] == "/" else second
    if end < start:
        return Failure("a block holds at least one id")
    if max(end, second) > LAST_ID:
        return Failure(f"a block's numbers and ids go up to {LAST_ID}")
    return Success(Block(start, end))


def parse_range(text: str) -> Result[UidRange, str]:
    match = _RANGE.fullmatch(text.strip())
    if match is None or max(map(int, match.groups())) > LAST_ID:
        return Failure(f"a range is START-END/SIZE, in numbers up to {LAST_ID}")
    start, end, size = map(int, match.groups())
    if start > end:
        return Failure("its start is above its end")
    if not 1 <= size <= end - start + 1:
        return Failure(f"the size of its blocks must be from 1 to {end - start + 1}")
    return Success(UidRange(start, end, size))
