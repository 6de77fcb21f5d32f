"""`kubeling serve`."""

import argparse
import os
import shlex
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from ..client.errors import ApiError
from ..cluster import NODES, Cluster
from .check import add_policy_arguments
from .failure import BAD_INPUT, REFUSED, Failed
from .signals import on_stop_signals
from .streams import STANDARD_INPUT, read_input, write_output

SUMMARY = "Run a cluster on loopback, for kubectl, helm and any other client."
_NOT_FOUND, _NOT_RUNNABLE, _KILLED = 127, 126, 128


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=0, metavar="N", help="default: a free one")
    parser.add_argument(
        "--write-kubeconfig",
        type=Path,
        metavar="FILE",
        help="where the kubeconfig appears once the cluster is ready; default: a temporary folder",
    )
    parser.add_argument(
        "--data",
        type=Path,
        metavar="PATH",
        help="keep the objects in this .db or .sqlite file, or as YAML files in this folder",
    )
    parser.add_argument(
        "-f",
        "--filename",
        action="append",
        default=[],
        metavar="PATH",
        help="a manifest file or folder to apply first, or - for standard input; may be repeated",
    )
    parser.add_argument(
        "--controllers",
        action="store_true",
        help="also run the garbage collector, the workload controllers and simulated nodes",
    )
    parser.add_argument(
        "--nodes",
        type=int,
        metavar="N",
        help=f"with --controllers, the nodes of a new cluster; default: {NODES}; 0 runs no pods",
    )
    parser.add_argument(
        "--policies", action="store_true", help="enforce override and validate policies"
    )
    add_policy_arguments(parser)
    parser.add_argument(
        "--allocate", action="store_true", help="give each namespace its own UIDs and SELinux label"
    )
    parser.add_argument(
        "--service",
        action="append",
        default=[],
        metavar="NAMESPACE/NAME=URL",
        help="where the webhooks that name this Service are served; may be repeated",
    )
    parser.add_argument(
        "--upstream",
        metavar="KUBECONFIG",
        help="pass all requests but those for the local group versions on to this cluster",
    )
    parser.add_argument(
        "--local",
        action="extend",
        nargs="+",
        default=[],
        metavar="GROUP/VERSION",
        help="with --upstream, what is served here, such as apps/v1; v1 is the core group",
    )
    parser.add_argument(
        "command",
        nargs="*",
        metavar="-- COMMAND",
        help="run this with KUBECONFIG set, then stop and exit with its status",
    )


def run(options: argparse.Namespace) -> int:
    # A handler may run at any moment, and this queue is safe to fill from one.
    stop: SimpleQueue[int] = SimpleQueue()
    if (
        options.data
        or options.filename
        or options.controllers
        or options.allocate
        or options.policies
    ):
        import logging

        # Warnings about manifests, bad files, conflicts and failed writes are logged.
        logging.basicConfig(format="kubeling: %(message)s")
    with ExitStack() as opened:
        try:
            settings = _sides(options, opened) | _controllers(options)
            cluster = opened.enter_context(Cluster(path=options.data, **settings))
            for mapping in options.service:
                service, has_url, url = mapping.partition("=")
                if not has_url:
                    raise ValueError(f"--service takes NAMESPACE/NAME=URL, not {mapping!r}")
                cluster.map_service(service, url)
            if options.policies:
                from ..wiring.policies import PolicyEngine

                hosts, selector = options.allow_host, options.object_selector
                cluster.install(PolicyEngine(allowed_hosts=hosts, object_selector=selector))
            elif options.allow_host or options.object_selector:
                raise ValueError("--allow-host and --object-selector need --policies")
            cluster.apply(map(_source, options.filename))
            if options.allocate:  # after the manifests, whose namespaces may hold blocks already
                from ..components.allocator.allocator import UidAllocator

                cluster.install(UidAllocator())
        except (OSError, ValueError) as error:
            raise Failed(error, BAD_INPUT) from error
        except ApiError as error:
            raise Failed(error, REFUSED) from error
        on_stop_signals(stop.put)
        try:
            server = cluster.serve(port=options.port, kubeconfig=options.write_kubeconfig)
        except (OSError, ValueError) as error:
            raise Failed(error, BAD_INPUT) from error
        if options.command:
            return _run_command(options.command, server.kubeconfig, stop)
        print(f"Serving at {server.url}. Press Ctrl-C to stop.", file=sys.stderr)
        write_output(f"export KUBECONFIG={shlex.quote(str(server.kubeconfig))}\n")
        stop.get()
        return 0


def _source(name: str) -> Path | bytes:
    return read_input() if name == STANDARD_INPUT else Path(name)


def _controllers(options: argparse.Namespace) -> dict[str, Any]:
    if options.nodes is None:
        return {"controllers": options.controllers}
    if not options.controllers:
        raise ValueError("--nodes needs --controllers")
    return {"controllers": True, "nodes": options.nodes}


def _sides(options: argparse.Namespace, opened: ExitStack) -> dict[str, Any]:
    if options.upstream is None:
        return {"local": tuple(options.local)}
    from ..wiring.connection import connect

    upstream = opened.enter_context(connect(options.upstream))
    target = options.write_kubeconfig
    if target and target.exists() and target.samefile(Path(options.upstream).expanduser()):
        raise ValueError("--write-kubeconfig would replace the kubeconfig of the upstream")
    return {"upstream": upstream, "local": options.local}


def _run_command(command: list[str], kubeconfig: Path, stop: SimpleQueue[int]) -> int:
    """The cluster outlives the command, which may need it to shut down cleanly."""
    import subprocess

    try:
        child = subprocess.Popen(command, env=os.environ | {"KUBECONFIG": str(kubeconfig)})
    except OSError as error:
        raise Failed(
            error, _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_RUNNABLE
        ) from error

    def pass_on(number: int) -> None:
        if number != signal.SIGINT or not _in_foreground():
            child.send_signal(number)

    on_stop_signals(pass_on)
    if not stop.empty():
        child.send_signal(stop.get())
    exit_status = child.wait()
    return _KILLED - exit_status if exit_status < 0 else exit_status


def _in_foreground() -> bool:
    """Then the terminal has already sent Ctrl-C to the command too."""
    return sys.platform == "win32" or any(
        os.isatty(stream) and os.tcgetpgrp(stream) == os.getpgrp() for stream in range(3)
    )
