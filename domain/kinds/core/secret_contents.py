"""Looking inside the values of a Secret: registry logins and TLS key pairs."""

import json
from typing import NoReturn

from ...objects.pem import pem_blocks
from ...objects.wording import quote

_TRUNCATED = "unexpected end of JSON input"
# From how Python's parser begins a complaint to where the server says the stray character stood.
_PLACES = {
    "Expecting property": "looking for beginning of object key string",
    "Expecting ':'": "after object key",
    "Expecting ','": "after object key:value pair",
    "Extra data": "after top-level value",
    "Invalid control": "in string literal",
}
_JSON_TYPES = {str: "string", list: "array", bool: "bool", int: "number", float: "number"}


def why_not_a_json_object(content: bytes) -> str:
    text = content.decode(errors="replace")

    def refuse(constant: str) -> NoReturn:
        raise json.JSONDecodeError("", text, text.find(constant))

    try:
        value = json.JSONDecoder(parse_constant=refuse, parse_int=float).decode(text)
    except json.JSONDecodeError as error:
        return _syntax_error(error.msg, text[error.pos :])
    except RecursionError:
        return "exceeded max depth"
    if found := _JSON_TYPES.get(type(value)):
        return f"json: cannot unmarshal {found} into Go value of type map[string]interface {{}}"
    return ""


def _syntax_error(complaint: str, rest: str) -> str:
    if not rest or complaint.startswith("Unterminated"):
        return _TRUNCATED
    stray = rest[0]
    place = next((to for start, to in _PLACES.items() if complaint.startswith(start)), "")
    if not place and (word := {"t": "true", "f": "false", "n": "null"}.get(stray)):
        pairs = zip(word, rest + " ", strict=False)
        expected, stray = next((pair for pair in pairs if pair[0] != pair[1]), (stray, stray))
        place = f"in literal {word} (expecting '{expected}')"
    shown = {"'": "\\'", '"': '"'}.get(stray) or quote(chr(stray.encode()[0]))[1:-1]
    return f"invalid character '{shown}' {place or 'looking for beginning of value'}"


def why_not_a_key_pair(certificate: bytes, key: bytes) -> str:
    chain, keys = list(pem_blocks(certificate)), list(pem_blocks(key))
    leaf = next((block.content for block in chain if block.label == "CERTIFICATE"), None)
    private = next((block.content for block in keys if _is_key_label(block.label)), None)
    if leaf is None:
        return f"tls: {_why_no_certificate([block.label for block in chain])}"
    if private is None:
        return f"tls: {_why_no_key([block.label for block in keys])}"
    return _why_mismatched(leaf, private)


def _is_key_label(label: str) -> bool:
    return f" {label}".endswith(" PRIVATE KEY")


def _skipped(labels: list[str]) -> str:
    return f"after skipping PEM blocks of the following types: [{' '.join(labels)}]"


def _why_no_certificate(labels: list[str]) -> str:
    if not labels:
        return "failed to find any PEM data in certificate input"
    if len(labels) == 1 and _is_key_label(labels[0]):
        return (
            "failed to find certificate PEM data in certificate input, "
            "but did find a private key; PEM inputs may have been switched"
        )
    return f'failed to find "CERTIFICATE" PEM block in certificate input {_skipped(labels)}'


def _why_no_key(labels: list[str]) -> str:
    if not labels:
        return "failed to find any PEM data in key input"
    if labels == ["CERTIFICATE"]:
        return "found a certificate rather than a key in the PEM for the private key"
    wanted = 'PEM block with type ending in "PRIVATE KEY"'
    return f"failed to find {wanted} in key input {_skipped(labels)}"


def _why_mismatched(certificate: bytes, key: bytes) -> str:
    from cryptography import x509
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.serialization import load_der_private_key

    try:
        certified = x509.load_der_x509_certificate(certificate).public_key()
    except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion):
        return "x509: malformed certificate"
    try:
        # Only the public half is used, and checking an RSA key takes tens of milliseconds.
        held = load_der_private_key(key, None, unsafe_skip_rsa_key_validation=True).public_key()
    except (ValueError, TypeError, UnsupportedAlgorithm):
        return "tls: failed to parse private key"
    if type(held) is not type(certified):
        return "tls: private key type does not match public key type"
    return "" if held == certified else "tls: private key does not match public key"
