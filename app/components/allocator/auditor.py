"""Reports overlaps and unreadable annotations, apart from the worker so as not to hold it up."""

from collections import Counter

from ....domain.allocation.findings import Finding, examine
from ....domain.allocation.holdings import Holding, holdings_of
from ...log import logger
from ...runtime.cache import Cache
from ...runtime.effects import Call
from ...runtime.kube import Kube
from ...runtime.loop import Reconciling
from ...runtime.runtime import Runtime
from .figures import Figures
from .record import NAME

_ALL = "all namespaces"


class Auditor:
    def __init__(self, runtime: Runtime, namespaces: Cache, figures: Figures) -> None:
        self._namespaces, self._figures = namespaces, figures
        self._loop = runtime.loop(NAME, self._audit)
        self._labels: Counter[str] = Counter()
        self._reported: set[Finding] = set()
        self._suspects: set[str] = set()

    def observe(self, name: str, before: Holding, after: Holding, *, is_granted: bool) -> None:
        """A block that this allocator has granted overlaps none, but its label still may."""
        if before.label:
            self._labels[before.label] -= 1
            if not self._labels[before.label]:
                del self._labels[before.label]
        if after.label:
            self._labels[after.label] += 1
        is_doubtful = after.faults or self._labels[after.label or ""] > 1
        if is_doubtful or (after.blocks and not is_granted) or name in self._suspects:
            self._loop.add(_ALL)

    def remind(self) -> None:
        """Report everything again, since Events expire."""
        self._reported = set()
        self._loop.add(_ALL)

    def _audit(self, kube: Kube, _: str) -> Reconciling:
        namespaces = self._namespaces.objects()
        findings: list[Finding] = yield Call(lambda: examine(holdings_of(namespaces)))
        fresh = [finding for finding in findings if finding not in self._reported]
        self._reported = set(findings)
        self._suspects = {name for finding in findings for name in finding.namespaces}
        self._figures.findings = Counter(finding.reason for finding in findings)
        for finding in fresh:
            logger().warning("%s", finding.message)
            for name in finding.namespaces:
                if namespace := self._namespaces.get(("", name)):
                    yield kube.event(namespace, finding.reason, finding.message, warning=True)
        return None
