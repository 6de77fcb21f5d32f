"""The rows of the race: what each measures, and the ratio that each way in is held to."""

from typing import NamedTuple

WALL, CPU, MEMORY = "ms", "ms of CPU", "MB"
WAYS = {"direct": "Direct", "httpx": "httpx", "loopback": "Loopback", "sqlite": "With SQLite"}


class Row(NamedTuple):
    unit: str
    targets: dict[str, float]


def _row(unit: str, direct: float, httpx: float | None, loopback: float) -> Row:
    targets = {"direct": direct, "httpx": httpx, "loopback": loopback}
    return Row(unit, {way: ratio for way, ratio in targets.items() if ratio})


COLD_START = "Cold start to first answer"
IDLE_MEMORY, FULL_MEMORY = "Memory, idle", "Memory with 10,000 pods"
LIST_ALL, LIST_SELECTED = "List 10,000 pods", "List 100 of them by selector"
WATCHERS = "One write seen by 100 watchers"

ROWS = {
    COLD_START: _row(WALL, 20, 12, 10),
    IDLE_MEMORY: _row(MEMORY, 5, 5, 5),
    FULL_MEMORY: _row(MEMORY, 5, 5, 5),
    "Deployment create": _row(WALL, 10, 6, 4),
    "Deployment get": _row(WALL, 25, 5, 3),
    "Deployment merge patch": _row(WALL, 10, 6, 4),
    "Deployment server-side apply": _row(WALL, 6, 5, 4),
    "Deployment delete": _row(WALL, 20, 6, 4),
    "ConfigMap create": _row(WALL, 15, 6, 4),
    "ConfigMap get": _row(WALL, 25, 4, 3),
    "ConfigMap merge patch": _row(WALL, 15, 6, 4),
    "ConfigMap server-side apply": _row(WALL, 15, 6, 4),
    "ConfigMap delete": _row(WALL, 20, 6, 4),
    LIST_ALL: _row(WALL, 20, 20, 4),
    LIST_SELECTED: _row(CPU, 5, 4, 2),
    WATCHERS: _row(CPU, 10, None, 1),
}
