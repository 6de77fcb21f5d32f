"""The three annotations of a namespace: what they hold, and what to write into them."""

from collections.abc import Iterable

from attrs import frozen
from returns.result import Failure

from ..json_types import Object
from .blocks import Block, parse_block
from .labels import parse_label
from .settings import Settings

UIDS = "openshift.io/sa.scc.uid-range"
GROUPS = "openshift.io/sa.scc.supplemental-groups"
MCS = "openshift.io/sa.scc.mcs"
_LONGEST_QUOTE = 80


@frozen
class Holding:
    """`label` is in its one written form, and `faults` say what could not be read."""

    blocks: tuple[Block, ...] = ()
    label: str | None = None
    faults: tuple[str, ...] = ()


NOTHING = Holding()


def _annotations(namespace: Object) -> dict[str, str]:
    return namespace["metadata"].get("annotations") or {}


def needs_block(namespace: Object) -> bool:
    """Any value at all counts as a block, even one that cannot be read."""
    return UIDS not in _annotations(namespace)


def _fault(key: str, text: str, reason: str) -> str:
    quoted = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
    return f"cannot read {quoted!r} in the annotation {key}: {reason}"


def _read_blocks(key: str, text: str | None) -> tuple[list[Block], list[str]]:
    """Every valid piece, and the fault of the first that is not."""
    blocks: list[Block] = []
    faults: list[str] = []
    for piece in () if text is None else text.split(","):
        parsed = parse_block(piece)
        if not isinstance(parsed, Failure):
            blocks.append(parsed.unwrap())
        elif not faults:
            faults.append(_fault(key, piece, parsed.failure()))
    return blocks, faults


def holding_of(namespace: Object) -> Holding:
    annotations = _annotations(namespace)
    blocks, faults = _read_blocks(UIDS, annotations.get(UIDS))
    if annotations.get(GROUPS) != annotations.get(UIDS):
        faults += _read_blocks(GROUPS, annotations.get(GROUPS))[1]
    label = None
    if text := annotations.get(MCS):
        parsed = parse_label(text)
        if isinstance(parsed, Failure):
            faults.append(_fault(MCS, text, parsed.failure()))
        else:
            label = str(parsed.unwrap())
    return Holding(tuple(blocks), label, tuple(faults))


def holdings_of(namespaces: Iterable[Object]) -> dict[str, Holding]:
    return {namespace["metadata"]["name"]: holding_of(namespace) for namespace in namespaces}


def marks_of(settings: Settings, holdings: Iterable[Holding]) -> int:
    return settings.marks(block for holding in holdings for block in holding.blocks)


def grant(settings: Settings, namespace: Object, offset: int) -> Object:
    """The merge patch that gives a block to the namespace, as long as that has not changed."""
    block, label = str(settings.uids.block_at(offset)), settings.label_of(offset)
    annotations = {UIDS: block, GROUPS: block}
    if label is not None and lacks_label(namespace):
        annotations[MCS] = str(label)
    version = namespace["metadata"]["resourceVersion"]
    return {"metadata": {"resourceVersion": version, "annotations": annotations}}


def lacks_label(namespace: Object) -> bool:
    """An empty value is kept like any other."""
    return MCS not in _annotations(namespace)
