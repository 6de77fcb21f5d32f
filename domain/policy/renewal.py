"""When a token is good, and when to fetch the next. Times are seconds since the Unix epoch."""

import math

from attrs import evolve, field, frozen

from ..json_types import Json
from .needs import Unavailable

_DEFAULT_LIFETIME = 300.0
_LEAST_LIFETIME = 60.0
_RENEWALS_IN_A_LIFETIME = 10
_FIRST_RETRY, _LAST_RETRY = 1.0, 60.0


@frozen
class Holding:
    """What is known of the token of one login. At first nothing is, and a fetch is due."""

    token: str = field(default="", repr=False)
    expires: float = -math.inf
    due: float = -math.inf
    retry: float = _FIRST_RETRY
    failure: str = ""

    def serves(self, now: float) -> bool:
        return now < self.expires

    def after_failure(self, now: float, failure: str) -> "Holding":
        """The old token stays until it expires."""
        retry = min(2 * self.retry, _LAST_RETRY)
        return evolve(self, due=now + self.retry, retry=retry, failure=failure)


def granted(answer: Json, now: float, lifetime: float | None) -> Holding:
    """Read the answer of a token service, or raise `Unavailable`."""
    token = answer.get("token") if isinstance(answer, dict) else None
    if not isinstance(token, str) or not token:
        raise Unavailable("the reply is not a JSON object with a token")
    expire_at = answer.get("expireAt")
    if isinstance(expire_at, bool) or not isinstance(expire_at, int | float | None):
        raise Unavailable("the reply's expireAt is not a number of milliseconds")
    seconds = expire_at / 1000 - now if expire_at else lifetime or _DEFAULT_LIFETIME
    if seconds < _LEAST_LIFETIME:
        raise Unavailable(f"the token would last less than {_LEAST_LIFETIME:.0f} s")
    return Holding(token, expires=now + seconds, due=now + seconds / _RENEWALS_IN_A_LIFETIME)
