"""What `--enable-pprof` serves: stacks and counts as text, never the value of a variable."""

import gc
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable
from urllib.parse import parse_qsl

from ...ports.kube_api import Request, Response

PREFIX = "/debug/pprof"
_INTERVAL, _DEFAULT_SECONDS, _MOST_SECONDS = 0.01, 30.0, 300.0
_TEXT = {"Content-Type": "text/plain; charset=utf-8"}
_INDEX = """\
threads            the stack of each thread
profile?seconds=N  stacks sampled for N seconds (30), folded as flame graph tools read them
heap               the objects that the garbage collector tracks, counted by type
"""


def respond(request: Request) -> Response:
    path, _, query = request.target.partition("?")
    pages: dict[str, Callable[[], str]] = {
        "": lambda: _INDEX,
        "threads": _threads,
        "heap": lambda: _ranked(Counter(type(each).__qualname__ for each in gc.get_objects())),
        "profile": lambda: _profile(_seconds(query)),
    }
    if not (page := pages.get(path.removeprefix(PREFIX).strip("/"))):
        return Response(404, _TEXT, _INDEX.encode())
    try:
        return Response(200, _TEXT, page().encode())
    except ValueError:
        return Response(400, _TEXT, f"seconds is a number up to {_MOST_SECONDS:g}\n".encode())


def _seconds(query: str) -> float:
    seconds = float(dict(parse_qsl(query)).get("seconds", _DEFAULT_SECONDS))
    if not 0 < seconds <= _MOST_SECONDS:
        raise ValueError(seconds)
    return seconds


def _threads() -> str:
    names = {thread.ident: thread.name for thread in threading.enumerate()}
    return "\n".join(
        f"{names.get(ident, ident)}:\n{''.join(traceback.format_stack(frame))}"
        for ident, frame in sys._current_frames().items()
    )


def _profile(seconds: float) -> str:
    samples: Counter[str] = Counter()
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        for ident, top in sys._current_frames().items():
            if ident != threading.get_ident():
                names = [frame.f_code.co_qualname for frame, _ in traceback.walk_stack(top)]
                samples[";".join(reversed(names))] += 1
        time.sleep(_INTERVAL)
    return _ranked(samples)


def _ranked(counts: Counter[str]) -> str:
    return "".join(f"{name} {count}\n" for name, count in counts.most_common())
