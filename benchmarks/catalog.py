"""How a schema catalog's rebuild grows with the number of CRDs, and what a cached view costs.

A rebuild reads discovery and OpenAPI from an embedded cluster and converts them. Times are CPU
time of the whole process, so they include the server's share. It exits with 1 if a ratio is missed.
"""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from time import process_time

from workloads import definition

import kubeling

FEW, MANY, MOST_GROWTH = 50, 500, 12
ROUNDS, LOOKUPS = 5, 100_000


def quickest(*jobs: Callable[[], object], times: int = 1) -> list[float]:
    """The seconds for one call of each job, in rounds that take turns."""

    def timed(job: Callable[[], object]) -> float:
        began = process_time()
        for _ in range(times):
            job()
        return (process_time() - began) / times

    rounds = [[timed(job) for job in jobs] for _ in range(ROUNDS)]
    return [min(samples) for samples in zip(*rounds, strict=True)]


def main() -> int:
    with ExitStack() as opened:
        catalogs = []
        for count in (0, FEW, MANY):
            cluster = opened.enter_context(kubeling.Cluster())
            cluster.apply([definition(number) for number in range(count)])
            catalogs.append(opened.enter_context(kubeling.SchemaCatalog(cluster.api)))
        none, few, many = quickest(*(catalog.refresh for catalog in catalogs))
        print(f"rebuild with 0, {FEW} and {MANY} CRDs: {none:.3f}, {few:.3f} and {many:.3f} s")
        print(f"  {MANY} against {FEW}: {many / few:.1f} times (at most {MOST_GROWTH})")

        groups = ("system:masters",)
        table = {("ann", frozenset(groups)): catalogs[2].view("ann", groups=groups)}
        lookup, small, large = quickest(
            lambda: table["ann", frozenset(groups)],
            lambda: catalogs[1].view("ann", groups=groups),
            lambda: catalogs[2].view("ann", groups=groups),
            times=LOOKUPS,
        )
        print(f"cached view with {FEW} and {MANY} CRDs: {small * 1e9:.0f} and {large * 1e9:.0f} ns")
        print(f"  against a bare dictionary lookup by the same key: {large / lookup:.1f} times")
    return 1 if many / few > MOST_GROWTH else 0


if __name__ == "__main__":
    sys.exit(main())
