"""What a fork of a cluster with many objects costs, beside the real server's cold start."""

import argparse
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from contenders import cold_start
from workloads import config_map

import kubeling

_FORKS_A_TURN = 20


def seconds_to_fork(base: kubeling.Cluster) -> float:
    """Up to the fork's first answer, so that no work can hide behind laziness."""
    request = kubeling.Request("GET", "/api/v1/namespaces/default/configmaps/settings-0")
    began = time.perf_counter()
    with base.fork() as twin:
        assert twin.api.send(request).status == 200
        return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--objects", type=int, default=10_000)
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()

    starts, forks = [], []
    with kubeling.Cluster() as base, TemporaryDirectory() as folder:
        for index in range(options.objects):
            base.create(config_map(f"settings-{index}", "1"))
        cold_start("real", Path(folder))  # makes its keys
        for _ in range(options.turns):
            starts.append(cold_start("real", Path(folder)))
            forks += [seconds_to_fork(base) for _ in range(_FORKS_A_TURN)]
    start, fork = median(starts), median(forks)
    print(f"real cold start {start * 1000:.0f} ms", end=", ")
    print(f"fork of {options.objects} objects {fork * 1000:.2f} ms: 1/{start / fork:.0f} of it")


if __name__ == "__main__":
    main()
