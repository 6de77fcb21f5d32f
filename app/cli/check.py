"""`kubeling check`."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from .failure import BAD_INPUT, REFUSED
from .streams import STANDARD_INPUT, read_input, write_output

if TYPE_CHECKING:
    from ...domain.codec.manifests import Manifest, Unreadable
    from ..check.judge import Verdict

SUMMARY = "Report what a real cluster would say to manifests, with no cluster."
_QUIET_SECONDS, _REDRAW_SECONDS = 1.0, 0.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exits with 0 if all are accepted, 1 if one is refused, 2 if input is unreadable."
    )
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a file, a folder, or - for standard input"
    )
    parser.add_argument("-o", "--output", choices=("text", "json", "yaml"), default="text")
    parser.add_argument("-n", "--namespace", default="default", help="for objects that name none")
    parser.add_argument("--diff", action="store_true", help="show what each policy changed")
    add_policy_arguments(parser)


def add_policy_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        type=_host,
        metavar="HOST[:PORT]",
        help="a host that an OverridePolicy may call; repeatable",
    )
    parser.add_argument(
        "--object-selector",
        type=_selector,
        metavar="SELECTOR",
        help="apply policies only to objects with these labels, such as team=blue",
    )


def _host(text: str) -> str:
    from ...domain.policy.hosts import Hosts

    try:
        Hosts.parse([text])
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text


def _selector(text: str) -> str:
    from returns.result import Failure

    from ...domain.objects.labels import parse_label_selector

    if isinstance(parsed := parse_label_selector(text), Failure):
        raise argparse.ArgumentTypeError(parsed.failure())
    return text


def run(options: argparse.Namespace) -> int:
    from ...domain.codec.manifests import Manifest
    from ..check import reports

    progress = _Progress()
    manifests, problems = [], []
    for found in _read(options.paths):
        if isinstance(found, Manifest):
            manifests.append(found)
            progress.show(f"read {len(manifests)} objects")
        else:
            problems.append(str(found))
    if not manifests and not problems:
        problems.append(f"no manifest in {', '.join(options.paths)}")
    verdicts = _judge(manifests, options, progress)
    progress.clear()
    write_output(reports.FORMATS[options.output](verdicts, options.diff))
    for problem in problems:
        print(f"kubeling: {problem}", file=sys.stderr)
    return BAD_INPUT if problems else REFUSED if any(each.refusal for each in verdicts) else 0


def _read(paths: Sequence[str]) -> "Iterator[Manifest | Unreadable]":
    from ...adapters.file.manifests import read_manifests
    from ...domain.codec.manifests import parse_manifests

    for path in dict.fromkeys(paths):
        if path == STANDARD_INPUT:
            yield from parse_manifests(read_input(), STANDARD_INPUT)
        else:
            yield from read_manifests(Path(path))


def _judge(
    manifests: "list[Manifest]", options: argparse.Namespace, progress: "_Progress"
) -> "list[Verdict]":
    from ...adapters.file.schemas import PACKAGED
    from ...adapters.system.sources import SystemClock, SystemEntropy
    from ...domain.policy.kinds import is_policy
    from ..check.judge import Judge
    from ..server.plane import Plane

    plane = Plane(PACKAGED, SystemClock(), SystemEntropy())
    namespace = options.namespace or "default"
    objects, policies, verdicts = [each.object for each in manifests], None, {}
    with ExitStack() as stack:
        if any(map(is_policy, objects)):
            from ..wiring.checked_policies import policies_among

            given = policies_among(
                objects, plane, namespace, options.allow_host, options.object_selector
            )
            policies = stack.enter_context(given)
        for index, verdict in Judge(plane, namespace, policies).verdicts(manifests):
            verdicts[index] = verdict
            progress.show(f"checked {len(verdicts)} of {len(manifests)} objects")
    return [verdicts[index] for index in range(len(manifests))]


class _Progress:
    """One line on a terminal, once the work has lasted long enough to wonder about."""

    def __init__(self) -> None:
        self._next = monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else float("inf")
        self._shown = False

    def show(self, text: str) -> None:
        if monotonic() >= self._next:
            self._next, self._shown = monotonic() + _REDRAW_SECONDS, True
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
