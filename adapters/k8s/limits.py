"""A `KubeApi` behind a limit: on how often it is asked, or on how long an answer may take."""

import math
import threading
import time
from collections.abc import Callable

from ...domain.objects.status import Status
from ...ports.kube_api import KubeApi, Request, Response
from ..http.calling import Caller, always
from ..http.refusals import response_of


class Allowance:
    """Lets `burst` callers pass at once, and then `rate` a second. Safe from any thread."""

    def __init__(
        self,
        rate: float,
        burst: int,
        *,
        timer: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], object] = time.sleep,
    ) -> None:
        self._rate, self._burst, self._timer, self._sleep = rate, burst, timer, sleep
        self._lock = threading.Lock()
        self._left, self._counted = float(burst), timer()

    def wait(self, patience: float) -> bool:
        """False at once if that would take longer than `patience`; then nothing is used up."""
        with self._lock:
            now = self._timer()
            left = min(self._burst, self._left + (now - self._counted) * self._rate)
            seconds = (1 - left) / self._rate
            if seconds > patience:
                return False
            self._left, self._counted = left - 1, now
        if seconds > 0:
            self._sleep(seconds)
        return True


class Throttled:
    """Like client-go, it holds back no watch. A request that runs out of `patience` gets 429."""

    def __init__(self, api: KubeApi, allowance: Allowance, *, patience: float = math.inf) -> None:
        self._api, self._allowance, self._patience = api, allowance, patience

    def send(self, request: Request) -> Response:
        is_watch = "watch=true" in request.target.partition("?")[2].split("&")
        if is_watch or self._allowance.wait(self._patience):
            return self._api.send(request)
        why = "the client's own limit on requests to the API server is used up"
        return response_of(Status(429, "TooManyRequests", why))


class Impatient:
    """Answers 504 in place of an answer that takes longer than `seconds`."""

    def __init__(self, api: KubeApi, seconds: float) -> None:
        self._caller, self._seconds = Caller(api, always), seconds

    def send(self, request: Request) -> Response:
        try:
            return self._caller.send(request, self._seconds)
        except TimeoutError:
            why = f"the API server did not answer within {self._seconds:g} s"
            return response_of(Status(504, "Timeout", why))
