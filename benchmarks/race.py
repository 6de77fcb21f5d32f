"""Race Kubeling against kube-apiserver with etcd, taking turns in one run. Needs Linux.

Prints a Markdown table: the real server's median for each row, and how many times better each way
in to Kubeling is. A ratio is followed by its target, in bold if that is missed.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Collection
from contextlib import ExitStack
from math import floor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import heats
from contenders import CONTENDERS, IN_PROCESS, apart, prepare
from rows import COLD_START, FULL_MEMORY, IDLE_MEMORY, LIST_ALL, LIST_SELECTED, ROWS, WATCHERS, WAYS

_OF_PODS = {FULL_MEMORY, LIST_ALL, LIST_SELECTED}
_OF_ONE_OBJECT = ROWS.keys() - {COLD_START, IDLE_MEMORY, WATCHERS, *_OF_PODS}


def race(rows: set[str], names: list[str], folder: Path, starts: int, turns: int) -> heats.Samples:
    if COLD_START in rows:
        yield from heats.starts(names, folder, starts)
    with ExitStack() as stack:

        def enter(chosen: Collection[str]) -> heats.Field:
            return {name: stack.enter_context(CONTENDERS[name](folder)) for name in chosen}

        def weighed(field: heats.Field) -> heats.Field:
            own = [name for name in names if name in IN_PROCESS]
            return field | {name: stack.enter_context(apart(name, folder)) for name in own}

        if rows - _OF_PODS - {COLD_START}:
            field = enter(names)
            if IDLE_MEMORY in rows:
                yield from heats.memory(weighed(field), IDLE_MEMORY)
            if rows & _OF_ONE_OBJECT:
                yield from heats.requests(field, turns)
            if WATCHERS in rows:
                yield from heats.watchers(field, turns)
            stack.close()  # the pods get new servers, whose memory holds nothing else
        if rows & _OF_PODS:
            field = enter(names)
            heavy = weighed(field) if FULL_MEMORY in rows else {}
            heats.fill([*field.values(), *(heavy[name] for name in heavy if name in IN_PROCESS)])
            if heavy:
                yield from heats.memory(heavy, FULL_MEMORY)
            if LIST_SELECTED in rows:
                yield from heats.selected_lists(field, turns)
            if LIST_ALL in rows:
                yield from heats.full_lists(field, starts)


def result(row: str, samples: dict[str, list[float]]) -> dict[str, object]:
    medians = {name: median(values) for name, values in samples.items()}
    ratios = {way: medians["real"] / medians[way] for way in medians if way != "real"}
    return {**ROWS[row]._asdict(), "medians": medians, "ratios": ratios}


def met(found: dict) -> dict[str, bool]:
    ratios = found["ratios"]
    return {way: ratios[way] >= least for way, least in found["targets"].items() if way in ratios}


def cell(found: dict, way: str) -> str:
    ratio = f"{floor(found['ratios'][way] * 10) / 10:.1f}"  # never rounded up to its target
    if way not in found["targets"]:
        return ratio
    target = found["targets"][way]
    return f"{ratio} ≥ {target}" if met(found)[way] else f"**{ratio} < {target}**"


def show(results: dict[str, dict]) -> None:
    ways = list(next(iter(results.values()))["ratios"])
    table = [["", "Real server", *(WAYS[way] for way in ways)]]
    for row, found in results.items():
        real = found["medians"]["real"]
        figure = f"{real:,.{0 if real >= 100 else 2}f} {found['unit']}"
        table.append([row, figure, *(cell(found, way) for way in ways)])
    first, *others = (max(map(len, column)) for column in zip(*table, strict=True))
    table.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in others)])
    for name, *cells in table:
        print("|", " | ".join([name.ljust(first), *map(str.rjust, cells, others)]), "|")
    verdicts = [each for found in results.values() for each in met(found).values()]
    print(f"\nTargets met: {sum(verdicts)} of {len(verdicts)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rows", nargs="+", default=[""], metavar="WORD", help="only rows whose name holds one"
    )
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--starts", type=int, default=11, help="cold starts, and lists of all pods")
    parser.add_argument(
        "--turns", type=int, default=50, help=f"of {heats.PER_TURN} requests a cell"
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write medians and ratios")
    options = parser.parse_args()
    for word in options.rows:
        if not any(word.lower() in row.lower() for row in ROWS):
            parser.error(f"no row holds {word!r}; the rows are: {'; '.join(ROWS)}")
    rows = [row for row in ROWS if any(word.lower() in row.lower() for word in options.rows)]

    prepare()
    samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with TemporaryDirectory() as folder:
        names = ["real", *dict.fromkeys(options.ways)]
        for row, name, value in race(set(rows), names, Path(folder), options.starts, options.turns):
            samples[row][name].append(value)
    results = {row: result(row, samples[row]) for row in rows}
    show(results)
    if options.json:
        options.json.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
