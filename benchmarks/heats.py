"""The measurements of the race. In each the contenders take turns, and a first turn warms up."""

import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from contenders import FIRST_REQUEST, JSON, Contender, cold_start
from processes import cpu_seconds, resident_megabytes
from rows import COLD_START, LIST_ALL, LIST_SELECTED, WATCHERS
from workloads import config_map, pod, steps

Field = dict[str, Contender]
Samples = Iterator[tuple[str, str, float]]
"""Each is of a row and a contender, in the row's unit."""

PER_TURN = 20
_PODS, _SELECTED, _WATCHERS = 10_000, 100, 100
_CONFIG_MAPS = "/api/v1/namespaces/default/configmaps"
_QUIET_SECONDS = 2
_WIND_DOWN_SECONDS = 0.005
# What a server does after its last answer is not to slow the next contender.
_HANDOVER_SECONDS = 0.02


def _ask(
    contender: Contender, method: str, target: str, body: object = None, media: str = JSON
) -> bytes:
    status, reply = contender.send(
        method, target, json.dumps(body).encode() if body else b"", media
    )
    assert status in (200, 201), f"{method} {target} answered {status}: {reply[:200]}"
    return reply


def starts(names: Sequence[str], folder: Path, turns: int) -> Samples:
    for turn in range(turns + 1):
        for name in names:
            seconds = cold_start(name, folder)
            if turn:
                yield COLD_START, name, seconds * 1000


def requests(field: Field, turns: int) -> Samples:
    for turn in range(turns + 1):
        work = [step for each in range(PER_TURN) for step in steps(f"web-{turn}-{each}")]
        for name, contender in field.items():
            for step in work:
                began = time.perf_counter()
                status, _ = contender.send(step.method, step.target, step.body, step.media)
                seconds = time.perf_counter() - began
                assert status == step.status, f"{name}: {step.row} answered {status}"
                if turn:
                    yield step.row, name, seconds * 1000
            time.sleep(_HANDOVER_SECONDS)


def memory(field: Field, row: str) -> Samples:
    for contender in field.values():
        _ask(contender, "GET", FIRST_REQUEST)
    time.sleep(_QUIET_SECONDS)
    for name, contender in field.items():
        yield row, name, resident_megabytes(contender.pids)


def fill(contenders: Sequence[Contender]) -> None:
    """This is not timed and takes the longest, so the other processes work at the same time."""

    def create_pods(contender: Contender) -> None:
        for number in range(_PODS):
            _ask(contender, "POST", "/api/v1/namespaces/default/pods", pod(number))

    remote = [each for each in contenders if each.pids != [os.getpid()]]
    with ThreadPoolExecutor(len(remote)) as pool:
        list(pool.map(create_pods, remote))
    for contender in contenders:
        if contender not in remote:  # which would keep the interpreter from the threads above
            create_pods(contender)


def _pods_in(reply: bytes) -> int:
    return reply.count(b'"uid":')


def full_lists(field: Field, turns: int) -> Samples:
    for turn in range(turns + 1):
        for name, contender in field.items():
            began = time.perf_counter()
            reply = _ask(contender, "GET", "/api/v1/pods")
            seconds = time.perf_counter() - began
            assert _pods_in(reply) == _PODS, f"{name} listed {_pods_in(reply)} pods"
            del reply  # or freeing it would count against the next contender
            if turn:
                yield LIST_ALL, name, seconds * 1000


def _cpu_milliseconds(contender: Contender, work: Sequence[Callable[[], object]]) -> float:
    """The mean of several, since the clock of another process lags while its threads run."""
    before = cpu_seconds(contender.pids)
    for piece in work:
        piece()
    time.sleep(_WIND_DOWN_SECONDS)
    return (cpu_seconds(contender.pids) - before) * 1000 / len(work)


def selected_lists(field: Field, turns: int) -> Samples:
    """With `resourceVersion=0` the real server answers from its cache, and spares etcd."""
    for turn in range(turns + 1):
        apps = [f"web-{(turn * PER_TURN + each) % 100}" for each in range(PER_TURN)]
        targets = [f"/api/v1/pods?resourceVersion=0&labelSelector=app%3D{app}" for app in apps]
        for name, contender in field.items():
            work = [partial(_ask, contender, "GET", target) for target in targets]
            milliseconds = _cpu_milliseconds(contender, work)
            assert _pods_in(work[0]()) == _SELECTED, f"{name} selected other pods"
            if turn:
                yield LIST_SELECTED, name, milliseconds


def _write_and_see(
    contender: Contender, readers: list[Callable[[], bytes]], version: str, seen: list[bytes]
) -> None:
    change = {"data": {"version": version}}
    _ask(contender, "PATCH", f"{_CONFIG_MAPS}/watched", change, "application/merge-patch+json")
    seen += [read() for read in readers]


def watchers(field: Field, turns: int) -> Samples:
    with ExitStack() as stack:
        readers = {}
        for name, contender in field.items():
            made = json.loads(_ask(contender, "POST", _CONFIG_MAPS, config_map("watched", "0")))
            target = (
                f"{_CONFIG_MAPS}?watch=true&resourceVersion={made['metadata']['resourceVersion']}"
            )
            readers[name] = [contender.watch(target, stack) for _ in range(_WATCHERS)]
        for turn in range(turns + 1):
            versions = [f"{turn}.{each}" for each in range(PER_TURN)]
            for name, contender in field.items():
                seen: list[bytes] = []
                work = [
                    partial(_write_and_see, contender, readers[name], v, seen) for v in versions
                ]
                milliseconds = _cpu_milliseconds(contender, work)
                told = [json.loads(event)["object"]["data"]["version"] for event in seen]
                assert told == [v for v in versions for _ in range(_WATCHERS)], f"{name}: {told}"
                if turn:
                    yield WATCHERS, name, milliseconds
