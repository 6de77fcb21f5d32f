"""The paths of the TLS port: two for reviews and two for probes."""

from collections.abc import Callable

import orjson

from ....domain.json_types import Json, Object
from ....ports.kube_api import Headers, Request, Response
from ..policy.reviewer import Reviewer

_JSON = Headers({"Content-Type": "application/json"})
_TEXT = {"Content-Type": "text/plain; charset=utf-8"}
_OK = Response(200, _TEXT, b"ok")
_NOT_READY = Response(503, _TEXT, b"not ready\n")
NOT_FOUND = Response(404, _TEXT, b"404 page not found\n")


class Routes:
    def __init__(self) -> None:
        self._reviews: dict[str, Callable[[Json], Object]] = {}
        self._leaving = False

    def open(self, reviewer: Reviewer) -> None:
        self._reviews = {"/mutate": reviewer.mutate_review, "/validate": reviewer.validate_review}

    def leave(self) -> bool:
        """Fail the readiness probe, but go on answering reviews. Says whether any may arrive."""
        self._leaving = True
        return bool(self._reviews)

    def respond(self, request: Request) -> Response:
        path, _, query = request.target.partition("?")
        if path in ("/mutate", "/validate"):
            return self._review(request, path)
        if path.rstrip("/") in ("/healthz", "/healthz/ping"):
            verbose = query.partition("=")[0] == "verbose"
            return Response(200, _TEXT, b"[+]ping ok\nhealthz check passed\n") if verbose else _OK
        if path.rstrip("/") == "/readyz":
            return _OK if self._reviews and not self._leaving else _NOT_READY
        return NOT_FOUND

    def _review(self, request: Request, path: str) -> Response:
        if request.method != "POST":
            return Response(405, _TEXT | {"Allow": "POST"}, b"an AdmissionReview is posted\n")
        if not (review := self._reviews.get(path)):
            return _NOT_READY
        try:
            body = orjson.loads(request.body)
        except orjson.JSONDecodeError:
            body = None  # which the reviewer refuses, in a review that an API server can read
        return Response(200, _JSON, orjson.dumps(review(body)))
