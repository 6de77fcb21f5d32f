"""`kubeling allocate`."""

import argparse
import json
from queue import SimpleQueue

from returns.result import Failure

from ...domain.allocation import settings as defaults
from ...domain.allocation.settings import Settings, parse_settings
from ...ports.kube_api import KubeApi
from ..client.errors import ApiError
from .connecting import add_connection_arguments
from .failure import BAD_INPUT, REFUSED, Failed
from .signals import on_stop_signals
from .streams import write_output

SUMMARY = "Give each namespace of a cluster its own UIDs and SELinux label."
# Every cluster has this namespace, so replicas meet wherever they are started.
_LEASE = "kube-system/kubeling-allocator"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_connection_arguments(parser)
    add = parser.add_argument
    add(
        "--uid-range",
        metavar="START-END/SIZE",
        help=f"default: {defaults.UID_RANGE}; for a report, the range in the record",
    )
    add("--mcs-range", default=defaults.MCS_RANGE, metavar="PREFIX/K[,N]", help="default: s0:/2")
    add(
        "--labels-per-project",
        type=int,
        default=defaults.LABELS_PER_PROJECT,
        metavar="N",
        help="the step between the labels of neighbouring blocks; default: %(default)s",
    )
    add("--report", action="store_true", help="change nothing; show use, free blocks and overlaps")
    add("-o", "--output", choices=("text", "json"), help="the form of the report; default: text")
    add("--lease", default=_LEASE, metavar="NAMESPACE/NAME", help="default: %(default)s")
    add(
        "--lease-duration",
        type=int,
        default=15,
        metavar="SECONDS",
        help="how long the others wait for a leader that has gone silent; default: %(default)s",
    )
    add("--host", default="127.0.0.1", help="of health checks and metrics; default: %(default)s")
    add("--port", type=int, default=0, metavar="N", help="their port; default: a free one")


def run(options: argparse.Namespace) -> int:
    from ..wiring.connection import connect

    uid_range = defaults.UID_RANGE if options.uid_range is None else options.uid_range
    settings = parse_settings(uid_range, options.mcs_range, options.labels_per_project)
    if isinstance(settings, Failure):
        raise Failed(settings.failure(), BAD_INPUT)
    if options.output and not options.report:
        raise Failed("--output goes with --report", BAD_INPUT)
    try:
        with connect(options.kubeconfig, context=options.context) as client:
            (_report if options.report else _allocate)(client.api, settings.unwrap(), options)
    except (OSError, ValueError) as error:
        raise Failed(error, BAD_INPUT) from error
    except (ApiError, RuntimeError) as error:
        raise Failed(error, REFUSED) from error
    return 0


def _report(api: KubeApi, settings: Settings, options: argparse.Namespace) -> None:
    from ...domain.allocation.usage import as_text, in_recorded_range, survey
    from ..components.allocator.record import read_state

    record, namespaces = read_state(api)
    if options.uid_range is None:
        settings = in_recorded_range(settings, record)
    usage = survey(settings, record, namespaces)
    write_output(json.dumps(usage, indent=2) + "\n" if options.output == "json" else as_text(usage))


def _allocate(api: KubeApi, settings: Settings, options: argparse.Namespace) -> None:
    import logging

    from ..log import logger
    from ..wiring.allocation import allocating, election_for

    election = election_for(options.lease, options.lease_duration)
    logging.basicConfig(format="kubeling: %(message)s")
    logger().setLevel(logging.INFO)
    stop: SimpleQueue[int] = SimpleQueue()
    on_stop_signals(stop.put)
    address = options.host, options.port
    with allocating(api, settings, election, address, lambda: stop.put(0)) as url:
        write_output(f"Health checks and metrics are at {url}\n")
        stop.get()
