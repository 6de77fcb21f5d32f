"""The keys and TLS contexts of a server that others reach over a network."""

import ssl
import warnings
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import rsa

from ...domain.webhook.certificates import KEY_BITS
from .certificates import server_context

TLS_VERSIONS = {
    "1.0": ssl.TLSVersion.TLSv1,
    "1.1": ssl.TLSVersion.TLSv1_1,
    "1.2": ssl.TLSVersion.TLSv1_2,
    "1.3": ssl.TLSVersion.TLSv1_3,
}


def new_key() -> rsa.RSAPrivateKey:
    return rsa.generate_private_key(public_exponent=65537, key_size=KEY_BITS)


def at_least(version: str, context: ssl.SSLContext) -> ssl.SSLContext:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        context.minimum_version = TLS_VERSIONS[version]
    if context.minimum_version < ssl.TLSVersion.TLSv1_2:
        # OpenSSL 3 would otherwise refuse the only signatures that these versions have.
        context.set_ciphers("HIGH:!aNULL:@SECLEVEL=0")
    return context


def showing(chain_and_key: bytes, version: str) -> ssl.SSLContext:
    """Raises `ssl.SSLError` if the certificate and the key cannot be used together."""
    return at_least(version, server_context(chain_and_key))


def supplied_pair(folder: Path) -> bytes | None:
    """The certificate and key that somebody else keeps in `folder`, if there are any.

    A folder with `ca.key` is the webhook's own Secret, mounted as Kinitiras needed it.
    """
    if (folder / "ca.key").exists():
        return None
    try:
        pems = [(folder / name).read_bytes() for name in ("tls.crt", "tls.key")]
    except (FileNotFoundError, NotADirectoryError):
        return None
    return b"\n".join(pems) if all(pems) else None
