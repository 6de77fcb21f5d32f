"""`kubeling webhook`."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ..log import logger
from .failure import BAD_INPUT, REFUSED, Failed
from .signals import on_stop_signals
from .streams import write_output

if TYPE_CHECKING:
    from ..wiring.webhook import Options

T = TypeVar("T")

SUMMARY = "Enforce policies on a real cluster, as its admission webhook."
_EPILOG = """The variables NAMESPACE, SECRET, CA_NAME, CA_ORGANIZATION, SERVICE_NAME,
MUTATING_CONFIG and VALIDATING_CONFIG say under which names it is installed."""
_DEBUG_LEVEL = 4
_SWITCH = {"true": True, "1": True, "false": False, "0": False}


class _Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    add = parser.add_argument
    add("what", nargs="?", choices=["version"], metavar="version", help="print the version")
    add(
        "--kubeconfig",
        metavar="FILE",
        help="default: $KUBECONFIG, then the pod's account, then ~/.kube/config",
    )
    add("--bind-address", type=_ip, default="0.0.0.0", metavar="IP", help="default: %(default)s")
    add("--secure-port", type=_port, default=8443, metavar="N", help="default: %(default)s")
    add(
        "--metrics-bind-address",
        type=_metrics_address,
        default=":8080",
        metavar="[HOST]:PORT",
        help="0 for no metrics; default: %(default)s",
    )
    add(
        "--cert-dir",
        type=Path,
        metavar="FOLDER",
        help="if it holds tls.crt and tls.key, serve those and manage no certificate; "
        "default: k8s-webhook-server/serving-certs in the temporary folder",
    )
    add(
        "--tls-min-version",
        choices=["1.0", "1.1", "1.2", "1.3"],
        default="1.3",
        help="default: %(default)s",
    )
    add("--kube-api-qps", type=_rate, default=40.0, metavar="N", help="default: 40 a second")
    add("--kube-api-burst", type=_count, default=60, metavar="N", help="default: %(default)s")
    add(
        "--pre-cache-resources",
        action="extend",
        type=_kinds,
        default=[],
        metavar="KIND[/GROUP]/VERSION,...",
        help="fill the caches of these kinds before becoming ready; may be repeated",
    )
    add(
        "--enable-pprof",
        nargs="?",
        type=_switch,
        const=True,
        default=False,
        metavar="BOOL",
        help="serve profiles at /debug/pprof/ on the metrics port",
    )
    add(
        "--allow-host",
        action="append",
        type=_host,
        default=[],
        metavar="HOST[:PORT]",
        help="a host that namespaced policies may call, or a link-local address that any may; "
        "may be repeated",
    )
    add(
        "--url",
        help="for development: have the API server call this https URL in place of the Service",
    )
    add("-v", "--v", type=int, default=0, metavar="LEVEL", help="from 4 on, log every review")


def run(options: argparse.Namespace) -> int:
    if options.what == "version":
        from importlib.metadata import version

        write_output(f"kubeling {version('kubeling')}\n")
        return 0
    # A signal's number, or why it cannot go on. This queue is safe to fill from a handler.
    stop: SimpleQueue[int | str] = SimpleQueue()
    on_stop_signals(stop.put)
    from ..wiring.webhook import serving

    try:
        settled = _settle(options)
        _start_logging(options)
        with serving(settled, stop.put):
            cause = stop.get()
            if isinstance(cause, str):
                raise Failed(cause, REFUSED)
            logger().info("stopping")
    except (OSError, ValueError) as error:
        raise Failed(error, BAD_INPUT) from error
    return 0


def _settle(options: argparse.Namespace) -> "Options":
    from tempfile import gettempdir

    from ...domain.policy.hosts import Hosts
    from ...domain.webhook.installation import Installation
    from ..wiring.webhook import Options

    options.cert_dir = options.cert_dir or Path(gettempdir(), "k8s-webhook-server", "serving-certs")
    return Options(
        kubeconfig=options.kubeconfig or None,
        address=(options.bind_address, options.secure_port),
        metrics_address=options.metrics_bind_address,
        cert_dir=options.cert_dir,
        tls_min_version=options.tls_min_version,
        qps=options.kube_api_qps,
        burst=options.kube_api_burst,
        pre_cached=options.pre_cache_resources,
        profiling=options.enable_pprof,
        hosts=Hosts.parse(options.allow_host),
        installation=Installation.read(os.environ, options.url),
    )


def _start_logging(options: argparse.Namespace) -> None:
    import logging

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logger().setLevel(logging.DEBUG if options.v >= _DEBUG_LEVEL else logging.INFO)
    for name, value in sorted(vars(options).items()):
        if name not in ("run", "what"):
            logger().info("flag --%s=%s", name.replace("_", "-"), value)


def _metrics_address(text: str) -> _Address | None:
    if text == "0":
        return None
    host, has_port, port = text.rpartition(":")
    if not has_port or not port.isdecimal() or int(port) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not [HOST]:PORT or 0")
    return _Address(host.strip("[]"), int(port))


def _value(text: str, read: Callable[[str], T], is_good: Callable[[T], object], what: str) -> T:
    try:
        if is_good(value := read(text)):
            return value
    except (ValueError, KeyError):
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not {what}")


def _ip(text: str) -> str:
    from ipaddress import ip_address

    return _value(text, str, ip_address, "an IP address")


def _host(text: str) -> str:
    from ...domain.policy.hosts import Hosts

    return _value(text, str, lambda host: Hosts.parse([host]), "HOST or HOST:PORT")


def _port(text: str) -> int:
    return _value(text, int, lambda port: 0 <= port <= 65535, "a port from 0 to 65535")


def _rate(text: str) -> float:
    return _value(text, float, lambda rate: 0 < rate < float("inf"), "a positive number")


def _count(text: str) -> int:
    return _value(text, int, lambda count: count > 0, "a positive whole number")


def _switch(text: str) -> bool:
    return _value(text.lower(), _SWITCH.__getitem__, lambda _: True, "true or false")


def _kinds(text: str) -> list[tuple[str, str]]:
    """The apiVersion and kind of each entry."""
    kinds = []
    for entry in filter(None, map(str.strip, text.split(","))):
        kind, *version = entry.split("/")
        if not kind or len(version) not in (1, 2) or not version[-1]:
            raise argparse.ArgumentTypeError(f"{entry!r} is not like Pod/v1 or Deployment/apps/v1")
        kinds.append(("/".join(filter(None, version)), kind))
    return kinds
