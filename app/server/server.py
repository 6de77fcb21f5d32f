"""The embedded server: a `KubeApi` that answers every request itself."""

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, cast

from ...domain.codec.json import TOO_DEEP
from ...domain.controllers.in_use import IN_USE_PATH
from ...domain.kinds.apiextensions import DEFINITIONS
from ...domain.objects import status
from ...domain.objects.names import path_segment
from ...domain.objects.user import User
from ...domain.objects.wording import quote
from ...domain.routing.negotiation import JSON, METADATA, METADATA_LIST, TABLE, negotiate
from ...domain.routing.router import Match, WrongMethod
from ...domain.routing.target import Query, api_version_of, flag, split_target
from ...ports.kube_api import Request, Response
from ..log import logger
from .access import gate
from .admission import chain
from .call import Call
from .catalog.group_version import CONNECT, Route
from .in_use import InUse, is_for_controllers
from .plane import Plane, load_part
from .refusal import Refused, or_refuse
from .replies import check_view, status_reply, with_headers, with_warnings

if TYPE_CHECKING:
    from .coded.served import CodedType

_VIEWS = (TABLE, METADATA, METADATA_LIST)
_VERBS = {
    "get": "verbs.reads:get",
    "list": "verbs.reads:list_objects",
    "watch": "verbs.watches:watch",
    "create": "verbs.writes:create",
    "update": "verbs.writes:update",
    "patch": "verbs.patches:patch",
    "delete": "verbs.deletes:delete",
    "deletecollection": "verbs.deletes:delete_collection",
}
# What the standard verbs do not serve, by resource and subresource: each takes a `Call`.
_ENDPOINTS = {
    ("componentstatuses", ""): "endpoints.component_statuses:serve",
    ("bindings", ""): "endpoints.pod_requests:bind",
    ("pods", "binding"): "endpoints.pod_requests:bind",
    ("pods", "eviction"): "endpoints.pod_requests:evict",
    ("pods", "log"): "endpoints.connections:log",
    ("pods", "exec"): "endpoints.connections:stream",
    ("pods", "attach"): "endpoints.connections:stream",
    ("pods", "portforward"): "endpoints.connections:stream",
    ("pods", "proxy"): "endpoints.connections:proxy",
    ("services", "proxy"): "endpoints.connections:proxy",
    ("nodes", "proxy"): "endpoints.connections:proxy",
    ("serviceaccounts", "token"): "endpoints.tokens:issue",
    ("tokenreviews.authentication.k8s.io", ""): "endpoints.tokens:review",
    ("selfsubjectreviews.authentication.k8s.io", ""): "endpoints.reviews:identity",
    ("subjectaccessreviews.authorization.k8s.io", ""): "endpoints.reviews:access",
    ("localsubjectaccessreviews.authorization.k8s.io", ""): "endpoints.reviews:access",
    ("selfsubjectaccessreviews.authorization.k8s.io", ""): "endpoints.reviews:access",
    ("selfsubjectrulesreviews.authorization.k8s.io", ""): "endpoints.reviews:rules",
}


@cache
def _handler(name: str) -> Callable[[Call], Response]:
    module, _, function = name.partition(":")
    return getattr(load_part(module), function)


def _converts_by_webhook(plane: Plane) -> bool:
    if not plane.store.has_any(DEFINITIONS):
        return False
    return bool(plane.part(load_part("keepers.definitions").KEEPER).converting)


