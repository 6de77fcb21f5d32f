"""The far side of a hybrid: what may travel there, and how long its description is waited for."""

from contextlib import suppress
from threading import Event, Lock, Thread
from weakref import WeakSet

import orjson
from attrs import evolve

from ....domain.json_types import Object
from ....domain.objects import status
from ....domain.objects.paths import dig
from ....domain.routing.negotiation import JSON
from ....ports.kube_api import KubeApi, Request, Response, Stream
from ..replies import status_reply

PATIENCE_SECONDS = 3.0
_SUBPROTOCOLS = "sec-websocket-protocol"
# A browser cannot set headers on a WebSocket, so Kubernetes also takes a token in this form.
_TOKEN_PROTOCOL = "base64url.bearer.authorization.k8s.io."
_REMEMBERED = 256


def as_read(request: Request, target: str = "", accept: str = JSON) -> Request:
    """A GET by the same user, whose answer can be parsed."""
    kept = ("impersonate-", "authorization", "user-agent")
    pairs = [pair for pair in request.headers.pairs if pair[0].lower().startswith(kept)]
    return Request("GET", target or request.target, headers=[*pairs, ("Accept", accept)])


def document_in(response: Response) -> Object:
    """The JSON object in a response, or an empty one."""
    with suppress(orjson.JSONDecodeError):
        if isinstance(document := orjson.loads(response.body), dict):
            return document
    return {}


def is_outage(response: Response) -> bool:
    """Whether this says nothing of what was asked for."""
    return response.status in (401, 429) or response.status >= 500


def complaint_in(response: Response) -> str:
    return str(dig(document_in(response), "message") or f"status {response.status}")


def _without_credentials(request: Request) -> Request:
    pairs = []
    for name, value in request.headers.pairs:
        if name.lower() == _SUBPROTOCOLS and _TOKEN_PROTOCOL in value:
            offers = (each.strip() for each in value.split(",") if _TOKEN_PROTOCOL not in each)
            pairs += [(name, each) for each in offers]
        elif name.lower() != "authorization":
            pairs.append((name, value))
    return evolve(request, headers=pairs)


class _Question:
    def __init__(self) -> None:
        self.answered = Event()
        self.response = status_reply(status.unavailable("it does not answer in time"))


class Upstream:
    def __init__(self, api: KubeApi) -> None:
        self._api = api
        self._lock = Lock()
        self._closed = False
        self._streams: WeakSet[Stream] = WeakSet()
        self._unanswered: dict[_Question, tuple[object, ...]] = {}
        self._answers: dict[tuple[object, ...], Response] = {}
        self._silent = False

    def send(self, request: Request) -> Response:
        try:
            response = self._api.send(_without_credentials(request))
        except OSError as error:
            return status_reply(status.unavailable(f"cannot reach the upstream: {error}"))
        if not is_outage(response):
            self._silent = False
        if response.stream is not None:
            with self._lock, suppress(TypeError):  # Not every object can be referred to weakly.
                self._streams.add(response.stream)
            if self._closed:
                response.stream.close()
        return response

    def ask(self, request: Request, patience: float | None = None) -> Response:
        """The whole answer to a read, or 503 if it is late.

        Once one answer has been late, others are hardly waited for until the upstream speaks again.
        """
        key, question = _key(request), _Question()
        with self._lock:
            silent = self._silent
            if silent and key in self._unanswered.values():
                return question.response
            self._unanswered[question] = key
        Thread(
            target=self._find_out, args=(request, question), name="kubeling-upstream", daemon=True
        ).start()
        limit = patience or PATIENCE_SECONDS
        if not question.answered.wait(PATIENCE_SECONDS / 15 if silent else limit):
            with self._lock:
                self._silent |= question in self._unanswered
        return question.response

    def last_answer(self, request: Request) -> Response | None:
        """What `ask` last got for the same, in time or not, if that was a success."""
        return self._answers.get(_key(request))

    def close(self) -> None:
        """End the streams that were opened from here. The upstream itself stays open."""
        with self._lock:
            self._closed, streams = True, list(self._streams)
        for stream in streams:
            stream.close()

    def _find_out(self, request: Request, question: _Question) -> None:
        try:
            response = self.send(request)
            if response.stream is not None:
                response = Response(response.status, response.headers, b"".join(response.stream))
        except Exception as error:
            response = status_reply(status.internal_error(ascii(error)))
        with self._lock:
            key = self._unanswered.pop(question)
            if not is_outage(response) and response.status != 304:
                self._answers.pop(key, None)
            if response.status == 200 and len(self._answers) < _REMEMBERED:
                self._answers[key] = response
        question.response = response
        question.answered.set()


def _key(request: Request) -> tuple[object, ...]:
    varying = ("accept", "accept-encoding", "impersonate-user", "impersonate-group")
    return request.target.partition("?")[0].rstrip("/"), *map(request.headers.text, varying)
