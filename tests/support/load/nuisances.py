"""Clients of a socket that stop halfway, and either stay or vanish."""

import asyncio
from itertools import cycle

from .writers import BALLAST, path

_START_OF_HANDSHAKE = b"\x16\x03\x01\x02\x00\x01"


def _halfway(way):
    """Whether each gets as far as TLS, and the last that it says."""
    post = way.request("POST", path("default"), b"{" + b" " * 100)
    return [
        (False, b""),
        (False, _START_OF_HANDSHAKE),
        (True, b""),
        (True, post[:40]),
        (True, post[:-50]),
        (True, way.request("GET", f"{path()}?watch=true")),
        (True, way.request("GET", f"{path(BALLAST[0])}?watch=true&timeoutSeconds=2")),
        (True, way.request("GET", "/api/v1/namespaces/kube-public/podtemplates?watch=true")),
        (True, way.request("GET", "/apis/rbac.authorization.k8s.io/v1/clusterroles") * 200),
    ]


async def stall(way, staying):
    """They read nothing, and stay until the exit stack `staying` closes."""
    for secure, words in _halfway(way):
        line = await staying.enter_async_context(way.connect(secure=secure))
        line.send(words)


async def vanish(way):
    """One after another, they hang up or reset the connection."""
    for number, (secure, words) in enumerate(cycle(_halfway(way))):
        async with way.connect(secure=secure) as line:
            if number % 2:
                line.reset_on_close()
            line.send(words)
            await asyncio.sleep(0.05)
        yield
