"""What is wrong among the namespaces: shared ids, shared labels and unreadable annotations."""

from collections.abc import Iterable, Iterator, Mapping
from heapq import heappop, heappush
from itertools import islice
from operator import attrgetter

from attrs import frozen

from .blocks import Block
from .holdings import Holding

SHARED_IDS, SHARED_LABEL, UNREADABLE = "UIDRangeOverlap", "MCSLabelOverlap", "InvalidSCCAnnotation"
# A thousand copies of one namespace are half a million pairs. So each is paired with no more than
# this many earlier ones, which still names every namespace that shares something.
MOST_PARTNERS = 10


@frozen(order=True)
class Finding:
    """`reason` is that of its Event, and `namespaces` are one name or a sorted pair."""

    reason: str
    namespaces: tuple[str, ...]
    message: str


def examine(holdings: Mapping[str, Holding]) -> list[Finding]:
    unreadable = (
        Finding(UNREADABLE, (name,), f"namespace {name}: {fault}")
        for name, holding in holdings.items()
        for fault in holding.faults
    )
    return sorted((*_shared_ids(holdings), *_shared_labels(holdings), *unreadable))


def _shared(reason: str, one: str, other: str, what: str) -> Finding:
    first, second = sorted((one, other))
    return Finding(reason, (first, second), f"namespaces {first} and {second} share {what}")


def _joined(blocks: Iterable[Block]) -> list[Block]:
    """The same ids, in blocks that do not overlap."""
    joined: list[Block] = []
    for block in sorted(blocks, key=attrgetter("start")):
        if joined and block.start <= joined[-1].end:
            joined[-1] = Block(joined[-1].start, max(joined[-1].end, block.end))
        else:
            joined.append(block)
    return joined


def _shared_ids(holdings: Mapping[str, Holding]) -> Iterable[Finding]:
    """One sweep up the ids. `open_` is a heap of the blocks that reach the current one."""
    spans = sorted(
        (block.start, block.end, name)
        for name, holding in holdings.items()
        for block in _joined(holding.blocks)
    )
    found: dict[tuple[str, ...], Finding] = {}
    open_: list[tuple[int, str]] = []
    for start, end, name in spans:
        while open_ and open_[0][0] < start:
            heappop(open_)
        for other_end, other in islice(open_, MOST_PARTNERS):
            finding = _shared(SHARED_IDS, name, other, f"the ids {start}-{min(end, other_end)}")
            found.setdefault(finding.namespaces, finding)
        heappush(open_, (end, name))
    return found.values()


def _shared_labels(holdings: Mapping[str, Holding]) -> Iterator[Finding]:
    holders: dict[str, list[str]] = {}
    for name, holding in holdings.items():
        if holding.label is not None:
            holders.setdefault(holding.label, []).append(name)
    for label, names in holders.items():
        names.sort()
        for place, name in enumerate(names):
            for other in names[: min(place, MOST_PARTNERS)]:
                yield _shared(SHARED_LABEL, name, other, f"the MCS label {label}")
