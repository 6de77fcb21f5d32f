"""Hold Kubeling against a real kube-apiserver with generated requests.

Agreement is the share of cases with the same verdicts, refused fields and objects throughout.
Wording is the share whose messages, warnings and table cells are the same as well.
To replay one case: --kinds KIND --mode MODE --seed SEED --cases 1.
"""

import argparse
import json
import secrets
import signal
import sys
import time
from contextlib import closing
from pathlib import Path
from threading import Event

from . import report, servers
from .arena import Arena
from .kinds import Catalog
from .survey import survey


def parse_arguments():
    parser = argparse.ArgumentParser(prog="differential", description=__doc__)
    servers.add_arguments(parser)
    add = parser.add_argument
    add("--kinds", default="*", help="kinds, globs or groups: 'Pod,*Role*,apps,core,custom'")
    add("--cases", type=int, default=40, help="for each kind")
    add("--seed", type=int, default=secrets.randbelow(10**8), help="of the first case")
    add("--seconds", type=float, default=75, help="stop then; shrinking may take a third more")
    add("--mode", choices=["create", "sequence", "all"], default="all")
    add("--show", type=int, default=10, help="how many differences to shrink and print")
    add("--json", type=Path, metavar="FILE", help="save the table")
    add("--scenario", action="store_true", help="print differences as conformance scenarios")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    interrupted = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: interrupted.set())
    deadline = time.monotonic() + arguments.seconds

    def should_stop():
        return interrupted.is_set() or time.monotonic() > deadline

    real, ours = servers.connect(arguments)
    if not (kinds := Catalog(real).kinds(arguments.kinds)):
        sys.exit(f"no kind matches {arguments.kinds!r}")
    seeds = range(arguments.seed, arguments.seed + arguments.cases)
    with closing(real), closing(ours), closing(Arena(real, ours)) as arena:
        result = survey(arena, kinds, arguments.mode, seeds, should_stop)
        deadline = time.monotonic() + arguments.seconds / 3
        for line in report.findings(arena, result, arguments.show, arguments.scenario, should_stop):
            print(line, flush=True)
    print(*report.table(result, everything=len(kinds) <= 12), f"seed {arguments.seed}", sep="\n")
    if arguments.json:
        scores = {label: score.percentages() for label, score in result.scores.items()}
        saved = {"seed": arguments.seed, "total": result.total.percentages(), "kinds": scores}
        arguments.json.write_text(json.dumps(saved, indent=1) + "\n")
    return int(result.total.agreed < result.total.cases)


if __name__ == "__main__":
    sys.exit(main())
