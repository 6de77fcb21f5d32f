"""What an allocator tells about itself."""

from collections import Counter
from collections.abc import Callable

from ..metrics import Metrics


class Figures:
    """They outlive a term as leader. The worker writes them, and any thread may read them."""

    def __init__(self) -> None:
        self.metrics = Metrics("kubeling_allocator_")
        counter = self.metrics.counter
        self.allocations = counter("allocations_total", "Blocks given to namespaces.")
        self.repairs = counter("repairs_total", "Times that the record was rebuilt.")
        self.failures = counter("failures_total", "Rounds that failed, by cause.", ["reason"])
        self.begin_term()

    def begin_term(self) -> None:
        self.has_repaired = False
        self.used = 0
        self.count_starved: Callable[[], int] = lambda: 0
        self.findings: Counter[str] = Counter()  # by reason
