"""A certificate for the loopback address, from an authority that signs nothing else.

`cryptography` makes the keys and signatures. The two fixed layouts (RFC 5280) are spelled out
here, because importing `cryptography.x509` takes as long as all the rest of a server's start.
"""

import hashlib
import os
import ssl
import time

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from .trust import load_key_pair

_CLOCK_SKEW_SECONDS = 3600
_LIFETIME_SECONDS = 365 * 24 * 3600
_AUTHORITY = b"kubeling-ca"

_BOOLEAN, _INTEGER, _BITS, _OCTETS, _OID, _TEXT = 0x01, 0x02, 0x03, 0x04, 0x06, 0x0C
_UTC_TIME, _GENERALIZED_TIME, _SEQUENCE, _SET = 0x17, 0x18, 0x30, 0x31
_KEY_ID, _DNS_NAME, _IP_ADDRESS, _VERSION, _EXTENSIONS = 0x80, 0x82, 0x87, 0xA0, 0xA3

_COMMON_NAME = "550403"
_SUBJECT_KEY_ID = "551d0e"
_KEY_USAGE = "551d0f"
_ALTERNATIVE_NAMES = "551d11"
_BASIC_CONSTRAINTS = "551d13"
_AUTHORITY_KEY_ID = "551d23"
_EXTENDED_KEY_USAGE = "551d25"
_SERVER_AUTH = "2b06010505070301"
_ECDSA_WITH_SHA256 = "2a8648ce3d040302"

# A string of bits starts with the number of unused ones at its end.
_SIGNS_CERTIFICATES = bytes([2, 0b0000_0100])
_SIGNS_HANDSHAKES = bytes([7, 0b1000_0000])
_TRUE = bytes([_BOOLEAN, 1, 0xFF])


def loopback_tls() -> tuple[ssl.SSLContext, bytes]:
    """A server's TLS context, and the PEM certificate of the authority that clients must trust."""
    authority_key = ec.generate_private_key(ec.SECP256R1())
    key = ec.generate_private_key(ec.SECP256R1())
    authority = _certificate(_AUTHORITY, authority_key, authority_key, _powers_of_authority())
    leaf = _certificate(b"kubeling", key, authority_key, _powers_of_server())
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return server_context(leaf + secret), authority


def _powers_of_authority() -> list[bytes]:
    no_intermediates = _der(_INTEGER, b"\0")
    return [
        _extension(_BASIC_CONSTRAINTS, _der(_SEQUENCE, _TRUE, no_intermediates), critical=True),
        _extension(_KEY_USAGE, _der(_BITS, _SIGNS_CERTIFICATES), critical=True),
    ]


def _powers_of_server() -> list[bytes]:
    names = _der(_IP_ADDRESS, bytes([127, 0, 0, 1])), _der(_DNS_NAME, b"localhost")
    return [
        _extension(_BASIC_CONSTRAINTS, _der(_SEQUENCE), critical=True),
        _extension(_KEY_USAGE, _der(_BITS, _SIGNS_HANDSHAKES), critical=True),
        _extension(_EXTENDED_KEY_USAGE, _der(_SEQUENCE, _oid(_SERVER_AUTH))),
        _extension(_ALTERNATIVE_NAMES, _der(_SEQUENCE, *names)),
    ]


def _certificate(
    subject: bytes,
    key: ec.EllipticCurvePrivateKey,
    signer: ec.EllipticCurvePrivateKey,
    powers: list[bytes],
) -> bytes:
    now = time.time()
    algorithm = _der(_SEQUENCE, _oid(_ECDSA_WITH_SHA256))
    identifiers = [
        _extension(_SUBJECT_KEY_ID, _der(_OCTETS, _key_id(key))),
        _extension(_AUTHORITY_KEY_ID, _der(_SEQUENCE, _der(_KEY_ID, _key_id(signer)))),
    ]
    claims = _der(
        _SEQUENCE,
        _der(_VERSION, _der(_INTEGER, b"\2")),
        _der(_INTEGER, b"\1", os.urandom(16)),  # The serial number: positive, with no padding.
        algorithm,
        _name(_AUTHORITY),
        _der(_SEQUENCE, _time(now - _CLOCK_SKEW_SECONDS), _time(now + _LIFETIME_SECONDS)),
        _name(subject),
        _public(key),
        _der(_EXTENSIONS, _der(_SEQUENCE, *powers, *identifiers)),
    )
    signature = _der(_BITS, b"\0", signer.sign(claims, ec.ECDSA(hashes.SHA256())))
    return ssl.DER_cert_to_PEM_cert(_der(_SEQUENCE, claims, algorithm, signature)).encode()


def _public(key: ec.EllipticCurvePrivateKey) -> bytes:
    return key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)


def _key_id(key: ec.EllipticCurvePrivateKey) -> bytes:
    return hashlib.sha256(_public(key)).digest()[:20]


def _extension(oid: str, value: bytes, *, critical: bool = False) -> bytes:
    return _der(_SEQUENCE, _oid(oid), _TRUE if critical else b"", _der(_OCTETS, value))


def _name(common_name: bytes) -> bytes:
    attribute = _der(_SEQUENCE, _oid(_COMMON_NAME), _der(_TEXT, common_name))
    return _der(_SEQUENCE, _der(_SET, attribute))


def _time(seconds: float) -> bytes:
    text = time.strftime("%Y%m%d%H%M%SZ", time.gmtime(seconds)).encode()
    return _der(_UTC_TIME, text[2:]) if text < b"2050" else _der(_GENERALIZED_TIME, text)


def _oid(encoded: str) -> bytes:
    return _der(_OID, bytes.fromhex(encoded))


def _der(tag: int, *parts: bytes) -> bytes:
    content = b"".join(parts)
    size = len(content)
    if size < 0x80:
        return bytes([tag, size]) + content
    digits = size.to_bytes((size.bit_length() + 7) // 8)
    return bytes([tag, 0x80 | len(digits)]) + digits + content


def server_context(chain_and_key: bytes) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.set_alpn_protocols(["http/1.1"])
    context.num_tickets = 0
    load_key_pair(context, chain_and_key)
    return context
