"""Service-account tokens: JWTs with kube-apiserver's claims, signed with HMAC."""

import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import orjson
from returns.result import Failure, Result, Success

from ..json_types import Json, Object
from ..objects.paths import dig
from ..objects.times import parse_time
from ..objects.user import User
from ..objects.wording import quote
from .rules import quoted_list
from .subjects import AUTHENTICATED, account_groups, account_user_name

ISSUER = "https://kubernetes.default.svc"
OWN_AUDIENCES = (ISSUER,)
KEY_BYTES = 32
Find: TypeAlias = Callable[[str, str, str], Object | None]
"""An object by its collection, name and namespace."""

_OWN = "kubernetes.io"
_EXTRA = "authentication.kubernetes.io/"
_LEEWAY = 60
# What a kubelet asks for. Such a token is good for a year, for programs that never reload it.
_PROJECTED_SECONDS, _YEAR = 3607, 365 * 86400
_INVALIDATED = "service account token has been invalidated"


class Bearer(NamedTuple):
    user: User
    audiences: list[str]


def _encoded(data: bytes) -> str:
    return urlsafe_b64encode(data).rstrip(b"=").decode()


_HEADER = _encoded(b'{"alg":"HS256","kid":"kubeling"}')


def _signature(key: bytes, content: str) -> str:
    return _encoded(hmac.digest(key, content.encode(errors="replace"), "sha256"))


def _unverified_claims(token: str) -> Json:
    try:
        _, payload, _ = token.split(".")
        return orjson.loads(urlsafe_b64decode(payload + "=="))
    except ValueError:
        return None


def looks_issued(token: str) -> bool:
    """Whether `token` passes itself off as a service account's, be it ever so damaged."""
    return token.startswith(_HEADER) or dig(_unverified_claims(token), "iss") == ISSUER


def reference(obj: Object) -> Object:
    return {key: obj["metadata"][key] for key in ("name", "uid")}


def claims_for(account: Object, spec: Object, bound: Object, now: int, token_id: str) -> Object:
    """`spec` is a TokenRequest's, and `bound` holds references under `pod`, `secret` or `node`."""
    namespace, seconds = account["metadata"]["namespace"], spec["expirationSeconds"]
    own = {"namespace": namespace, "serviceaccount": reference(account), **bound}
    if "pod" in bound and seconds == _PROJECTED_SECONDS and set(spec["audiences"]) == {ISSUER}:
        own["warnafter"], seconds = now + seconds, _YEAR
    return {
        "aud": spec["audiences"],
        "exp": now + seconds,
        "iat": now,
        "iss": ISSUER,
        "jti": token_id,
        _OWN: own,
        "nbf": now,
        "sub": account_user_name(namespace, account["metadata"]["name"]),
    }


def sign(key: bytes, claims: Object) -> str:
    content = f"{_HEADER}.{_encoded(orjson.dumps(claims, option=orjson.OPT_SORT_KEYS))}"
    return f"{content}.{_signature(key, content)}"


def verify(
    key: bytes, token: str, audiences: Sequence[str], now: float, find: Find
) -> Result[Bearer, str]:
    """Who holds `token`, if it is meant for one of `audiences` and still stands."""
    content, _, signature = token.rpartition(".")
    if not signature.isascii() or not hmac.compare_digest(signature, _signature(key, content)):
        return Failure("the token's signature is not this cluster's")
    claims = _unverified_claims(token)
    shared = [audience for audience in audiences if audience in claims["aud"]]
    if not shared:
        given, wanted = quoted_list(claims["aud"]), quoted_list(audiences)
        return Failure(f"token audiences {given} is invalid for the target audiences {wanted}")
    if now - _LEEWAY > claims["exp"]:
        return Failure("service account token has expired")
    if now + _LEEWAY < claims["nbf"]:
        return Failure("service account token is not valid yet")
    if problem := _lapse(claims[_OWN], now, find):
        return Failure(problem)
    return Success(Bearer(_user(claims), shared))


def _lapse(own: Object, now: float, find: Find) -> str | None:
    """A token ends with its account and with the object that it is bound to."""
    # A pod's token names its node, but outlives it.
    bound = [kind for kind in ("secret", "pod", "node") if kind in own][:1]
    for kind in ("serviceaccount", *bound):
        name, claimed = own[kind]["name"], own[kind]["uid"]
        found = find(f"{kind}s", name, "" if kind == "node" else own["namespace"])
        if found is None:
            return _INVALIDATED if kind in bound else f"serviceaccounts {quote(name)} not found"
        uid = found["metadata"]["uid"]
        if uid != claimed and kind in bound:
            return f"{kind} UID ({uid}) does not match service account {kind} ref claim ({claimed})"
        if uid != claimed:
            return f"service account UID ({uid}) does not match claim ({claimed})"
        deleted = parse_time(found["metadata"].get("deletionTimestamp", ""))
        if deleted is not None and deleted < now - _LEEWAY:
            return _INVALIDATED
    return None


def _user(claims: Object) -> User:
    own = claims[_OWN]
    extra = {f"{_EXTRA}credential-id": (f"JTI={claims['jti']}",)} | {
        f"{_EXTRA}{kind}-{part}": (value,)
        for kind in ("node", "pod")
        for part, value in own.get(kind, {}).items()
    }
    groups = (*account_groups(own["namespace"]), AUTHENTICATED)
    return User(claims["sub"], groups, own["serviceaccount"]["uid"], extra)
