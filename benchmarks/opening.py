"""How long it takes to open a store, as its objects grow in number.

`open` ends when `Cluster(path=...)` returns. `first get` follows it, and decodes every object,
since all are of one resource. Each is the median of several new processes, with a warm disk cache.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from workloads import config_map, deployment

import kubeling
from kubeling.app.wiring.journals import open_journal

STORES = {"sqlite": "state.db", "yaml": "tree"}
KINDS = {"configmaps": ("", config_map), "deployments": ("apps", deployment)}
_MEASURE = """
import sys, time, kubeling
kubeling.Cluster().close()
began = time.perf_counter()
with kubeling.Cluster(path=sys.argv[1]) as cluster:
    opened = time.perf_counter()
    cluster.get(sys.argv[2], sys.argv[3])
    print(opened - began, time.perf_counter() - opened)
"""


def _unsynced(*arguments: object, connect=sqlite3.connect, **options: object) -> sqlite3.Connection:
    """Filling is not what is measured."""

    class Hasty(sqlite3.Connection):
        def executescript(self, script: str) -> sqlite3.Cursor:
            return super().executescript(script.replace("synchronous = FULL", "synchronous = OFF"))

    return connect(*arguments, factory=Hasty, **options)


def fill(path: Path, plural: str, count: int) -> None:
    group, make = KINDS[plural]
    with kubeling.Cluster(path=path) as cluster:
        model = cluster.create(make("web-0", "1"))
    first = int(model["metadata"]["resourceVersion"])
    with (
        patch.object(os, "fsync", lambda _: None),
        patch.object(sqlite3, "connect", _unsynced),
        open_journal(path, None) as journal,
    ):
        journal.load()
        for number in range(1, count):
            name, revision = f"web-{number}", first + number
            uid = f"{model['metadata']['uid'][:-8]}{number:08x}"
            own = {"name": name, "uid": uid, "resourceVersion": str(revision)}
            body = json.dumps(model | {"metadata": model["metadata"] | own}).encode()
            journal.record(
                kubeling.Change(kubeling.Key(group, plural, "default", name), revision, body)
            )


def measure(path: Path, plural: str, count: int, runs: int) -> tuple[float, ...]:
    command = [sys.executable, "-c", _MEASURE, path, plural, f"web-{count - 1}"]
    subprocess.check_output(command)  # warms the disk cache
    samples = [map(float, subprocess.check_output(command).split()) for _ in range(runs)]
    return tuple(map(median, zip(*samples, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--kind", choices=KINDS, default="configmaps")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()

    print(f"{'':<8}{options.kind:>12}{'open, s':>10}{'first get, s':>14}{'both, µs an object':>20}")
    for name, store in STORES.items():
        for count in options.counts:
            with TemporaryDirectory() as folder:
                fill(Path(folder, store), options.kind, count)
                opening, getting = measure(Path(folder, store), options.kind, count, options.runs)
            each = (opening + getting) / count * 1e6
            print(f"{name:<8}{count:>12,}{opening:>10.2f}{getting:>14.2f}{each:>20.0f}", flush=True)


if __name__ == "__main__":
    main()
