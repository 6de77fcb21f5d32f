"""The bearer tokens of policies, which live in memory only.

A fetch that is due is made by whoever comes first: the call that needs the token, or a driver
that calls `renew`. So no thread is needed, and with a driver no review waits for a renewal.
"""

import math
import threading
from collections.abc import Callable, Iterable
from typing import TypeAlias

import orjson
from attrs import define, field

from ....domain.policy.hops import basic
from ....domain.policy.needs import Credentials, HttpCall, HttpReply, Unavailable
from ....domain.policy.renewal import Holding, granted
from ....ports.clock import Clock
from ...log import logger

_FETCH_SECONDS = 1
_Login: TypeAlias = tuple[str, str, str]


@define
class _Slot:
    holding: Holding = field(factory=Holding)
    # Is set once the fetch that is under way has ended.
    fetch: threading.Event | None = None


class Tokens:
    """Safe from any thread."""

    def __init__(self, call: Callable[[HttpCall], HttpReply], clock: Clock) -> None:
        self._call = call
        self._clock = clock
        self._lock = threading.Lock()
        self._slots: dict[_Login, _Slot] = {}
        self._kept: dict[_Login, Credentials] = {}

    def keep(self, needed: Iterable[Credentials]) -> None:
        """Name the credentials of the stored policies. Every other token is dropped."""
        # Of those that share a token, one that is not confined fetches it, for the shortest time.
        ranked = sorted(needed, key=lambda c: (c.confined, c.lifetime or math.inf), reverse=True)
        with self._lock:
            self._kept = {_login(each): each for each in ranked}
            self._slots = {login: self._slots.get(login) or _Slot() for login in self._kept}

    def token(self, credentials: Credentials) -> str:
        """A token that has not expired, or else `Unavailable`."""
        login = _login(credentials)
        with self._lock:
            slot = self._slots.setdefault(login, _Slot())
            credentials = self._kept.get(login, credentials)
        self._fetch_if_due(slot, credentials)
        if (fetch := slot.fetch) and not slot.holding.serves(self._clock.now()):
            fetch.wait(_FETCH_SECONDS)
        holding = slot.holding
        if not holding.serves(self._clock.now()):
            raise Unavailable(f"there is no token: {holding.failure or 'it is being fetched'}")
        return holding.token

    def renew(self) -> float:
        """Fetch each kept token that is due. Gives the seconds until the next is, or infinity."""
        with self._lock:
            kept = [(self._slots[login], each) for login, each in self._kept.items()]
        for slot, credentials in kept:
            self._fetch_if_due(slot, credentials)
        now = self._clock.now()
        waits = (_FETCH_SECONDS if slot.fetch else slot.holding.due - now for slot, _ in kept)
        return max(0, min(waits, default=math.inf))

    def _fetch_if_due(self, slot: _Slot, credentials: Credentials) -> None:
        now = self._clock.now()
        with self._lock:
            if slot.fetch or now < slot.holding.due:
                return
            slot.fetch = fetch = threading.Event()
        try:
            slot.holding = granted(self._ask(credentials), now, credentials.lifetime)
        except Unavailable as error:
            slot.holding = slot.holding.after_failure(self._clock.now(), str(error))
            logger().warning("could not fetch a token: %s", error)
        finally:
            slot.fetch = None
            fetch.set()

    def _ask(self, credentials: Credentials) -> object:
        headers = (("Authorization", basic(credentials.username, credentials.password)),)
        reply = self._call(
            HttpCall(
                "POST",
                credentials.url,
                headers,
                timeout=_FETCH_SECONDS,
                confined=credentials.confined,
            )
        )
        if not 200 <= reply.status < 300:
            raise Unavailable(f"the authUrl answered with status {reply.status}")
        try:
            return orjson.loads(reply.body)
        except orjson.JSONDecodeError:
            return None


def _login(credentials: Credentials) -> _Login:
    return credentials.url, credentials.username, credentials.password
