"""`kubeling webhook`, put together: its sockets, its cluster and its outside world."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from attrs import frozen

from ...adapters.http.certificates import loopback_tls
from ...adapters.http.fetcher import HttpFetcher
from ...adapters.http.identity import at_least, new_key, showing, supplied_pair
from ...adapters.http.site import Site
from ...adapters.k8s.limits import Allowance, Impatient, Throttled
from ...adapters.k8s.remote import RemoteApi
from ...adapters.k8s.settings import load_settings
from ...adapters.system import profiling
from ...adapters.system.cue import CueProgram
from ...adapters.system.sources import SystemClock
from ...domain.policy.hosts import Hosts
from ...domain.webhook.installation import Installation
from ...ports.kube_api import Request, Response
from ..components.policy.calls import Caller
from ..components.webhook.rotation import Certification
from ..components.webhook.routes import NOT_FOUND
from ..components.webhook.service import Equipment, Service
from ..log import logger

# A review holds an object and its old state, each as large as an API server takes.
_MAX_REVIEW = 7 * 1024 * 1024
_READ_SECONDS = 1.0
_DRAIN_SECONDS = 1.0
_FOLDER_SECONDS = 2.0


@frozen(kw_only=True)
class Options:
    kubeconfig: str | None
    address: tuple[str, int]
    metrics_address: tuple[str, int] | None
    cert_dir: Path
    tls_min_version: str
    qps: float
    burst: int
    pre_cached: Sequence[tuple[str, str]]
    profiling: bool
    hosts: Hosts
    installation: Installation


@contextmanager
def serving(options: Options, on_failure: Callable[[str], object]) -> Iterator[None]:
    """Listen and start. Raises `OSError` or `ValueError` for what is wrong on this machine.

    Leaving the block is the graceful stop.
    """
    with ExitStack() as opened:
        service = Service(_equipment(options, opened), on_failure)
        opened.callback(service.stop)
        if options.metrics_address:
            handler = partial(_metrics_port, service, options.profiling)
            host, port = options.metrics_address
            metrics = opened.enter_context(Site(handler, host=host, port=port, grace=0.25))
            logger().info("metrics at %s/metrics", metrics.url)
        version, supplied = options.tls_min_version, supplied_pair(options.cert_dir)
        site = opened.enter_context(_tls_port(service, options, supplied))
        logger().info("listening at %s", site.url)

        def serve(pair: bytes) -> None:
            site.use_tls(showing(pair, version))

        if supplied:
            logger().info("serving the certificate in %s, and managing none", options.cert_dir)
            opened.enter_context(_following(options.cert_dir, supplied, serve))
        service.start(None if supplied else Certification(options.installation, new_key, serve))
        yield
        if service.routes.leave():
            # Clients hang up after their next answer, and not just as they send a request.
            site.drain()
            time.sleep(_DRAIN_SECONDS)


def _equipment(options: Options, opened: ExitStack) -> Equipment:
    settings = load_settings(options.kubeconfig, None, pod_first=True)
    remote = opened.enter_context(closing(RemoteApi(settings)))
    fetcher = opened.enter_context(closing(HttpFetcher()))
    allowance = Allowance(options.qps, options.burst)
    return Equipment(
        api=Throttled(remote, allowance),
        hurried_api=Impatient(Throttled(remote, allowance, patience=_READ_SECONDS), _READ_SECONDS),
        caller=Caller(lambda: fetcher, SystemClock(), options.hosts),
        cue=CueProgram(),
        pre_cached=options.pre_cached,
    )


def _tls_port(service: Service, options: Options, supplied: bytes | None) -> Site:
    version, (host, port) = options.tls_min_version, options.address
    try:
        # Until the Secret has been read, any certificate will do: probes verify none.
        tls = showing(supplied, version) if supplied else at_least(version, loopback_tls()[0])
    except OSError as error:
        raise ValueError(
            f"tls.crt and tls.key in {options.cert_dir} are no pair: {error}"
        ) from None
    return Site(
        service.routes.respond,
        host=host,
        port=port,
        tls=tls,
        max_body=_MAX_REVIEW,
        after_answer=service.telemetry.write_log,
    )


def _metrics_port(service: Service, profiles: bool, request: Request) -> Response:
    path = request.target.partition("?")[0]
    if path == "/metrics":
        return service.telemetry.metrics.respond(request)
    if profiles and path.startswith(profiling.PREFIX):
        return profiling.respond(request)
    return NOT_FOUND


@contextmanager
def _following(folder: Path, pair: bytes, serve: Callable[[bytes], None]) -> Iterator[None]:
    """Serve each new pair that appears in `folder`."""
    ended = threading.Event()

    def follow(seen: bytes) -> None:
        while not ended.wait(_FOLDER_SECONDS):
            try:
                if (found := supplied_pair(folder)) and found != seen:
                    seen = found
                    serve(found)
                    logger().info("serving the new certificate in %s", folder)
            except OSError as error:  # One file may have been replaced before the other.
                logger().warning("keeping the old certificate; in %s: %s", folder, error)

    thread = threading.Thread(target=follow, args=(pair,), name="kubeling-cert-dir", daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
