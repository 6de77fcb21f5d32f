"""Failures on purpose."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from math import inf
from threading import Lock

from ...domain.admission.matching import is_called
from ...domain.objects import status
from ...domain.objects.status import Status
from ...ports.kube_api import KubeApi, Response
from ..client.verbs import MANAGER
from ..log import logger
from ..runtime.wire import AGENT_MARK, RESTART
from ..server.admission.functions import serves
from ..server.call import Call
from ..server.plane import Plane
from ..server.refusal import Refused
from ..server.replies import status_reply, with_headers
from .trace import FAULT, caller_of

_WRITES = ("create", "update", "patch", "delete", "deletecollection")
_VERBS = ("get", "list", "watch", *_WRITES)
# The verbs that each kind can strike.
_KINDS = {
    "conflict": ("update", "patch", "delete"),
    "throttle": _VERBS,
    "error": _VERBS,
    "timeout": _VERBS,
    "lost-reply": _WRITES,
    "dropped-watch": ("watch",),
    "stale-cache": ("watch",),
    "restart": _VERBS,
}
_IN_EVENTS = ("dropped-watch", "stale-cache")
_LAG = 1.0
_THROTTLED = "Too many requests, please try again later."
_TIMED_OUT = "Timeout: request did not complete within the allotted timeout"
_installing = Lock()


def _names(given: str | Iterable[str], what: str) -> tuple[str, ...]:
    names = (given,) if isinstance(given, str) else tuple(given)
    if not names or not all(name and isinstance(name, str) for name in names):
        raise ValueError(f"{what} are one name or several, not {given!r}")
    return names


class Fault:
    """Strikes requests with one `kind` of failure, for as long as it is installed.

    A request is struck with the given `chance` if its verb, resource, namespace and caller fit,
    until that has happened so many `times`.
    """

    def __init__(
        self,
        kind: str,
        *,
        verbs: str | Iterable[str] | None = None,
        resources: str | Iterable[str] = "*",
        namespace: str | None = None,
        callers: str | Iterable[str] = "*",
        spare_test: bool = False,
        chance: float = 1.0,
        times: int | None = None,
        seconds: float | None = None,
    ) -> None:
        if kind not in _KINDS:
            raise ValueError(f"a fault's kind is one of {', '.join(_KINDS)}, not {kind!r}")
        self._verbs = _KINDS[kind] if verbs is None else _names(verbs, "verbs")
        if not set(self._verbs) <= set(_KINDS[kind]):
            raise ValueError(f"{kind} can strike {', '.join(_KINDS[kind])}, not {verbs!r}")
        if not 0 <= chance <= 1:
            raise ValueError(f"a chance is from 0 to 1, not {chance!r}")
        if times is not None and (not isinstance(times, int) or times < 0):
            raise ValueError(f"times is a count, or None for no limit, not {times!r}")
        if seconds is not None and kind not in ("timeout", "stale-cache"):
            raise ValueError(f"seconds go with timeout and stale-cache, not with {kind}")
        if seconds is not None and not 0 <= seconds < inf:
            raise ValueError(f"seconds is a length of time, not {seconds!r}")
        self._resources = [each.partition("/") for each in _names(resources, "resources")]
        self._callers, self._spare_test = _names(callers, "callers"), spare_test
        self._kind, self._namespace, self._seconds = kind, namespace, seconds
        self._chance, self._times = chance, times
        self.strikes = 0  # so far, wherever it was installed

    def _fits(self, call: Call, verb: str) -> bool:
        caller, type_ = caller_of(call.request), call.type
        return (
            verb in self._verbs
            and self._namespace in (None, call.namespace)
            and not (self._spare_test and caller == MANAGER)
            and any(fnmatchcase(caller, pattern) for pattern in self._callers)
            and (self._kind != "restart" or AGENT_MARK in call.request.headers.text("User-Agent"))
            and any(
                is_called(name, type_.api_version, type_.entries[0])
                and subresource in ("", "*", call.subresource)
                for name, _, subresource in self._resources
            )
        )

    def _install(self, api: KubeApi, plane: Plane | None) -> Callable[[], object]:
        if plane is None:
            raise TypeError(
                "a Fault strikes inside the API server, so it can be installed only on a "
                "kubeling.Cluster itself; for a real cluster's types, serve them in a hybrid"
            )
        striking = Striking(self, plane)

        def remove() -> None:
            with _installing:
                plane.faults = tuple(each for each in plane.faults if each is not striking)
            # Until now, a misspelt name could have been one whose definition had yet to come.
            for name, slash, subresource in () if self.strikes else self._resources:
                if not serves(plane, name, subresource):
                    message = "the fault %s never struck: this cluster does not serve %s"
                    logger().warning(message, self._kind, name + slash + subresource)

        with _installing:
            plane.faults += (striking,)
        return remove


class Striking:
    """A fault, as one cluster has it."""

    def __init__(self, fault: Fault, plane: Plane) -> None:
        self._fault, self._plane, self._kind = fault, plane, fault._kind
        self._left, self._lock = inf if fault._times is None else fault._times, Lock()

    def _draw(self) -> float:
        return int.from_bytes(self._plane.entropy.take(4)) / 2**32

    def _hits(self, call: Call, verb: str) -> bool:
        fault = self._fault
        if not self._left or not fault._fits(call, verb) or self._draw() >= fault._chance:
            return False
        with self._lock:
            hit = self._left > 0
            self._left -= hit
            fault.strikes += hit
        return hit

    def strikes(self, call: Call, verb: str) -> bool:
        return self._kind not in _IN_EVENTS and self._hits(call, verb)

    def delays_events(self, call: Call) -> float:
        """By how many seconds a watch's next events are late; for ever, if it is dropped."""
        if self._kind not in _IN_EVENTS or not self._hits(call, "watch"):
            return 0
        if trace := self._plane.trace:
            trace.note(call.request, self._kind)
        if self._kind == "dropped-watch":
            return inf
        return _LAG if self._fault._seconds is None else self._fault._seconds

    def answer(self, call: Call, carry_out: Callable[[], Response]) -> Response:
        kind, headers = self._kind, [(FAULT, self._kind)]
        if kind == "lost-reply" or (kind == "restart" and self._draw() < 0.5):
            with suppress(Refused):
                if stream := carry_out().stream:
                    stream.close()
        if kind == "conflict":
            refusal = status.conflict(call.type.subject, call.name)
        elif kind == "throttle":
            refusal = Status(429, "TooManyRequests", _THROTTLED, {"retryAfterSeconds": 1})
        elif kind == "error":
            refusal = status.internal_error("a fault has struck")
        elif kind == "restart":
            refusal = Status(503, "ServiceUnavailable", "the controller restarts")
            headers.append((RESTART, "true"))
        else:
            self._plane.pace.sleep(self._fault._seconds or 0)
            refusal = Status(504, "Timeout", _TIMED_OUT)
        return with_headers(status_reply(refusal), headers)
