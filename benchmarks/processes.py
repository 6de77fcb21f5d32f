"""What processes use, as Linux counts it."""

import os
import time
from collections.abc import Iterable
from pathlib import Path


def cpu_seconds(pids: Iterable[int]) -> float:
    """Of all their threads. The clock is the one that clock_getcpuclockid(3) would name."""
    return sum(time.clock_gettime(~pid << 3 | 2) for pid in pids)


def resident_megabytes(pids: Iterable[int]) -> float:
    pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in pids)
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6
