"""What an allocator hands out."""

from collections.abc import Iterable

from attrs import frozen
from returns.result import Failure, Result, Success

from . import bitmap
from .blocks import Block, UidRange, parse_range
from .labels import Label, McsRange, parse_mcs_range

UID_RANGE = "1000000000-1999999999/10000"
MCS_RANGE = "s0:/2"
LABELS_PER_PROJECT = 5
# The record of a larger number would not fit into one object in etcd.
MOST_BLOCKS = 2**23


@frozen
class Settings:
    uids: UidRange
    labels: McsRange
    labels_per_project: int

    @property
    def capacity(self) -> int:
        """How many blocks can be given out."""
        return min(self.uids.count, MOST_BLOCKS)

    def label_of(self, offset: int) -> Label | None:
        return self.labels.label_at(offset * self.labels_per_project)

    def marks(self, blocks: Iterable[Block]) -> int:
        """The bitmap of every block that shares an id with one of `blocks`."""
        touched = map(self.uids.touched_by, blocks)
        return bitmap.from_spans(range(each.start, min(each.stop, MOST_BLOCKS)) for each in touched)


def parse_settings(
    uid_range: str = UID_RANGE,
    mcs_range: str = MCS_RANGE,
    labels_per_project: int = LABELS_PER_PROJECT,
) -> Result[Settings, str]:
    uids, labels = parse_range(uid_range), parse_mcs_range(mcs_range)
    if isinstance(uids, Failure):
        return Failure(f"invalid UID range {uid_range!r}: {uids.failure()}")
    if isinstance(labels, Failure):
        return Failure(f"invalid MCS range {mcs_range!r}: {labels.failure()}")
    if labels_per_project < 0:
        return Failure(f"the labels per project cannot be negative, as {labels_per_project} is")
    step = labels_per_project or LABELS_PER_PROJECT
    return Success(Settings(uids.unwrap(), labels.unwrap(), step))
