"""Race Kubeling against kube-apiserver with etcd, taking turns in one run.

Prints the real server's median wall time, and how many times faster each way in to Kubeling is.
"""

import argparse
import compileall
import json
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from contenders import CONTENDERS, REAL_CLUSTER, cold_start
from workloads import steps

import kubeling

Samples = dict[str, dict[str, list[float]]]
OBJECTS_PER_TURN = 20


def time_starts(samples: Samples, folder: Path, starts: int) -> None:
    for turn in range(starts + 1):
        for name in CONTENDERS:
            seconds = cold_start(name, folder)
            if turn:  # the first turn warms the disk cache and makes the real server's keys
                samples["Cold start to first answer"][name].append(seconds)


def time_requests(samples: Samples, folder: Path, turns: int) -> None:
    with ExitStack() as stack:
        senders = {name: stack.enter_context(open_(folder)) for name, open_ in CONTENDERS.items()}
        for turn in range(turns + 1):
            work = [
                step for each in range(OBJECTS_PER_TURN) for step in steps(f"web-{turn}-{each}")
            ]
            for name, send in senders.items():
                for step in work:
                    began = time.perf_counter()
                    status = send(step.method, step.target, step.body, step.media)
                    seconds = time.perf_counter() - began
                    assert status == step.status, f"{name}: {step.row} answered {status}"
                    if turn:
                        samples[step.row][name].append(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=5, help="cold starts of each contender")
    parser.add_argument("--turns", type=int, default=10, help=f"of {OBJECTS_PER_TURN} objects each")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the medians, in ms")
    options = parser.parse_args()

    subprocess.run([REAL_CLUSTER, "tools"], check=True, stdout=subprocess.DEVNULL)
    for layer in Path(kubeling.__file__).parent.iterdir():
        compileall.compile_dir(layer, quiet=2)  # as an install does
    samples: Samples = defaultdict(lambda: defaultdict(list))
    with TemporaryDirectory() as folder:
        time_starts(samples, Path(folder), options.starts)
        time_requests(samples, Path(folder), options.turns)

    medians = {
        row: {name: median(times) * 1000 for name, times in cells.items()}
        for row, cells in samples.items()
    }
    ways = [name for name in CONTENDERS if name != "real"]
    print(f"{'':<30}{'real, ms':>10}" + "".join(f"{way:>10}" for way in ways))
    for row, cells in medians.items():
        ratios = "".join(f"{cells['real'] / cells[way]:>9.1f}x" for way in ways)
        print(f"{row:<30}{cells['real']:>10.2f}{ratios}")
    if options.json:
        options.json.write_text(json.dumps(medians, indent=2) + "\n")


if __name__ == "__main__":
    main()
