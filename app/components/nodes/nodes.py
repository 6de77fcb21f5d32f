"""What a cluster with simulated nodes starts."""

from ....domain.controllers.nodes.node import new_node, tainted
from ....domain.objects.times import format_time
from ...client.verbs import Verbs
from ...pace import pace_of
from ...runtime.runtime import Runtime
from . import kubelet, lifecycle, scheduler, volumes


def register(client: Verbs, count: int) -> None:
    """Make the first Nodes, unless the cluster comes with some."""
    if client.list("nodes"):
        return
    now = format_time(pace_of(client.api).now())
    for number in range(1, count + 1):
        node = client.create(new_node(number, now))
        client.update(tainted(node, now))  # Every new Node is tainted as not ready.


def set_up(runtime: Runtime) -> None:
    for part in (lifecycle, scheduler, volumes, kubelet):
        part.set_up(runtime)
