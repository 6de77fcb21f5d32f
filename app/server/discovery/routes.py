"""The paths that are about the server rather than about objects."""

from collections.abc import Callable
from typing import NamedTuple

import orjson

from ....domain.json_types import Json
from ....domain.objects import status
from ....domain.routing.negotiation import DISCOVERY, JSON, negotiate
from ....domain.routing.router import Match, NoRoute, Router
from ....domain.routing.target import Query, prefix_of
from ....ports.kube_api import Headers, Request, Response
from ..plane import Plane, load_part
from ..refusal import Refused, or_refuse
from ..replies import NOT_FOUND_PAGE, json_reply, text_reply
from . import groups

_AGGREGATED = Headers({"Content-Type": f"{JSON};g=apidiscovery.k8s.io;v=v2;as={DISCOVERY}"})
_PROBES, _CHECKS = ("healthz", "livez", "readyz"), ("ping", "log", "etcd")


class _Ask(NamedTuple):
    plane: Plane
    request: Request
    path: str
    query: Query
    variables: dict[str, str]

    @property
    def api_version(self) -> str:
        return "/".join(self.variables.values())

    def reply(self, value: Json) -> Response:
        if value is None:
            return self.not_found()
        accepted = or_refuse(negotiate(self.request.headers.text("Accept"), ()))
        return json_reply(orjson.dumps(value), media=accepted.media)

    def not_found(self) -> Response:
        """Only below a built-in group is the answer a `Status`."""
        root, group = [*self.path.split("/"), "", ""][1:3]
        built_in = (v.rpartition("/")[0] for v in self.plane.catalog.built_ins.api_versions)
        if root == "api" or (root == "apis" and group and group in built_in):
            raise Refused(status.NO_SUCH_PATH)
        return NOT_FOUND_PAGE


def _root(ask: _Ask) -> Response:
    served = [prefix_of(each.api_version) for each in ask.plane.catalog.group_versions()]
    fixed = ["/apis", "/version", "/openapi/v2", "/openapi/v3", *(f"/{name}" for name in _PROBES)]
    parents = [prefix.rpartition("/")[0] for prefix in served]
    return ask.reply({"paths": sorted({*served, *parents, *fixed})})


def _group_list(ask: _Ask, *, core: bool) -> Response:
    catalog = ask.plane.catalog
    if or_refuse(negotiate(ask.request.headers.text("Accept"), (DISCOVERY,))).view:
        return Response(200, _AGGREGATED, orjson.dumps(groups.aggregated(catalog, core=core)))
    if core:
        return ask.reply(groups.core_versions(ask.request.headers.text("Host")))
    return ask.reply(groups.group_list(catalog))


def _health(ask: _Ask) -> Response:
    if ask.variables.get("check", "ping") not in _CHECKS:
        return NOT_FOUND_PAGE
    if "verbose" not in ask.query or ask.variables:
        return text_reply(200, "ok")
    lines = "".join(f"[+]{check} ok\n" for check in _CHECKS)
    return text_reply(200, f"{lines}{ask.path.strip('/')} check passed\n")


def _openapi_v2(ask: _Ask) -> Response:
    if "protobuf" in ask.request.headers.text("Accept"):
        # An empty document is valid, and makes kubectl leave validation to the server.
        return Response(200, Headers({"Content-Type": "application/octet-stream"}))
    return json_reply(load_part("discovery.openapi").version_2(ask.plane.catalog))


def _openapi_v3(ask: _Ask) -> Response:
    openapi, catalog = load_part("discovery.openapi"), ask.plane.catalog
    if not ask.variables:
        return json_reply(openapi.index(catalog))
    served = catalog.offered(ask.api_version)
    return json_reply(openapi.version_3(catalog.built_ins, served)) if served else NOT_FOUND_PAGE


def _openapi_of_page(ask: _Ask) -> Response:
    path = ask.path.removeprefix("/openapi/v3").removesuffix("/")
    document = load_part("discovery.openapi").of_page(ask.plane.catalog, path)
    return json_reply(document) if document else NOT_FOUND_PAGE


def _version(ask: _Ask) -> Response:
    catalog = ask.plane.catalog
    return ask.reply(catalog.reported_version or catalog.built_ins.schemas.digest("version"))


def _resources(ask: _Ask) -> Response:
    return ask.reply(groups.resource_list(ask.plane.catalog, ask.api_version))


_Handler = Callable[[_Ask], Response]
_PAGES: dict[str, _Handler] = {
    "/": _root,
    "/version": _version,
    "/api": lambda ask: _group_list(ask, core=True),
    "/apis": lambda ask: _group_list(ask, core=False),
    "/apis/{group}": lambda ask: ask.reply(groups.group(ask.plane.catalog, ask.variables["group"])),
    "/api/{version}": _resources,
    "/apis/{group}/{version}": _resources,
    "/openapi/v2": _openapi_v2,
    "/openapi/v3": _openapi_v3,
    **{
        f"/openapi/v3/{page}": _openapi_of_page
        for page in ("version", "api", "apis", "apis/{group}")
    },
    "/openapi/v3/api/{version}": _openapi_v3,
    "/openapi/v3/apis/{group}/{version}": _openapi_v3,
    **{f"/{probe}{below}": _health for probe in _PROBES for below in ("", "/{check}")},
}
ROUTER = Router.build((template, "GET", page) for template, page in _PAGES.items()).unwrap()


def serve(
    plane: Plane, route: Match[_Handler] | NoRoute, request: Request, path: str, query: Query
) -> Response:
    if isinstance(route, NoRoute):
        return _Ask(plane, request, path, query, {}).not_found()
    return route.handler(_Ask(plane, request, path, query, route.variables))
