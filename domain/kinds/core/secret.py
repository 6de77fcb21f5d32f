"""Secret."""

from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Iterable
from functools import partial

from ...json_types import Object
from ...objects.field_errors import Errors, immutable, invalid, required, too_long
from ...objects.paths import dig, without
from ..rules import Rules, text_at
from ..tables import AGE, NAME, Column, Table
from .config_data import MOST_BYTES, decoded_size, validate_frozen, validate_keys

_ACCOUNT_NAME = "kubernetes.io/service-account.name"
_TLS = "kubernetes.io/tls"


def _defaults(secret: Object) -> Object:
    """`stringData` is only another way to write `data`."""
    if texts := secret.get("stringData"):
        encoded = {k: b2a_base64(v.encode(), newline=False).decode() for k, v in texts.items()}
        secret = {**without(secret, "stringData"), "data": secret.get("data", {}) | encoded}
    return secret if "type" in secret else {**secret, "type": "Opaque"}


def _content(secret: Object, key: str) -> bytes:
    return a2b_base64(secret["data"][key])


def _missing(secret: Object, *keys: str) -> Errors:
    return [required(f"data[{key}]") for key in keys if key not in secret.get("data", ())]


def _validate_token(secret: Object) -> Errors:
    if not dig(secret, "metadata", "annotations", _ACCOUNT_NAME):
        yield required(f"metadata.annotations[{_ACCOUNT_NAME}]")


def _validate_registry_login(key: str, secret: Object) -> Errors:
    from .secret_contents import why_not_a_json_object

    if missing := _missing(secret, key):
        return missing
    why = why_not_a_json_object(_content(secret, key))
    return [invalid(f"data[{key}]", "<secret contents redacted>", why)] if why else []


def _validate_basic_auth(secret: Object) -> Errors:
    missing = list(_missing(secret, "username", "password"))
    return missing if len(missing) == 2 else []


def _validate_ssh_auth(secret: Object) -> Errors:
    return [] if dig(secret, "data", "ssh-privatekey") else [required("data[ssh-privatekey]")]


_BY_TYPE: dict[str, Callable[[Object], Errors]] = {
    "kubernetes.io/service-account-token": _validate_token,
    "kubernetes.io/dockercfg": partial(_validate_registry_login, ".dockercfg"),
    "kubernetes.io/dockerconfigjson": partial(_validate_registry_login, ".dockerconfigjson"),
    "kubernetes.io/basic-auth": _validate_basic_auth,
    "kubernetes.io/ssh-auth": _validate_ssh_auth,
    _TLS: lambda secret: _missing(secret, "tls.crt", "tls.key"),
}


def _validate(secret: Object) -> Errors:
    data = secret.get("data", {})
    yield from validate_keys("data", data)
    if sum(map(decoded_size, data.values())) > MOST_BYTES:
        yield too_long("data", MOST_BYTES)
    if check := _BY_TYPE.get(secret["type"]):
        yield from check(secret)


def _validate_update(new: Object, old: Object) -> Errors:
    yield from immutable("type", new["type"], old["type"])
    yield from validate_frozen(new, old, "data")
    yield from _validate(new)


def _warnings(secret: Object, _: Object | None) -> Iterable[str]:
    if secret["type"] == _TLS:
        from .secret_contents import why_not_a_key_pair

        if why := why_not_a_key_pair(_content(secret, "tls.crt"), _content(secret, "tls.key")):
            yield why


V1 = Rules(
    defaults={"core.v1.Secret": _defaults},
    as_sent=(("data",),),
    validate=_validate,
    validate_update=_validate_update,
    warnings=_warnings,
    selectable={"type": text_at("type")},
    table=Table(
        (
            NAME,
            Column("Type", lambda secret, _: secret["type"]),
            Column("Data", lambda secret, _: len(secret.get("data", ()))),
            AGE,
        )
    ),
)
