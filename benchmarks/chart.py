"""Print and draw the middle figures of races that `race.py --json` wrote.

The chart has a bar for each way in, and a tick for its target.
"""

import argparse
import json
from collections.abc import Iterator
from html import escape
from math import log10
from pathlib import Path
from statistics import median

from race import show
from rows import WAYS

_COLOURS = {"direct": "#0072b2", "httpx": "#e69f00", "loopback": "#009e73"}
_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 760, 225, 45, 62, 34
_BAR, _GAP = 10, 10
_ROW = _BAR * len(_COLOURS) + _GAP


def _text(x: float, y: float, words: str, anchor: str = "start", size: int = 12) -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" font-size="{size}"'
    return f"<text {place}>{escape(words)}</text>"


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def _legend() -> Iterator[str]:
    yield _text(_WIDTH / 2, 22, "Times better than kube-apiserver with etcd", "middle", 15)
    for place, (way, colour) in enumerate([*_COLOURS.items(), (None, "#000")]):
        x = _LEFT + place * 95
        yield _box(x, 37, _BAR, _BAR, colour) if way else _box(x + 6, 37, 2, _BAR, colour)
        yield _text(x + 15, 46, WAYS[way] if way else "Target")


def draw(results: dict[str, dict]) -> Iterator[str]:
    """The scale is logarithmic. Bars start at 1, so a loss points to the left."""
    shown = [
        figure
        for found in results.values()
        for figures in (found["ratios"], found["targets"])
        for way, figure in figures.items()
        if way in _COLOURS
    ]
    least, most = min(1, *shown), max(2, *shown)
    end = _TOP + _ROW * len(results)

    def x_of(ratio: float) -> float:
        return _LEFT + (_WIDTH - _LEFT - _RIGHT) * log10(ratio / least) / log10(most / least)

    size = f'width="{_WIDTH}" height="{end + _BOTTOM}" viewBox="0 0 {_WIDTH} {end + _BOTTOM}"'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif">'
    yield _box(0, 0, _WIDTH, end + _BOTTOM, "#fff")
    yield from _legend()
    for mark in (step * 10**power for power in range(4) for step in (1, 2, 5)):
        if mark <= most:
            yield _box(x_of(mark), _TOP - 4, 1, end - _TOP, "#ddd")
            yield _text(x_of(mark), end + 12, str(mark), "middle")
    for number, (row, found) in enumerate(results.items()):
        top = _TOP + number * _ROW
        yield _text(_LEFT - 10, top + _ROW / 2, row, "end")
        for place, (way, colour) in enumerate(_COLOURS.items()):
            if way not in found["ratios"]:
                continue
            y, ratio, target = top + place * _BAR, found["ratios"][way], found["targets"].get(way)
            left, right = sorted((x_of(1), x_of(ratio)))
            yield _box(left, y, right - left, _BAR - 1, colour)
            if target:
                yield _box(x_of(target) - 1, y, 2, _BAR - 1, "#000")
    yield "</svg>"


def middle(runs: list[dict]) -> dict:
    """Of one row. With three runs, a target is met here if it was in two."""
    medians, ratios = (
        {name: median(run[part][name] for run in runs) for name in runs[0][part]}
        for part in ("medians", "ratios")
    )
    return runs[0] | {"medians": medians, "ratios": ratios}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="the JSON of each race")
    parser.add_argument("chart", type=Path, help="the SVG file to write")
    options = parser.parse_args()
    races = [json.loads(each.read_text()) for each in options.results]
    results = {row: middle([race[row] for race in races]) for row in races[0]}
    show(results)
    options.chart.write_text("\n".join(draw(results)) + "\n")


if __name__ == "__main__":
    main()
