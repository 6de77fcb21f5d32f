"""One round for one namespace: reserve a block in the record, then write the annotations."""

from functools import partial

from ....domain.allocation.blocks import Block
from ....domain.allocation.choice import EXHAUSTED, choose
from ....domain.allocation.holdings import grant, holding_of, lacks_label, needs_block
from ....domain.allocation.settings import Settings
from ....domain.json_types import Object
from ...log import logger
from ...runtime.effects import Call, Steps
from ...runtime.kube import Kube
from ...runtime.runtime import Runtime
from .books import Books, Failing
from .figures import Figures
from .ledger import Ledger
from .record import unless_missing


class Granting:
    def __init__(
        self, runtime: Runtime, settings: Settings, ledger: Ledger, books: Books, figures: Figures
    ) -> None:
        self._turn, self._settings, self._ledger = runtime.turn, settings, ledger
        self._books, self._figures = books, figures
        self._offers: dict[str, Block | None] = {}  # until the cache shows them
        self.starved: dict[str, None] = {}  # those that found the range full, in that order
        figures.count_starved = self.starved.__len__

    def forget(self, name: str) -> Block | None:
        """The namespace is gone or has a block. Returns the one that it was last offered."""
        self.starved.pop(name, None)
        return self._offers.pop(name, None)

    def serve(self, kube: Kube, name: str, namespace: Object | None) -> Steps[None]:
        """`namespace` is from the cache, which cannot tell what came of a write that failed."""
        reserved = self._ledger.reservation(name)
        if reserved is not None:
            namespace = None
            with unless_missing():
                namespace = yield kube.get("namespaces", name, api_version="v1")
        if namespace and needs_block(namespace):
            yield from self._allocate(kube, name, namespace)
            return
        self.starved.pop(name, None)
        if reserved is not None:
            yield from self._close(kube, name, namespace, reserved)

    def _allocate(self, kube: Kube, name: str, namespace: Object) -> Steps[None]:
        annotated = None
        while annotated is None:
            try:
                offset = yield from self._reserve(kube, name)
            except Failing as failure:
                yield kube.event(namespace, failure.reason, str(failure), warning=True)
                raise
            self._offers[name] = self._settings.uids.block_at(offset)
            patch = grant(self._settings, namespace, offset)
            write = kube.patch("namespaces", name, patch, api_version="v1")
            annotated = yield Call(partial(self._unless_held, offset, write))
        yield from self._close(kube, name, annotated, offset)

    def _choose(self, name: str) -> int | None:
        held, reserved = self._ledger.held, self._ledger.reservation(name)
        return choose(self._settings, taken=self._books.taken, held=held, reserved=reserved)

    def _reserve(self, kube: Kube, name: str) -> Steps[int]:
        yield from self._books.load(kube)
        while (offset := self._choose(name)) is None and not self._books.is_freshly_repaired():
            yield from self._books.repair(kube)
        if offset is None:
            self._ledger.release(name)
            self.starved[name] = None
            raise Failing("UIDRangeExceeded", f"{EXHAUSTED}: {self._settings.uids} is full")
        self.starved.pop(name, None)
        # Reserved only afterwards: if this write fails, the block may have gone to someone else.
        yield from self._books.mark(kube, claimed=1 << offset)
        self._ledger.reserve(name, offset)
        return offset

    def _unless_held(self, offset: int, write: Call) -> Object | None:
        """Looks at the last moment: a namespace may have been restored since the choice."""
        with self._turn():
            is_held = self._ledger.held >> offset & 1
        return None if is_held else write.function()

    def _close(self, kube: Kube, name: str, namespace: Object | None, offset: int) -> Steps[None]:
        """End a reservation, now that the server has shown the namespace gone or annotated."""
        blocks = holding_of(namespace).blocks if namespace else ()
        self._ledger.hold(blocks)
        if namespace and blocks == (self._settings.uids.block_at(offset),):
            self._ledger.release(name)
            yield from self._announce(kube, namespace, offset)
        else:
            yield from self._books.load(kube)
            yield from self._books.mark(kube, cleared=1 << offset)
            self._ledger.release(name)

    def _announce(self, kube: Kube, namespace: Object, offset: int) -> Steps[None]:
        name, settings = namespace["metadata"]["name"], self._settings
        self._figures.allocations.inc()
        logger().info("namespace %s has the block %s", name, settings.uids.block_at(offset))
        yield kube.event(namespace, "CreatedSCCRanges", f"created SCC ranges for {name} namespace")
        if lacks_label(namespace) and settings.label_of(offset) is None:
            message = (
                f"namespace {name} has no MCS label: "
                f"the range {settings.labels} holds none for block {offset}"
            )
            logger().warning("%s", message)
            yield kube.event(namespace, "MCSRangeExceeded", message, warning=True)