class Server:
    def __init__(self, plane: Plane) -> None:
        self.plane, self.pace = plane, plane.pace
        self._closed = False

    def send(self, request: Request) -> Response:
        warnings: list[str] = []
        trace = self.plane.trace
        entry = trace and trace.begin(request)
        try:
            response = self._answer(request, warnings)
        except Refused as refusal:
            accepted = negotiate(request.headers.text("Accept"), _VIEWS).value_or(None)
            response = status_reply(refusal.status, accepted.media if accepted else JSON)
        except RecursionError:
            response = status_reply(status.bad_request(TOO_DEEP))
        except Exception as error:
            logger().exception("%s %s failed", request.method, request.target)
            response = status_reply(status.internal_error(ascii(error)))
        if trace and entry:
            trace.end(entry, response)
        if self.plane.outside.skips_webhooks:
            warnings += self.plane.outside.take_skipped()
        return with_warnings(response, warnings) if warnings else response

    def may_block(self, request: Request) -> bool:
        """Whether answering `request` could run code that is not the server's own."""
        plane = self.plane
        if plane.faults:  # which may hold a request up
            return True
        if coded := plane.catalog.in_code:
            api_version = api_version_of(split_target(request.target)[0])
            if any(type_.api_version == api_version for type_ in coded):
                return True
        if request.method != "GET" and chain.calls_out(plane):
            return True
        return _converts_by_webhook(plane)

    def accepts_token(self, token: str) -> bool:
        return gate.accepts_token(self.plane, token)

    @property
    def closed(self) -> bool:
        return self._closed

    def close(self) -> None:
        """End every watch and refuse all later requests."""
        self._closed = True
        self.plane.outside.close()
        for type_ in self.plane.catalog.in_code:
            type_.close()
        self.plane.store.close()

    def _answer(self, request: Request, warnings: list[str]) -> Response:
        if self._closed:
            raise Refused(status.CLOSED)
        path, query = split_target(request.target)
        # A client that is given an empty namespace asks for all of them in this way.
        meant = path.replace("/namespaces//", "/")
        user = gate.admit(self.plane, request, meant, query)
        if len(request.body) > self.plane.max_body:
            raise Refused(status.too_large(f"limit is {self.plane.max_body}"))
        if path == IN_USE_PATH and is_for_controllers(self.plane, request):
            return self.plane.part(InUse).follow()
        api_version = api_version_of(path)
        served = self.plane.catalog.offered(api_version) if api_version else None
        route = served and served.dispatch(request.method, meant)
        if isinstance(route, Match):
            return self._serve(route, request, query, user, warnings)
        if not isinstance(route, WrongMethod):
            route = load_part("discovery.routes").ROUTER.dispatch(request.method, path)
        if isinstance(route, WrongMethod):
            allow = [("Allow", ", ".join(route.allow))]
            return with_headers(status_reply(status.NO_SUCH_METHOD), allow)
        return load_part("discovery.routes").serve(self.plane, route, request, path, query)

    def _serve(
        self, match: Match[Route], request: Request, query: Query, user: User, warnings: list[str]
    ) -> Response:
        type_, verb, subresource = match.handler
        namespace, name = match.variables.get("namespace", ""), match.variables.get("name", "")
        for label, value in (("Namespace", namespace), ("Name", name)):
            if (value in (".", "..") or "%" in value) and (problems := path_segment(value)):
                message = f"{label} parameter invalid: {quote(value)}: {';'.join(problems)}"
                raise Refused(status.bad_request(message))
        accept = "" if verb == CONNECT else request.headers.text("Accept")
        format_ = or_refuse(negotiate(accept, _VIEWS))
        if format_.view and verb not in ("list", "deletecollection"):
            check_view(format_, listing=False)
        if type_.rules.deprecation:
            warnings.append(type_.rules.deprecation)
        if verb == "list" and flag(query, "watch"):
            verb = "watch"
        call = Call(
            self.plane, user, type_, namespace, name, subresource, request, query, format_, warnings
        )
        for fault in self.plane.faults:
            if fault.strikes(call, verb):
                return fault.answer(call, partial(_carry_out, call, verb, match))
        return _carry_out(call, verb, match)


def _carry_out(call: Call, verb: str, match: Match[Route]) -> Response:
    if call.type.in_code:
        standard = None if verb == CONNECT else _handler(_VERBS[verb])
        return cast("CodedType", call.type).serve(call, verb, standard, match.variables)
    return _handler(_ENDPOINTS.get((call.type.resource, call.subresource)) or _VERBS[verb])(call)
