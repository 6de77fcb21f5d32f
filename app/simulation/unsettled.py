"""Why a simulation does not come to rest."""

from collections import Counter
from collections.abc import Iterable

from .trace import Trace, subject_of

_LOOK_BACK, _NAMED = 500, 5


class Unsettled(Exception):
    """A simulation still has work at the end of its budget."""


def unsettled(when: str, trace: Trace, troubles: Iterable[str], busy: Iterable[str]) -> Unsettled:
    """`busy` names the tasks that ran last, which may have made no call at all."""
    writes = Counter(
        f"{entry.caller} keeps changing {subject_of(*change)}"
        for entry, changes in trace.changes(_LOOK_BACK)
        for change in changes
    )
    lines = [f"{what} ({times} times lately)" for what, times in writes.most_common(_NAMED)]
    lines += [f"failing: {trouble}" for trouble in troubles][:_NAMED]
    lines.append(f"busiest: {', '.join(name for name, _ in Counter(busy).most_common(_NAMED))}")
    return Unsettled("\n  ".join([f"the simulation has not settled {when}", *lines]))
