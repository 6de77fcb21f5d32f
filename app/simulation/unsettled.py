"""Why a simulation does not come to rest."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ..server.store.history import Change
from .trace import Trace, subject_of

_LOOK_BACK, _NAMED, _OFTEN = 500, 5, 5


class Unsettled(Exception):
    """A simulation still has work at the end of its budget."""


def _habits(resource: str, change: Change) -> Iterator[str]:
    yield f"changing {subject_of(resource, change)}"
    if change.before is None:  # perhaps under a new name each time
        yield f"creating {resource}"


def unsettled(when: str, trace: Trace, troubles: Iterable[str], busy: Iterable[str]) -> Unsettled:
    """`busy` names the tasks that ran last, which may have made no call at all."""
    writes = Counter(
        f"{entry.caller} keeps {habit}"
        for entry, changes in trace.changes(_LOOK_BACK)
        for change in changes
        for habit in _habits(*change)
    )
    frequent = [(what, times) for what, times in writes.most_common(_NAMED) if times >= _OFTEN]
    lines = [f"{what} ({times} times lately)" for what, times in frequent]
    lines += [f"failing: {trouble}" for trouble in troubles][:_NAMED]
    lines.append(f"busiest: {', '.join(name for name, _ in Counter(busy).most_common(_NAMED))}")
    return Unsettled("\n  ".join([f"the simulation has not settled {when}", *lines]))
