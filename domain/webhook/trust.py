"""What API servers are told to trust, and when a replica may count on their having heard.

A rotation fails no call because of two rules. An authority leaves a bundle only by expiring, so
replicas never undo each other's writes. And a replica goes on showing its old certificate until
the new authority has been in every bundle for a while.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Sequence

from ..json_types import Object
from .certificates import Pems, has_expired

# API servers learn of a bundle by a watch of their own, and nothing tells when they have.
_SETTLING_SECONDS = 3.0
_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----")


def bundle(present: bytes, authorities: Sequence[bytes], now: float) -> bytes:
    """The certificates that are `present`, then the missing ones, less all that have expired."""
    found = _CERTIFICATE.findall(b"\n".join([present, *authorities]))
    distinct = {b"".join(pem.split()): pem for pem in found}
    return b"".join(pem + b"\n" for pem in distinct.values() if not has_expired(pem, now))


def injected(
    configuration: Object, authorities: Sequence[bytes], url: str | None, now: float
) -> Object:
    """With every webhook trusting `authorities`, and called at `url` if there is one."""

    def pointed(client: Object) -> Object:
        pems = bundle(b64decode(client.get("caBundle") or ""), authorities, now)
        return ({"url": url} if url else client) | {"caBundle": b64encode(pems).decode()}

    if not (webhooks := configuration.get("webhooks")):
        return configuration
    changed = [each | {"clientConfig": pointed(each["clientConfig"])} for each in webhooks]
    return configuration | {"webhooks": changed}


def wait_before_serving(served: Pems | None, new: Pems, trusted_for: float, now: float) -> float:
    """Seconds to go on with what is `served`, when the new CA has been in the bundles so long."""
    if served is None or served.ca_crt == new.ca_crt:
        return 0
    if has_expired(served.tls_crt, now) or has_expired(served.ca_crt, now):
        return 0
    return max(0, _SETTLING_SECONDS - trusted_for)
