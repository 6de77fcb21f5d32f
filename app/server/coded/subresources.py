"""`Subresource`: a path below an object that a function answers."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import orjson
from attrs import define, evolve, field

from ....domain.codec.json import copy_json
from ....domain.json_types import Json, Object
from ....domain.kinds.custom.in_code import METHODS
from ....domain.objects import status
from ....domain.objects.wording import quote
from ....domain.routing.negotiation import YAML, media_type
from ....ports.kube_api import Headers, Response
from ..access.gate import CREDENTIAL_HEADERS
from ..admission import chain
from ..admission.attempt import CONNECT, Attempt
from ..call import Call
from ..refusal import Refused, or_refuse
from ..replies import json_reply, text_reply
from ..verbs.bodies import json_document, yaml_document
from .functions import Function, texts
from .streaming import OpenStreams, stream_of

_BINARY = Headers({"Content-Type": "application/octet-stream"})


@define(kw_only=True)
class SubresourceRequest:
    """A call, as a `Subresource`'s function is given it. Everything in it is a copy."""

    method: str
    object: Object  # the one that the path names
    path: str  # what follows the subresource's name and a slash
    options: dict[str, str]  # the first value of each query parameter
    query: dict[str, list[str]]  # all of them
    headers: Mapping[str, str]
    body: bytes = field(repr=False)
    user: str
    groups: list[str]
    dry_run: bool

    def json(self) -> Json:
        """The body, decoded. If it cannot be, the function is left and the answer is 400."""
        is_yaml = media_type(self.headers.get("Content-Type", "")) == YAML
        decoded = (yaml_document if is_yaml else json_document)(self.body)
        return or_refuse(decoded.alt(lambda why: status.bad_request(f"bad body: {why}"))).value


class Subresource:
    """Answers `methods` with what `function(request)` returns.

    That is a dict or list (as JSON), text, bytes, an iterator of text or bytes (streamed), None or
    a `Response`. With `trailing_path` it also answers every path below its own.
    """

    def __init__(
        self,
        function: Callable[[SubresourceRequest], object],
        methods: str | Iterable[str] = "GET",
        *,
        trailing_path: bool = False,
    ) -> None:
        self._function = Function(function, "subresource")
        self._methods = sorted({method.upper() for method in texts(methods, "methods")})
        if not self._methods or not set(self._methods) <= set(METHODS):
            raise ValueError(f"methods are some of {', '.join(METHODS)}, not {methods!r}")
        self._trailing_path = bool(trailing_path)

    def _serve(self, call: Call, path: str, streams: OpenStreams) -> Response:
        type_ = call.type
        record = call.plane.store.get(type_.collection, call.namespace, call.name)
        if record is None:
            raise Refused(status.not_found(type_.subject, call.name))
        request = _request_of(call, type_.load(record), path)
        attempt = Attempt(
            call, CONNECT, type_, copy_json(request.object), None, request.dry_run, {}
        )
        chain.mutate(attempt)  # it may refuse; nothing is stored, so its changes are dropped
        chain.validate(attempt)
        subject = f"{type_.resource}/{call.subresource} {quote(call.name)}"
        with self._function.blamed(subject):
            answer = self._function.call(request)
            response = _response_of(answer, call.request.method)
            chunks = response.stream
            if chunks is None:
                return response
            if hasattr(chunks, "aread"):
                streams.add(chunks)
                return response
            blame = partial(self._function.refusal, subject)
            return evolve(response, stream=stream_of(chunks, blame, streams, call.plane.pace))


def _request_of(call: Call, obj: Object, path: str) -> SubresourceRequest:
    request = call.request
    pairs = request.headers.pairs
    return SubresourceRequest(
        method=request.method,
        object=obj,
        path=path,
        options={key: values[0] for key, values in call.query.items()},
        query=copy_json(call.query),
        headers=Headers(
            pair for pair in pairs if not pair[0].lower().startswith(CREDENTIAL_HEADERS)
        ),
        body=request.body,
        user=call.user.name,
        groups=list(call.user.groups),
        dry_run="dryRun" in call.query,
    )


def _checked(response: Response) -> Response:
    if type(response.status) is not int or not 200 <= response.status < 600:
        raise ValueError(f"a Response's status is from 200 to 599, not {response.status!r}")
    if not isinstance(response.body, bytes):
        raise TypeError(f"a Response's body is bytes, not {type(response.body).__name__}")
    if not all(isinstance(value, str) for _, value in response.headers.pairs):
        raise TypeError(f"a Response's headers are text, not {response.headers!r}")
    return response


def _response_of(answer: Any, method: str) -> Response:
    """Its `stream` may still be a plain iterator."""
    if isinstance(answer, Response):
        return _checked(answer)
    if answer is None:
        return Response(204)
    if isinstance(answer, dict | list):
        return json_reply(orjson.dumps(answer), 201 if method == "POST" else 200)
    if isinstance(answer, str):
        return text_reply(200, answer)
    if isinstance(answer, bytes | bytearray):
        return Response(200, _BINARY, bytes(answer))
    if not hasattr(answer, "__iter__"):
        kinds = "a dict, a list, text, bytes, an iterator, a Response or None"
        raise TypeError(f"a reply is {kinds}, not {type(answer).__name__}")
    return Response(200, _BINARY, stream=answer)
