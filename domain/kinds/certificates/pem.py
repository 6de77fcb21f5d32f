"""Certificate requests and certificates, as objects hold them: PEM inside base64."""

from binascii import a2b_base64
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...objects.pem import Block, pem_blocks
from ...objects.wording import quote

if TYPE_CHECKING:
    from cryptography.x509 import CertificateSigningRequest


def _blocks(encoded: str | None) -> Iterator[Block]:
    return pem_blocks(a2b_base64(encoded or ""))


def _request(encoded: str | None) -> "CertificateSigningRequest | str":
    """The request, or what is wrong with it."""
    block = next(_blocks(encoded), None)
    if block is None or block.label != "CERTIFICATE REQUEST":
        return "PEM block type must be CERTIFICATE REQUEST"
    from cryptography import x509

    try:
        return x509.load_der_x509_csr(block.content)
    except (ValueError, x509.InvalidVersion):
        return "asn1: structure error"


def request_problem(encoded: str | None) -> str | None:
    request = _request(encoded)
    if isinstance(request, str):
        return request
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric import ec, rsa

    try:
        key = request.public_key()
        if request.is_signature_valid:
            return None
    except (ValueError, UnsupportedAlgorithm):
        return "x509: cannot verify signature: algorithm unimplemented"
    if isinstance(key, rsa.RSAPublicKey):
        return "crypto/rsa: verification error"
    scheme = "ECDSA" if isinstance(key, ec.EllipticCurvePublicKey) else "Ed25519"
    return f"x509: {scheme} verification failure"


def requested_groups(encoded: str | None) -> list[str]:
    """The organizations in a request's subject."""
    request = _request(encoded)
    if isinstance(request, str):
        return []
    from cryptography.x509 import NameOID

    try:
        attributes = request.subject.get_attributes_for_oid(NameOID.ORGANIZATION_NAME)
    except ValueError:
        return []
    return [str(attribute.value) for attribute in attributes]


def certificate_problem(encoded: str) -> str | None:
    from cryptography import x509

    blocks = list(_blocks(encoded))
    for block in blocks:
        if block.label != "CERTIFICATE":
            return f"only CERTIFICATE PEM blocks are allowed, found {quote(block.label)}"
        if block.has_headers:
            return "no PEM block headers are permitted"
        if not block.content:
            return "found CERTIFICATE PEM block containing 0 certificates"
        try:
            x509.load_der_x509_certificate(block.content)
        except (ValueError, x509.InvalidVersion):
            return "x509: malformed certificate"
    return None if blocks else "must contain at least one CERTIFICATE PEM block"


def authority_problem(encoded: str) -> str | None:
    """Why a CA bundle gives nothing to trust."""
    from cryptography import x509

    problem = "unable to parse bytes as PEM block"
    for block in _blocks(encoded):
        if block.label == "CERTIFICATE" and not block.has_headers:
            try:
                x509.load_der_x509_certificate(block.content)
            except (ValueError, x509.InvalidVersion):
                problem = "failed to parse certificate: x509: malformed certificate"
            else:
                return None
    return f"unable to load root certificates: {problem}"
