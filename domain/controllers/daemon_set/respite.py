"""A node on which the pods keep failing gets ever longer pauses before the next is tried."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from ..pods import phase_of
from ..retries import Backoff
from ..writes import Write
from .daemons import node_of

_BACKOFF = Backoff(first=1, longest=900)


class Respite(NamedTuple):
    failures: int
    until: float
    pod_uid: str  # of the last that failed, whose deletion may have to be tried again


Respites: TypeAlias = Mapping[str, Respite]  # by node


def after_writes(respites: Respites, writes: Iterable[Write], now: float) -> Respites:
    """Each failed pod that is deleted counts. A node is forgiven after the longest pause."""
    kept = {node: each for node, each in respites.items() if now < each.until + _BACKOFF.longest}
    for pod in (write.obj for write in writes if phase_of(write.obj) == "Failed"):
        node, uid = node_of(pod) or "", pod["metadata"]["uid"]
        last = kept.get(node, Respite(0, now, ""))
        if last.pod_uid != uid:
            kept[node] = Respite(last.failures + 1, now + _BACKOFF.after(last.failures + 1), uid)
    return kept
