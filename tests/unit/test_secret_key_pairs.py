"""A TLS Secret is warned about unless its key belongs to its certificate."""

from datetime import UTC, datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from kubeling.domain.kinds.core.secret_contents import why_not_a_key_pair

KEY, OTHER_KEY = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
NAME = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "a")])
DAY = datetime(2001, 1, 1, tzinfo=UTC)
CERTIFICATE = (
    x509.CertificateBuilder(NAME, NAME, KEY.public_key(), 1, DAY, DAY)
    .sign(KEY, hashes.SHA256())
    .public_bytes(Encoding.PEM)
)


def pem(key, form=PrivateFormat.PKCS8):
    return key.private_bytes(Encoding.PEM, form, NoEncryption())


@pytest.mark.parametrize(
    ("key", "warning"),
    [
        (pem(KEY), ""),
        (CERTIFICATE + pem(KEY, PrivateFormat.TraditionalOpenSSL).replace(b"\n", b"\r\n"), ""),
        (pem(OTHER_KEY), "tls: private key does not match public key"),
        (
            pem(ed25519.Ed25519PrivateKey.generate()),
            "tls: private key type does not match public key type",
        ),
        (CERTIFICATE.replace(b"CERTIFICATE", b"PRIVATE KEY"), "tls: failed to parse private key"),
    ],
    ids=["pkcs8", "bundled", "another key", "another type", "no key inside"],
)
def test_the_key_is_held_against_the_certificate(key, warning):
    assert why_not_a_key_pair(CERTIFICATE, key) == warning
