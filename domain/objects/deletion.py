"""What a delete does to an object that cannot go at once: grace periods and finalizers."""

from collections.abc import Callable
from typing import NamedTuple

from ..json_types import Object
from .metadata import FOREGROUND, ORPHAN
from .paths import with_metadata
from .times import format_time, parse_time

_FINALIZER_OF = {"Orphan": ORPHAN, "Foreground": FOREGROUND, "Background": None}


class Outcome(NamedTuple):
    marked: Object | None  # what is stored first, if anything
    removed: bool


def with_propagation(obj: Object, policy: str | None, *, orphans_by_default: bool) -> Object:
    """Set the finalizer that tells the garbage collector what to do with the dependents."""
    finalizers = obj["metadata"].get("finalizers", [])
    present = [name for name in finalizers if name in (ORPHAN, FOREGROUND)]
    if policy is not None:
        wanted = _FINALIZER_OF[policy]
    else:
        wanted = present[0] if present else ORPHAN if orphans_by_default else None
    needed = [wanted] if wanted else []
    if set(present) == set(needed):
        return obj
    others = [name for name in finalizers if name not in present]
    return with_metadata(obj, finalizers=others + needed or None)


def _marked(obj: Object, deadline: float, seconds: int) -> Object:
    metadata = obj["metadata"]
    generation = metadata.get("generation")
    if generation and "deletionTimestamp" not in metadata:
        generation += 1
    return with_metadata(
        obj,
        deletionTimestamp=format_time(deadline),
        deletionGracePeriodSeconds=seconds,
        generation=generation,
    )


def plan_deletion(
    obj: Object,
    now: float,
    asked: int | None,
    grace: Callable[[Object, int | None], int] | None,
    propagate: Callable[[Object], Object],
) -> Outcome:
    """`asked` is the request's grace period, and `grace` the kind's rule for one."""
    metadata = obj["metadata"]
    deadline = parse_time(metadata.get("deletionTimestamp", ""))
    running = metadata.get("deletionGracePeriodSeconds", 0)
    asked = 1 if asked is not None and asked < 0 else asked
    if grace and deadline is not None and running:
        if asked is None or asked >= running:
            return Outcome(None, removed=False)
        deadline += asked - running
        seconds = asked if deadline >= now else min(asked, 1)
        marked = _marked(propagate(obj), max(deadline, now), seconds)
    elif grace and deadline is None:
        seconds = grace(obj, asked)
        seconds = 1 if seconds < 0 else seconds
        # The cap keeps an absurd period within the years that a timestamp can hold.
        marked = _marked(propagate(obj), now + min(seconds, 2**33), seconds)
    else:
        obj = propagate(obj)
        if "finalizers" not in obj["metadata"]:
            return Outcome(None, removed=True)
        marked = _marked(obj, min(deadline or now, now), 0)
    return Outcome(marked, removed=is_released(marked, marked))


def is_released(new: Object, old: Object) -> bool:
    """Whether an update from `old` to `new` lifts the last thing that kept a deleted object."""
    before = old["metadata"]
    waiting = before.get("deletionGracePeriodSeconds") or new["metadata"].get("finalizers")
    return "deletionTimestamp" in before and not waiting
