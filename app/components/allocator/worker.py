"""The one worker, which takes namespaces and chores from one queue."""

from enum import Enum
from itertools import islice

from ....domain.allocation.holdings import NOTHING, holding_of
from ....domain.allocation.settings import Settings
from ....domain.json_types import Object
from ...client.errors import ApiError
from ...log import logger
from ...runtime.cache import Name, name_of
from ...runtime.effects import Steps
from ...runtime.kube import Kube
from ...runtime.loop import GaveUp, Reconciling
from ...runtime.runtime import Runtime
from .auditor import Auditor
from .books import Books, Failing
from .figures import Figures
from .granting import Granting
from .ledger import Ledger
from .record import NAME

_RESYNC, _REPAIR_PERIOD = 10 * 60, 8 * 3600
_START_PAUSE, _START_LIMIT = 10, 5 * 60


class Chore(Enum):
    MARK = "marking the blocks of restored namespaces"
    RECLAIM = "freeing blocks"
    REPAIR = "the periodic repair"

    def __str__(self) -> str:
        return self.value


class Worker:
    def __init__(self, settings: Settings, figures: Figures, runtime: Runtime) -> None:
        self._settings, self._figures, self._runtime = settings, figures, runtime
        self._namespaces = runtime.cache("namespaces")
        self._ledger = Ledger(settings)
        self._books = Books(runtime, settings, self._ledger, figures)
        self._granting = Granting(runtime, settings, self._ledger, self._books, figures)
        self._auditor = Auditor(runtime, self._namespaces, figures)
        self._loop = runtime.loop(NAME, self._reconcile, resync=_RESYNC, gate=self._start_up)
        self._loop.watch(self._namespaces)
        self._namespaces.on_change(self._changed)

    def _changed(self, old: Object | None, new: Object | None) -> None:
        name = name_of(new or old or {}).name
        before, after = (holding_of(each) if each else NOTHING for each in (old, new))
        offered = self._granting.forget(name) if after.blocks or not new else None
        if not new or before.blocks not in ((), after.blocks):
            self._books.note_release()
            if self._granting.starved:
                self._loop.add(Chore.RECLAIM)
        if before != after:
            is_granted = after.blocks == (offered,)
            self._ledger.observe(name, after.blocks)
            self._auditor.observe(name, before, after, is_granted=is_granted)
            if after.blocks and not is_granted:
                self._loop.add(Chore.MARK)

    def _start_up(self) -> Steps[None]:
        runtime = self._runtime
        kube, deadline = runtime.kube(NAME), runtime.uptime() + _START_LIMIT
        while True:
            try:
                yield from self._books.repair(kube)
                break
            except ApiError as error:
                self._figures.failures.inc("FirstRepair")
                if runtime.uptime() >= deadline:
                    message = f"the UID allocator could not repair its record in 5 minutes: {error}"
                    raise GaveUp(message) from error
                logger().warning("%s: cannot repair the record yet: %s", NAME, error)
            yield runtime.sleep(_START_PAUSE, owed=True)
        self._figures.has_repaired = True
        self._loop.add(Chore.REPAIR, after=_REPAIR_PERIOD)

    def _reconcile(self, kube: Kube, job: Name | Chore) -> Reconciling:
        try:
            if isinstance(job, Name):
                yield from self._granting.serve(kube, job.name, self._namespaces.get(job))
            else:
                yield from self._do(kube, job)
        except (ApiError, Failing) as error:
            self._books.discard_copy()
            self._figures.failures.inc(error.reason or "Unknown")
            raise
        finally:
            self._wake_starved()
        return _REPAIR_PERIOD if job is Chore.REPAIR else None

    def _do(self, kube: Kube, chore: Chore) -> Steps[None]:
        if chore is Chore.MARK:
            yield from self._books.load(kube)
            yield from self._books.mark(kube)
        else:
            yield from self._books.repair(kube)
        if chore is Chore.REPAIR:
            self._auditor.remind()

    def _wake_starved(self) -> None:
        """Spare as many of them their backoff as there are free blocks."""
        if starved := self._granting.starved:
            free = self._settings.capacity - self._books.taken.bit_count()
            for name in list(islice(starved, max(free, 0))):
                del starved[name]
                self._loop.add(Name("", name))


def set_up(settings: Settings, figures: Figures, runtime: Runtime) -> None:
    figures.begin_term()
    Worker(settings, figures, runtime)
