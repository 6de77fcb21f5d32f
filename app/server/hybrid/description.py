"""Discovery and OpenAPI of a hybrid. None of these pages fails because the upstream does."""

from collections.abc import Callable
from typing import NamedTuple

import orjson

from ....domain.json_types import Object
from ....domain.routing import merging
from ....domain.routing.negotiation import DISCOVERY, JSON, Format, negotiate
from ....domain.routing.sides import LocalVersions
from ....ports.kube_api import KubeApi, Request, Response
from ..replies import NOT_FOUND_PAGE, json_reply, with_warnings
from .upstream import Upstream, as_read, complaint_in, document_in, is_outage

_AGGREGATED = f"{JSON};g=apidiscovery.k8s.io;v=v2;as={DISCOVERY}"
# Local definitions are written through this, so clients must find it without the upstream.
_DEFINITIONS = "apiextensions.k8s.io/v1"


class Page(NamedTuple):
    # Without one, the upstream's page is passed on as it is.
    merge: Callable[[Object, Object, LocalVersions], Object] | None = None
    patience: float | None = None


_PAGES = {
    "": Page(merging.root_paths),
    "/api": Page(),
    "/apis": Page(merging.group_list),
    f"/apis/{_DEFINITIONS}": Page(),
    f"/openapi/v3/apis/{_DEFINITIONS}": Page(),
    "/version": Page(),
    "/openapi/v2": Page(merging.openapi_v2, patience=20),  # Many megabytes, built on demand.
    "/openapi/v3": Page(merging.openapi_index),
}


class Description:
    def __init__(self, here: KubeApi, upstream: Upstream, local: LocalVersions) -> None:
        self._here, self._upstream, self._local = here, upstream, local
        self._pages = _PAGES | {f"/apis/{g}": Page(merging.group) for g in local.groups if g}

    def page_at(self, path: str) -> Page | None:
        return self._pages.get(path.removesuffix("/"))

    def serve(self, page: Page, request: Request, path: str, *, consult: bool) -> Response:
        """Unless the upstream may be consulted, this describes the local groups alone."""
        in_protobuf = page.merge is merging.openapi_v2 and "protobuf" in request.headers.text(
            "Accept"
        )
        if page.merge is None or in_protobuf:
            return self._passed_on(request, path) if consult else self._here.send(request)
        views = (DISCOVERY,) if page.merge is merging.group_list else ()
        wanted: Format | None = negotiate(request.headers.text("Accept"), views).value_or(None)
        if wanted is None:
            return self._here.send(request)
        theirs: Response | None = None
        warnings: list[str] = []
        if consult:
            accept = f"{_AGGREGATED},{JSON}" if wanted.view else JSON
            theirs, warnings = self._theirs(as_read(request, accept=accept), page.patience)
        return with_warnings(self._merged(page, request, wanted, theirs), warnings)

    def _theirs(
        self, request: Request, patience: float | None
    ) -> tuple[Response | None, list[str]]:
        response = self._upstream.ask(request, patience)
        if not is_outage(response):
            return response, []
        why = " ".join(complaint_in(response).split())
        return self._upstream.last_answer(request), [f"the upstream is unavailable: {why}"]

    def _passed_on(self, request: Request, path: str) -> Response:
        theirs, warnings = self._theirs(request, None)
        if theirs is None:
            theirs = self._here.send(request)
            if path.startswith("/api") and "items" in (document := document_in(theirs)):
                stale = [{"metadata": {}, "versions": [{"version": "v1", "freshness": "Stale"}]}]
                theirs = Response(200, theirs.headers, orjson.dumps(document | {"items": stale}))
        return with_warnings(theirs, warnings) if warnings else theirs

    def _merged(
        self, page: Page, request: Request, wanted: Format, theirs: Response | None
    ) -> Response:
        assert page.merge is not None
        if theirs and theirs.status not in (200, 404):
            return theirs
        far = document_in(theirs) if theirs and theirs.status == 200 else {}
        # An upstream that knows no aggregated discovery answers in the older form.
        aggregated = bool(wanted.view) and "groups" not in far
        ours = self._here.send(as_read(request, accept=_AGGREGATED if aggregated else JSON))
        if ours.status not in (200, 404):
            return ours
        local = self._local if theirs else LocalVersions([*self._local, _DEFINITIONS])
        merged = page.merge(far, document_in(ours) if ours.status == 200 else {}, local)
        if not merged:
            return ours if ours.status == 404 else NOT_FOUND_PAGE
        if aggregated:
            return Response(200, ours.headers, orjson.dumps(merged))
        return json_reply(orjson.dumps(merged), media=wanted.media)
