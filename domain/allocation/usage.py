"""How much of a range is in use, and whether the record agrees with the namespaces."""

from collections.abc import Sequence

from attrs import evolve
from returns.result import Failure

from ..json_types import Object
from . import bitmap
from .blocks import parse_range
from .findings import examine
from .holdings import holdings_of, marks_of, needs_block
from .record import NAME, used_blocks
from .settings import Settings

_MOST_LISTED = 10


def in_recorded_range(settings: Settings, record: Object | None) -> Settings:
    """The settings with the record's own UID range, if it has one."""
    stated = parse_range(str((record or {}).get("range")))
    return evolve(settings, uids=stated.value_or(settings.uids))


def _recorded(settings: Settings, record: Object | None) -> tuple[int, str | None]:
    if record is None:
        return 0, f"the record {NAME} does not exist"
    used = used_blocks(settings, record)
    return (0, used.failure().message) if isinstance(used, Failure) else (used.unwrap(), None)


def survey(settings: Settings, record: Object | None, namespaces: Sequence[Object]) -> Object:
    """A block is free if the record does not mark it and no namespace touches it."""
    holdings = holdings_of(namespaces)
    held = marks_of(settings, holdings.values())
    recorded, fault = _recorded(settings, record)
    free = ~(held | recorded) & ((1 << settings.capacity) - 1)
    first, size = settings.uids.start, settings.uids.size
    return {
        "range": str(settings.uids),
        "blocks": settings.capacity,
        "used": held.bit_count(),
        "reclaimable": (recorded & ~held).bit_count(),
        "unrecorded": (held & ~recorded).bit_count(),
        "free": free.bit_count(),
        "freeIds": [
            f"{first + span.start * size}-{first + span.stop * size - 1}"
            for span in bitmap.to_spans(free)
        ],
        "namespaces": len(namespaces),
        "waiting": sorted(each["metadata"]["name"] for each in namespaces if needs_block(each)),
        "recordFault": fault,
        "findings": [
            {"reason": each.reason, "namespaces": list(each.namespaces), "message": each.message}
            for each in examine(holdings)
        ],
    }


def _some(items: Sequence[str]) -> str:
    more = f" and {len(items) - _MOST_LISTED} more" if len(items) > _MOST_LISTED else ""
    return ", ".join(items[:_MOST_LISTED]) + more or "none"


def as_text(usage: Object) -> str:
    rows = {
        "UID range": usage["range"],
        "Blocks": usage["blocks"],
        "Used": usage["used"],
        "Reclaimable": usage["reclaimable"],
        "Unrecorded": usage["unrecorded"],
        "Free": usage["free"],
        "Free ids": _some(usage["freeIds"]),
        "Namespaces": usage["namespaces"],
        "Waiting": _some(usage["waiting"]),
        "Record": usage["recordFault"] or "readable",
    }
    findings = [f"{each['reason']}: {each['message']}" for each in usage["findings"]]
    lines = [f"{label + ':':<13}{value}" for label, value in rows.items()]
    return "\n".join([*lines, "", *(findings or ["No overlaps or unreadable annotations."]), ""])
