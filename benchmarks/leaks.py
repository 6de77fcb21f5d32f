"""Whether anything is left behind by a million updates, or by clusters that are opened and closed.

Each row runs in a new process, and compares the end with the moment when a fifth was done. By then
caches are warm and the history is full. It exits with 1 if anything grows. Needs Linux.
"""

import argparse
import gc
import os
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from contenders import JSON, over_tls
from processes import resident_megabytes
from workloads import config_map, deployment

import kubeling

Round = Callable[[int], object]


class Held(NamedTuple):
    megabytes: float
    objects: int
    threads: int
    descriptors: int
    files: int

    @classmethod
    def now(cls) -> "Held":
        gc.collect()
        counts = (len(list(Path(each).iterdir())) for each in ("/proc/self/fd", tempfile.tempdir))
        resident = resident_megabytes([os.getpid()])
        return cls(resident, len(gc.get_objects()), threading.active_count(), *counts)

    def exceeds(self, before: "Held") -> bool:
        """Memory may move a little, as the allocator does not give back all that is freed."""
        leftovers = any(now > then for now, then in zip(self[2:], before[2:], strict=True))
        return leftovers or self.megabytes > before.megabytes * 1.1


def updates(stack: ExitStack, **settings: bool) -> Round:
    cluster = stack.enter_context(kubeling.Cluster(**settings))
    cluster.create(config_map("web", "1"))
    stack.enter_context(cluster.watch("configmaps"))  # which never reads
    return lambda number: cluster.patch("configmap", "web", {"data": {"count": str(number)}})


def _use(cluster: kubeling.Cluster) -> None:
    """Leaves a watch open."""
    cluster.create(deployment("web", "1"))
    next(cluster.watch("deployments"))


def plain(_: ExitStack, make: Callable[[], kubeling.Cluster] = kubeling.Cluster) -> Round:
    def once(_: int) -> None:
        with make() as cluster:
            _use(cluster)

    return once


def forked(stack: ExitStack) -> Round:
    return plain(stack, stack.enter_context(kubeling.Cluster()).fork)


def served(_: ExitStack) -> Round:
    def once(_: int) -> None:
        with ExitStack() as clients, kubeling.Cluster() as cluster:
            client = clients.enter_context(over_tls(cluster.serve().kubeconfig, []))
            _use(cluster)
            assert client.send("GET", "/version", b"", JSON)[0] == 200
            assert client.watch("/apis/apps/v1/deployments?watch=true", clients)()

    return once


def controlled(_: ExitStack) -> Round:
    def once(_: int) -> None:
        with kubeling.Cluster(controllers=True) as cluster:
            _use(cluster)
            next(cluster.watch("pods"))

    return once


def simulated(_: ExitStack) -> Round:
    def once(seed: int) -> None:
        with kubeling.Simulation(seed=seed) as simulation:
            _use(simulation)
            simulation.settle()

    return once


ROWS = {
    "updates of one object": (1_000_000, updates),
    "updates, with controllers": (200_000, partial(updates, controllers=True)),
    "clusters": (10_000, plain),
    "forks": (10_000, forked),
    "served clusters": (1000, served),
    "clusters with controllers": (500, controlled),
    "simulations": (500, simulated),
}


def measure(row: str, count: int) -> tuple[Held, Held]:
    with ExitStack() as stack:
        tempfile.tempdir = stack.enter_context(tempfile.TemporaryDirectory())
        once = ROWS[row][1](stack)
        for number in range(count):
            if number == count // 5:
                early = Held.now()
            once(number)
        return early, Held.now()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--share", type=float, default=1.0, help="of each row's count, such as 0.1")
    options = parser.parse_args()

    print("| | Resident MB | Python objects | Threads | Descriptors | Files |")
    print("|---|--:|--:|--:|--:|--:|")
    grows = False
    for row in options.rows:
        count = max(1, round(ROWS[row][0] * options.share))
        with ProcessPoolExecutor(1) as apart:
            early, late = apart.submit(measure, row, count).result()
        cells = " | ".join(f"{a:,.0f} → {b:,.0f}" for a, b in zip(early, late, strict=True))
        print(f"| {count:,} {row}{' (grows)' * late.exceeds(early)} | {cells} |", flush=True)
        grows |= late.exceeds(early)
    sys.exit(grows)


if __name__ == "__main__":
    main()
