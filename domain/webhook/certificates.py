"""Which certificates to renew, and the new ones. Times are seconds since the Unix epoch.

Keys are made elsewhere and arrive as arguments. Whatever `renewed` gives has no flaw for the same
names and time, so replicas that check each other's work agree with it.
"""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from typing import NamedTuple, Self

from attrs import astuple, evolve, field, frozen
from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from ..json_types import Object

KEY_BITS = 2048
_AUTHORITY_LIFETIME, _SERVING_LIFETIME = timedelta(days=3650), timedelta(days=365)
_BACKDATING, _LOOKAHEAD = timedelta(hours=1), timedelta(days=90)
_LONGEST_COMMON_NAME = 64
_FILES = ("ca.crt", "ca.key", "tls.crt", "tls.key")
_UNREADABLE = (ValueError, TypeError, UnsupportedAlgorithm, x509.InvalidVersion)


class Names(NamedTuple):
    authority: str
    organization: str
    hosts: tuple[str, ...]  # DNS names or IP addresses of the server


@frozen
class Pems:
    """What the Secret holds. Any part may be empty or nonsense."""

    ca_crt: bytes = b""
    ca_key: bytes = field(default=b"", repr=False)
    tls_crt: bytes = b""
    tls_key: bytes = field(default=b"", repr=False)

    @classmethod
    def in_secret(cls, secret: Object) -> Self:
        data = secret.get("data") or {}
        return cls(*(b64decode(data.get(name) or "") for name in _FILES))

    def put_into(self, secret: Object) -> Object:
        data = {n: b64encode(pem).decode() for n, pem in zip(_FILES, astuple(self), strict=True)}
        return secret | {"data": (secret.get("data") or {}) | data}


class Flaw(NamedTuple):
    in_authority: bool  # then both certificates are renewed
    reason: str

    def __str__(self) -> str:
        return f"the {'CA' if self.in_authority else 'serving certificate'} {self.reason}"

    @property
    def keys_needed(self) -> int:
        return 2 if self.in_authority else 1


def flaw_in(pems: Pems, names: Names, now: float) -> Flaw | None:
    """The first thing that is wrong now, or will be within 90 days."""
    moment = datetime.fromtimestamp(now, UTC)
    if reason := _fault(pems.ca_crt, pems.ca_key, None, (names.authority,), moment):
        return Flaw(True, reason)
    if reason := _fault(pems.tls_crt, pems.tls_key, pems.ca_crt, names.hosts, moment):
        return Flaw(False, reason)
    return None


def renewed(
    pems: Pems, flaw: Flaw, keys: Sequence[RSAPrivateKey], names: Names, now: float
) -> Pems:
    """`keys` are as many new ones as the flaw needs."""
    moment = datetime.fromtimestamp(now, UTC)
    if flaw.in_authority:
        pems = Pems(_authority(keys[1], names, moment), _pem_of(keys[1]))
    certificate = _serving(keys[0], pems, names.hosts, moment)
    return evolve(pems, tls_crt=certificate, tls_key=_pem_of(keys[0]))


def has_expired(pem: bytes, now: float) -> bool:
    """A certificate that cannot be read has, too."""
    try:
        return x509.load_pem_x509_certificate(pem).not_valid_after_utc.timestamp() < now
    except _UNREADABLE:
        return True


def _fault(
    pem: bytes, key_pem: bytes, issuer: bytes | None, names: Sequence[str], now: datetime
) -> str | None:
    """Without an `issuer`, the certificate must be a self-signed authority."""
    if not pem or not key_pem:
        return "or its key is missing"
    try:
        certificate, key = x509.load_pem_x509_certificate(pem), _key_in(key_pem)
        if key.public_key() != certificate.public_key():
            return "does not belong to its key"
        if now < certificate.not_valid_before_utc:
            return "is not valid yet"
        if now + _LOOKAHEAD > certificate.not_valid_after_utc:
            return f"ends on {certificate.not_valid_after_utc:%Y-%m-%d}"
        extensions = {type(each.value): each.value for each in certificate.extensions}
        if missing := [n for n in names if _general_name(n) not in _alternatives(extensions)]:
            return f"is not for {missing[0]}"
        if not _has_purpose(extensions, authority=issuer is None):
            return "is meant for another purpose"
    except (*_UNREADABLE, x509.DuplicateExtension, x509.UnsupportedGeneralNameType):
        return "or its key cannot be used"
    try:
        certificate.verify_directly_issued_by(x509.load_pem_x509_certificate(issuer or pem))
    except (*_UNREADABLE, InvalidSignature):
        return "is not signed by the CA"
    return None


