"""Certificates and keys that are held in memory, put into TLS contexts."""

import ssl
import tempfile
from pathlib import Path


def trusting(ca_bundle: bytes, context: ssl.SSLContext | None = None) -> ssl.SSLContext:
    """As Go does: any certificate in the bundle is an anchor, and a common name is not a name."""
    context = context or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.hostname_checks_common_name = False
    if ca_bundle:
        context.load_verify_locations(cadata=ca_bundle.decode("ascii", "ignore"))
    else:
        context.load_default_certs()
    return context


def load_key_pair(context: ssl.SSLContext, chain_and_key: bytes) -> None:
    # `ssl` reads keys from files only. This one is private and gone at once.
    with tempfile.NamedTemporaryFile(prefix="kubeling-", delete=False) as file:
        file.write(chain_and_key)
    try:
        context.load_cert_chain(file.name, password="")  # None would prompt on the terminal.
    finally:
        Path(file.name).unlink()
