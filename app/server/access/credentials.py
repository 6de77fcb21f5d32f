"""The cluster's signing key, and the tokens that it vouches for."""

import hmac
from collections.abc import Sequence

from returns.result import Result

from ....domain.json_types import Object
from ....domain.rbac import tokens
from ..plane import Plane


def _new_key(plane: Plane) -> bytes:
    return plane.store.signing_key(plane.entropy.take(tokens.KEY_BYTES))


def sign(plane: Plane, claims: Object) -> str:
    return tokens.sign(plane.part(_new_key), claims)


def verify(
    plane: Plane, token: str, audiences: Sequence[str] = tokens.OWN_AUDIENCES
) -> Result[tokens.Bearer, str]:
    return tokens.verify(plane.part(_new_key), token, audiences, plane.clock.now(), plane.find)


def is_administrators(plane: Plane, token: str) -> bool:
    known = plane.administrator_tokens.copy()
    return any(hmac.compare_digest(token.encode(), each.encode()) for each in known)