def _alternatives(extensions: dict[type, x509.ExtensionType]) -> list[x509.GeneralName]:
    found = extensions.get(x509.SubjectAlternativeName)
    return list(found) if isinstance(found, x509.SubjectAlternativeName) else []


def _has_purpose(extensions: dict[type, x509.ExtensionType], *, authority: bool) -> bool:
    constraints, usage = extensions.get(x509.BasicConstraints), extensions.get(x509.KeyUsage)
    if authority:
        signs = not isinstance(usage, x509.KeyUsage) or usage.key_cert_sign
        return signs and isinstance(constraints, x509.BasicConstraints) and constraints.ca
    uses = extensions.get(x509.ExtendedKeyUsage)
    return not isinstance(uses, x509.ExtendedKeyUsage) or ExtendedKeyUsageOID.SERVER_AUTH in uses


def _authority(key: RSAPrivateKey, names: Names, now: datetime) -> bytes:
    organization = x509.NameAttribute(NameOID.ORGANIZATION_NAME, names.organization)
    subject = x509.Name([organization, _common_name(names.authority)])
    builder = (
        _builder(key, subject, (names.authority,), now, _AUTHORITY_LIFETIME)
        .issuer_name(subject)
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
        .add_extension(_key_usage(signs_certificates=True), critical=True)
    )
    return builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


def _serving(key: RSAPrivateKey, pems: Pems, hosts: Sequence[str], now: datetime) -> bytes:
    issuer = x509.load_pem_x509_certificate(pems.ca_crt)
    builder = (
        _builder(key, x509.Name([_common_name(hosts[0])]), hosts, now, _SERVING_LIFETIME)
        .issuer_name(issuer.subject)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(_key_usage(signs_certificates=False), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
    )
    # The authorities in a bundle have one name, so only this tells clients which of them signed.
    for extension in issuer.extensions:
        if isinstance(key_id := extension.value, x509.SubjectKeyIdentifier):
            signer = x509.AuthorityKeyIdentifier.from_issuer_subject_key_identifier(key_id)
            builder = builder.add_extension(signer, critical=False)
    certificate = builder.sign(_key_in(pems.ca_key), hashes.SHA256())
    return certificate.public_bytes(serialization.Encoding.PEM)


def _builder(
    key: RSAPrivateKey, subject: x509.Name, names: Sequence[str], now: datetime, lifetime: timedelta
) -> x509.CertificateBuilder:
    key_id = x509.SubjectKeyIdentifier.from_public_key(key.public_key())
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(key.public_key())
        .serial_number(int.from_bytes(key_id.digest[:16]) | 1)  # as new as the key
        .not_valid_before(now - _BACKDATING)
        .not_valid_after(now + lifetime)
        .add_extension(key_id, critical=False)
        .add_extension(x509.SubjectAlternativeName(map(_general_name, names)), critical=False)
    )


def _key_usage(*, signs_certificates: bool) -> x509.KeyUsage:
    return x509.KeyUsage(
        digital_signature=True,
        key_encipherment=True,
        key_cert_sign=signs_certificates,
        content_commitment=False,
        data_encipherment=False,
        key_agreement=False,
        crl_sign=False,
        encipher_only=False,
        decipher_only=False,
    )


def _common_name(name: str) -> "x509.NameAttribute[str]":
    return x509.NameAttribute(NameOID.COMMON_NAME, name[:_LONGEST_COMMON_NAME])


def _general_name(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(name))
    except ValueError:
        return x509.DNSName(name)


def _key_in(pem: bytes) -> RSAPrivateKey | EllipticCurvePrivateKey:
    key = serialization.load_pem_private_key(pem, password=None)
    if isinstance(key, EllipticCurvePrivateKey):
        return key
    if isinstance(key, RSAPrivateKey) and key.key_size >= KEY_BITS:
        return key
    raise ValueError("the key is too short, or of an unusual type")


def _pem_of(key: RSAPrivateKey) -> bytes:
    layout = serialization.PrivateFormat.TraditionalOpenSSL
    return key.private_bytes(serialization.Encoding.PEM, layout, serialization.NoEncryption())
