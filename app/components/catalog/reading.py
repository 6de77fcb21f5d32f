"""One reading of discovery and OpenAPI. Whatever cannot be read stays as it was found before."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar
from urllib.parse import quote

import orjson
from returns.result import Failure, Result

from ....domain.catalog.discovery import AGGREGATED, ROOTS, Served
from ....domain.catalog.findings import Document, Findings, group_versions, in_entry, in_page
from ....domain.catalog.openapi import V2, V3, definitions_in
from ....domain.json_types import Object
from ....domain.objects.status import Status, failure
from ....domain.routing.negotiation import JSON
from ....domain.routing.target import api_version_of, prefix_of
from ....ports.kube_api import KubeApi, Request
from ...client.errors import ApiError, check
from ...runtime.effects import Call, Steps

T = TypeVar("T")

_NOT_MODIFIED = 304
# For pages that the cluster may fetch from an aggregated API, which may never answer.
_BRIEFLY, _PATIENTLY = "?timeout=10s", "?timeout=30s"


class Reading:
    def __init__(self, api: KubeApi, before: Findings) -> None:
        self._api, self._before = api, before
        self._served: dict[str, Sequence[Served]] = {}
        self._documents: dict[str, Document] = {}
        self._errors: dict[str, ApiError] = {}

    def run(self) -> Steps[Findings]:
        """Raises `ApiError` rather than find no resource at all."""
        for root in ROOTS:
            yield from self._discover(root)
        if not any(self._served.values()):
            nothing = ApiError(failure("discovery lists no resources").as_object())
            raise next(iter(self._errors.values()), nothing)
        yield from self._describe()
        failures = {name: str(error) for name, error in self._errors.items()}
        return Findings(self._served, dict(sorted(self._documents.items())), failures)

    def _discover(self, root: str) -> Steps[None]:
        before = self._before.served
        try:
            page, _ = yield self._get(root, accept=AGGREGATED)
            entries = _or_raise(group_versions(page))
        except ApiError as error:
            self._errors[root] = error
            self._served |= {k: v for k, v in before.items() if prefix_of(k).startswith(f"{root}/")}
            return
        for name, entry in entries.items():
            try:
                if entry is None:
                    page, _ = yield self._get(quote(prefix_of(name)) + _BRIEFLY)
                    self._served[name] = _or_raise(in_page(name, page))
                else:
                    self._served[name] = _or_raise(in_entry(name, entry))
            except ApiError as error:
                self._errors[name], self._served[name] = error, before.get(name, ())

    def _describe(self) -> Steps[None]:
        before = self._before.documents
        try:
            paths = yield from self._paths()
        except ApiError as error:
            self._errors[V3], self._documents = error, dict(before)
            return
        self._documents = {p: d for p, d in before.items() if _api_version(p) in self._served}
        for path in (each for each in paths if _api_version(each) not in self._errors):
            try:
                self._documents[path] = yield from self._document(path)
            except ApiError as error:
                # The index lags, and may still list a group version that has gone.
                if error.code != 404 or path == V2 or _api_version(path) in self._served:
                    self._errors[path] = error
                    self._documents |= {path: before[path]} if path in before else {}

    def _paths(self) -> Steps[list[str]]:
        """Without the index's hashes, which lag behind the documents."""
        try:
            index, _ = yield self._get(V3)
        except ApiError as error:
            if error.code != 404:
                raise
            return [V2]
        names = index.get("paths")
        return [f"{V3}/{name}" for name in names] if names and isinstance(names, dict) else [V2]

    def _document(self, path: str) -> Steps[Document]:
        known = self._before.documents.get(path, Document({}))
        target = quote(path) + (_PATIENTLY if _api_version(path) else "")
        page, etag = yield self._get(target, unless=known.etag)
        return known if page is None else Document(definitions_in(page), etag)

    def _get(self, target: str, *, accept: str = JSON, unless: str = "") -> Call:
        headers = {"Accept": accept} | ({"If-None-Match": unless} if unless else {})
        return Call(partial(_page, self._api, Request("GET", target, headers=headers)))


def _page(api: KubeApi, request: Request) -> tuple[Object | None, str]:
    """A JSON object and its ETag. None if it has not changed."""
    response = api.send(request)
    if response.status == _NOT_MODIFIED and "If-None-Match" in request.headers:
        return None, ""
    try:
        page = orjson.loads(check(response).body)
    except orjson.JSONDecodeError:
        page = None
    if not isinstance(page, dict):
        path = request.target.partition("?")[0]
        raise ApiError(failure(f"the answer at {path} is no JSON object").as_object())
    return page, response.headers.text("ETag")


def _api_version(path: str) -> str | None:
    return api_version_of(path.removeprefix(V3))


def _or_raise(result: Result[T, Status]) -> T:
    if isinstance(result, Failure):
        raise ApiError(result.failure().as_object())
    return result.unwrap()
