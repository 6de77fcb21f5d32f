"""What the allocator knows beside the record: the blocks that are held, and those reserved."""

from ....domain.allocation.blocks import Block
from ....domain.allocation.settings import Settings


class Ledger:
    """A block stays `held` after its namespace has gone, until the next repair."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._cached: dict[str, tuple[Block, ...]] = {}
        self._held = 0
        self._unmarked: list[Block] = []  # gathered, since each change of a bitmap copies it
        self._reservations: dict[str, int] = {}
        self.reserved = 0

    @property
    def held(self) -> int:
        if self._unmarked:
            self._held |= self._settings.marks(self._unmarked)
            self._unmarked = []
        return self._held

    def hold(self, blocks: tuple[Block, ...]) -> None:
        self._unmarked += blocks

    def observe(self, name: str, blocks: tuple[Block, ...]) -> None:
        """What the cache now shows for a namespace."""
        self.hold(blocks)
        if blocks:
            self._cached[name] = blocks
        else:
            self._cached.pop(name, None)

    def rebuild(self, listed: int) -> None:
        """The cache counts too: it may have seen a namespace arrive since the list was made."""
        self._held = listed
        self._unmarked = [block for blocks in self._cached.values() for block in blocks]

    def reservation(self, name: str) -> int | None:
        return self._reservations.get(name)

    def reserve(self, name: str, offset: int) -> None:
        self.release(name)
        self._reservations[name] = offset
        self.reserved |= 1 << offset

    def release(self, name: str) -> None:
        if (offset := self._reservations.pop(name, None)) is not None:
            self.reserved &= ~(1 << offset)
