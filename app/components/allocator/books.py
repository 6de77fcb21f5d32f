"""Keeps the record in step with the ledger, and repairs both."""

from functools import partial

from returns.result import Failure

from ....domain.allocation import record
from ....domain.allocation.holdings import holdings_of, marks_of
from ....domain.allocation.settings import Settings
from ....domain.json_types import Object
from ....domain.objects.paths import dig
from ...client.verbs import Verbs
from ...log import logger
from ...runtime.effects import Call, Steps
from ...runtime.kube import Kube
from ...runtime.loop import Retry
from ...runtime.runtime import Runtime
from .figures import Figures
from .ledger import Ledger
from .record import NAME, read_record, serve_type

# Every namespace that finds the range full asks for a repair. While nothing has changed, one will
# do for all that ask within so many seconds.
_REPAIR_LASTS = 60


class Failing(Retry):
    """Why a namespace cannot have a block now. `reason` is that of the Event which says so."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class Books:
    def __init__(
        self, runtime: Runtime, settings: Settings, ledger: Ledger, figures: Figures
    ) -> None:
        self._settings, self._ledger, self._figures = settings, ledger, figures
        self._uptime, self._verbs = runtime.uptime, Verbs(runtime.api_for(NAME))
        self._api_version = record.API_VERSION
        self._copy: Object | None = None
        self._repaired: tuple[str | None, float] = None, 0  # its version then, and the uptime
        self._releases = self._repaired_releases = 0
        self._used = 0  # the bitmap in the copy

    @property
    def taken(self) -> int:
        return self._used | self._ledger.reserved | self._ledger.held

    def discard_copy(self) -> None:
        self._copy = None

    def note_release(self) -> None:
        """A namespace has given up a block, which a repair would free."""
        self._releases += 1

    def is_freshly_repaired(self) -> bool:
        version, when = self._repaired
        return (
            version == dig(self._copy, "metadata", "resourceVersion")
            and self._releases == self._repaired_releases
            and self._uptime() < when + _REPAIR_LASTS
        )

    def load(self, kube: Kube) -> Steps[None]:
        """Read the record unless there is a copy, and repair it if it is missing or damaged."""
        if self._copy:
            return
        stored = yield Call(partial(read_record, self._verbs, self._api_version))
        if stored:
            used = record.used_blocks(self._settings, stored)
            if not isinstance(used, Failure):
                self._keep(stored, used.unwrap())
                return
            if not used.failure().is_damaged:
                raise Failing("UIDRangeConflict", used.failure().message)
        yield from self.repair(kube)

    def mark(self, kube: Kube, *, claimed: int = 0, cleared: int = 0) -> Steps[None]:
        """Write the loaded record, with every block that the ledger knows to be in use."""
        used = (self.taken | claimed) & ~cleared | self._ledger.held
        if self._copy and used != self._used:
            yield from self._write(kube, self._copy, used)

    def repair(self, kube: Kube) -> Steps[None]:
        releases = self._releases
        self._api_version = yield Call(partial(serve_type, self._verbs.api))
        stored = yield Call(partial(read_record, self._verbs, self._api_version))
        namespaces = yield kube.list("namespaces", api_version="v1")
        listed = yield Call(lambda: marks_of(self._settings, holdings_of(namespaces).values()))
        self._ledger.rebuild(listed)
        if stored and isinstance(fault := record.used_blocks(self._settings, stored), Failure):
            message = f"{fault.failure().message}; it is rebuilt from the namespaces"
            logger().warning("%s", message)
            yield kube.event(stored, "RangeAllocationRebuilt", message, warning=True)
        used = self._ledger.held | self._ledger.reserved
        yield from self._write(kube, stored or record.blank(self._api_version), used)
        self._repaired = dig(self._copy, "metadata", "resourceVersion"), self._uptime()
        self._repaired_releases = releases
        self._figures.repairs.inc()

    def _write(self, kube: Kube, stored: Object, used: int) -> Steps[None]:
        wanted = record.marking(self._settings, stored, used)
        if wanted != stored:
            exists = "resourceVersion" in stored["metadata"]
            stored = yield kube.update(wanted) if exists else kube.create(wanted)
        self._keep(stored, used)

    def _keep(self, stored: Object, used: int) -> None:
        self._copy, self._used = stored, used
        self._figures.used = used.bit_count()
