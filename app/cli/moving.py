"""What `kubeling export` and `kubeling import` share."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ..client.errors import ApiError
from ..cluster import Client, Cluster
from .failure import BAD_INPUT, REFUSED, Failed
from .streams import write_output

if TYPE_CHECKING:
    from ..moving.outcome import Outcome
    from ..wiring.moving import Job


def add_arguments(parser: argparse.ArgumentParser, existing: str) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the tree of YAML files")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--data", type=Path, metavar="PATH", help="a store, as for serve")
    where.add_argument("--kubeconfig", metavar="FILE", help="a running cluster")
    parser.add_argument(
        "--context", metavar="NAME", help="a context; without --kubeconfig, of the default one"
    )
    for short, long, what in (("-n", "--namespace", "namespace"), ("-r", "--resource", "resource")):
        parser.add_argument(
            short, long, action="append", default=[], help=f"only this {what}; may be repeated"
        )
    parser.add_argument("--overwrite", action="store_true", help=f"replace {existing} that differ")


def check_cluster_is_named(options: argparse.Namespace) -> None:
    is_remote = options.kubeconfig is not None or bool(options.context)
    if is_remote == (options.data is not None):
        raise Failed("name one cluster: with --data, or with --kubeconfig or --context", BAD_INPUT)
    if options.data and options.data.expanduser().resolve() == options.folder.resolve():
        raise Failed("--data and FOLDER are the same", BAD_INPUT)


def job_of(options: argparse.Namespace) -> "Job":
    from ..wiring.moving import Job

    return Job(options.folder, options.namespace, options.resource, options.overwrite)


def open_cluster(options: argparse.Namespace) -> AbstractContextManager[Client]:
    if options.data is not None:
        return Cluster(path=options.data)
    from ..wiring.connection import connect

    return connect(options.kubeconfig, context=options.context)


@contextmanager
def as_bad_input() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, ApiError) as error:
        raise Failed(error, BAD_INPUT) from error


def report(verb: str, outcome: "Outcome") -> int:
    for label, lines in (("note", outcome.notes), ("failed", outcome.failures)):
        for line in lines:
            print(f"{label}: {line}", file=sys.stderr)
    failed = len(outcome.failures)
    write_output(f"{outcome.moved} {verb}, {outcome.unchanged} already there, {failed} failed\n")
    return REFUSED if outcome.failures else 0
