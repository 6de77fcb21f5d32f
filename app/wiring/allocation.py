"""The UID allocator as a service: elected, with health checks and metrics."""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from ...adapters.http.site import Site
from ...domain.allocation.findings import SHARED_IDS, SHARED_LABEL, UNREADABLE
from ...domain.allocation.settings import Settings
from ...ports.kube_api import KubeApi, Request, Response
from ..components.allocator.figures import Figures
from ..components.allocator.record import NAME
from ..components.allocator.worker import set_up
from ..runtime.election import Election
from ..runtime.running import Running

_TEXT = {"Content-Type": "text/plain; charset=utf-8"}


@contextmanager
def allocating(
    api: KubeApi,
    settings: Settings,
    election: Election,
    address: tuple[str, int],
    at_end: Callable[[], object],
) -> Iterator[str]:
    """Gives the URL of the checks and metrics. Leaving raises what the allocator died of."""
    figures = Figures()
    running = Running(api, NAME, partial(set_up, settings, figures), election, at_end)
    _declare_gauges(figures, settings, running)
    with Site(partial(_respond, figures, running), host=address[0], port=address[1]) as site:
        running.begin()
        try:
            yield site.url
        finally:
            running.stop()


def election_for(lease: str, seconds: float) -> Election:
    namespace, _, name = lease.partition("/")
    return Election(namespace, name, seconds, socket.gethostname())


def _declare_gauges(figures: Figures, settings: Settings, running: Running) -> None:
    def is_at_work() -> bool:
        return running.runtime is not None and figures.has_repaired

    def of_leader(read: Callable[[], int]) -> Callable[[], dict[tuple[str, ...], float]]:
        return lambda: {(): read()} if is_at_work() else {}

    def findings() -> dict[tuple[str, ...], float]:
        reasons = (SHARED_IDS, SHARED_LABEL, UNREADABLE) if is_at_work() else ()
        return {(reason,): figures.findings[reason] for reason in reasons}

    gauge = figures.metrics.gauge
    gauge("leader", "1 while this replica leads.", lambda: int(running.runtime is not None))
    gauge("blocks", "Blocks in the range.", lambda: settings.capacity)
    gauge("blocks_used", "Blocks that the record marks.", of_leader(lambda: figures.used))
    starved = of_leader(lambda: figures.count_starved())
    gauge("namespaces_starved", "Namespaces that wait because the range is full.", starved)
    gauge("findings", "Overlaps and unreadable annotations.", findings, ["reason"])


def _respond(figures: Figures, running: Running, request: Request) -> Response:
    path = request.target.partition("?")[0]
    if path not in ("/healthz", "/readyz", "/metrics"):
        return Response(404, _TEXT, b"not found\n")
    if request.method not in ("GET", "HEAD"):
        return Response(405, _TEXT | {"Allow": "GET, HEAD"}, b"method not allowed\n")
    if path == "/metrics":
        return figures.metrics.respond(request)
    if running.ended:
        return Response(503, _TEXT, b"stopped\n")
    # A replica that stands by is ready, or a rolling update would wait for it for ever.
    if path == "/readyz" and running.runtime and not figures.has_repaired:
        return Response(503, _TEXT, b"the first repair has not succeeded yet\n")
    return Response(200, _TEXT, b"ok\n")
