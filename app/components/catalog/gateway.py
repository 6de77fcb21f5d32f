"""The HTTP API below `/v1`, for one user: schemas from the view, and objects from the cluster."""

from typing import NamedTuple
from urllib.parse import urlencode

import orjson
from returns.result import Failure

from ....domain.catalog import links
from ....domain.catalog.access import allows
from ....domain.catalog.addresses import Address, locate, parts_of
from ....domain.catalog.catalog import Catalog
from ....domain.json_types import Json
from ....domain.objects import status
from ....domain.objects.names import dns_label
from ....domain.objects.paths import dig
from ....domain.objects.status import Status, Subject
from ....domain.objects.wording import quote
from ....domain.routing.negotiation import JSON
from ....domain.routing.target import Query, first, flag, split_target
from ....ports.kube_api import KubeApi, Request, Response
from .subscription import Subscription

_SCHEMAS = Subject("", "schemas")
_OF_A_WATCH = ("labelSelector", "fieldSelector", "resourceVersion", "timeoutSeconds")
# Without a version a server waits for its cache to catch up, and on an older etcd it gives up.
_FROM_THE_CACHE = {"watch": ["true"], "resourceVersion": ["0"]}
_PASSED_BACK = ("warning", "retry-after")


def reply(value: Json, code: int = 200, *headers: tuple[str, str]) -> Response:
    return Response(code, (("Content-Type", JSON), *headers), orjson.dumps(value) + b"\n")


def refusal(why: Status) -> Response:
    return reply(why.as_object(), why.code)


class Gateway(NamedTuple):
    whole: Catalog
    view: Catalog
    user: str
    api: KubeApi  # acts as that user
    server: str  # the cluster's address, with which links start

    def respond(self, request: Request) -> Response:
        query = split_target(request.target)[1]
        match parts_of(request.target):
            case ["v1", "schemas", *_] | ["v1", "subscribe"] if request.method != "GET":
                return refusal(status.NO_SUCH_METHOD)
            case ["v1", "schemas"]:
                return reply(links.collection(list(self.view.schemas.values())))
            case ["v1", "schemas", *name]:
                return self._schema("/".join(name))
            case ["v1", "subscribe"]:
                return self._subscribe(query)
            case ["v1", *parts] if parts:
                at = locate(self.whole, self.view, self.user, request.method, parts)
                if isinstance(at, Failure):
                    return refusal(at.failure())
                return self._pass_on(request, at.unwrap(), query)
        return refusal(status.NO_SUCH_PATH)

    def _schema(self, name: str) -> Response:
        schema = self.view.by_name(name)
        return refusal(status.not_found(_SCHEMAS, name)) if schema is None else reply(schema)

    def _pass_on(self, request: Request, at: Address, query: Query) -> Response:
        """None of the caller's headers goes along, since some say who is asking."""
        if flag(query, "watch"):
            return refusal(status.bad_request("changes are streamed at /v1/subscribe"))
        body, parsed = request.body, _json_in(request.body)
        if links.was_shown(parsed):
            body = orjson.dumps(links.as_stored(parsed))
        namespace = at.namespace
        if request.method == "POST" and not namespace:
            own = dig(parsed, "metadata", "namespace")
            # The cluster refuses an object whose namespace is not the one in the path.
            namespace = own if isinstance(own, str) and not dns_label(own) else "default"
        target = _target(at.served.path(namespace, at.name), query)
        headers = {"Accept": JSON, "Content-Type": _media(request, parsed)}
        response = self.api.send(Request(request.method, target, body, headers))
        answer = _json_in(response.body)
        if response.status >= 300 or not isinstance(answer, dict):
            return _passed_back(response)
        show = links.shown_list if request.method == "GET" and not at.name else links.shown
        return reply(show(answer, at, self.server), response.status, *_remarks(response))

    def _subscribe(self, query: Query) -> Response:
        name = first(query, "resourceType")
        if not name:
            return refusal(status.bad_request("name the type, as in ?resourceType=pods"))
        schema = self.view.by_name(name) or self.whole.by_name(name)
        if schema is None or (served := self.whole.resources.get(schema["id"])) is None:
            return refusal(status.not_found(_SCHEMAS, name))
        if not allows(schema, "watch", None, None):
            why = f"the user {quote(self.user)} cannot watch all of them in all namespaces"
            return refusal(status.forbidden(Subject(served.group, served.plural), "", why))
        options = _FROM_THE_CACHE | {key: query[key] for key in _OF_A_WATCH if key in query}
        target = _target(served.path(None), options)
        response = self.api.send(Request("GET", target, headers={"Accept": JSON}))
        if response.stream is None:
            return _passed_back(response)
        at, server = Address(served, schema, None, None), self.server
        events = Subscription(response.stream, lambda event: links.shown_event(event, at, server))
        return Response(200, {"Content-Type": "application/x-ndjson"}, stream=events)


def _json_in(body: bytes) -> Json:
    try:
        return orjson.loads(body)
    except orjson.JSONDecodeError:
        return None


def _target(path: str, query: Query) -> str:
    return f"{path}?{urlencode(query, doseq=True)}" if query else path


def _media(request: Request, parsed: Json) -> str:
    """A body is taken for JSON unless it says otherwise, and a patch is known by its shape."""
    given = request.headers.text("Content-Type")
    if "patch" in given or "yaml" in given:
        return given
    if request.method != "PATCH":
        return JSON
    return f"application/{'json' if isinstance(parsed, list) else 'merge'}-patch+json"


def _remarks(response: Response) -> list[tuple[str, str]]:
    return [pair for pair in response.headers.pairs if pair[0].lower() in _PASSED_BACK]


def _passed_back(response: Response) -> Response:
    media = "Content-Type", response.headers.text("Content-Type")
    return Response(response.status, [media, *_remarks(response)], response.body)
