"""The answers that a site gives without asking the handler behind it."""

import orjson

from ...domain.objects import status
from ...ports.kube_api import Response

_HEADERS = {"Cache-Control": "no-cache, private", "Content-Type": "application/json"}


def malformed() -> Response:
    return response_of(status.bad_request("malformed HTTP request"))


def unauthorized() -> Response:
    return response_of(status.UNAUTHORIZED)


def stalled() -> Response:
    return response_of(status.Status(408, "Timeout", "the request did not arrive in time"))


def too_large(limit: int) -> Response:
    return response_of(status.too_large(f"limit is {limit}"))


def head_too_large(limit: int) -> Response:
    return response_of(status.Status(431, "", f"Request header fields too large: limit is {limit}"))


def crashed(error: BaseException) -> Response:
    why = f"{type(error).__name__}: {error}"
    return response_of(status.internal_error(why.encode(errors="replace").decode()))


def response_of(refusal: status.Status) -> Response:
    return Response(refusal.code, _HEADERS, orjson.dumps(refusal.as_object()) + b"\n")
