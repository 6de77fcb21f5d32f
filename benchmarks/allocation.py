"""How the UID allocator's work grows with the number of namespaces.

`annotate` installs it on an embedded cluster of bare namespaces, and ends when all have a block.
`repair` deletes the record of a cluster whose namespaces all have one, and ends when the allocator
has listed them and written it again. Each figure is the process's CPU time, the server's included.
Exits with 1 if ten times the namespaces cost more than 15 times as much.
"""

import argparse
import gc
import sys
from collections.abc import Callable
from functools import partial
from statistics import median
from time import process_time
from typing import Any

import kubeling

UIDS, MCS = "openshift.io/sa.scc.uid-range", "openshift.io/sa.scc.mcs"
FIRST_ID, BLOCK = 1_000_000_000, 10_000
UID_RANGE = f"{FIRST_ID}-{3 * FIRST_ID - 1}/{BLOCK}"
LIMIT = 15


def namespace(name: str, annotations: dict[str, str]) -> dict[str, Any]:
    metadata = {"name": name, "annotations": annotations}
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}


def has_block(obj: dict[str, Any]) -> bool:
    return UIDS in obj["metadata"].get("annotations", ())


def timed(work: Callable[[], object]) -> float:
    gc.collect()
    began = process_time()
    work()
    return process_time() - began


def annotate(count: int) -> float:
    def until_the_last(cluster: kubeling.Cluster, name: str) -> None:
        cluster.install(kubeling.UidAllocator(uid_range=UID_RANGE))
        cluster.wait("namespace", name, has_block, timeout=600)

    with kubeling.Cluster() as cluster:
        names = [f"team-{number:06}" for number in range(count)]
        for name in names:
            cluster.create(namespace(name, {}))
        seconds = timed(partial(until_the_last, cluster, names[-1]))
        assert all(map(has_block, cluster.list("namespaces")))
    return seconds


def repair(count: int) -> float:
    """In a simulation, which can tell when the allocator has nothing left to do."""
    with kubeling.Simulation(controllers=False) as cluster:
        for number in range(count):
            held = {
                UIDS: f"{FIRST_ID + number * BLOCK}/{BLOCK}",
                MCS: f"s0:c{512 + number // 512},c{number % 512}",
            }
            cluster.create(namespace(f"team-{number}", held))
        cluster.install(kubeling.UidAllocator(uid_range=UID_RANGE))
        cluster.settle()
        cluster.delete("rangeallocation", "scc-uid")
        cluster.create(namespace("late", {}))
        seconds = timed(cluster.settle)
        assert has_block(cluster.get("namespace", "late"))
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--annotate", type=int, default=1_000, help="the smaller count")
    parser.add_argument("--repair", type=int, default=10_000, help="the smaller count")
    options = parser.parse_args()

    annotate(10)  # loads and compiles what the others need
    ratios = []
    for measure, count in ((annotate, options.annotate), (repair, options.repair)):
        before, large, after = measure(count), measure(10 * count), measure(count)
        small = median((before, after))
        ratios.append(large / small)
        print(
            f"{measure.__name__:<9}{count:>7,} in {small:5.2f} s, {10 * count:>7,} in "
            f"{large:5.2f} s: {ratios[-1]:4.1f} times as long (at most {LIMIT})",
            flush=True,
        )
    return int(max(ratios) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
