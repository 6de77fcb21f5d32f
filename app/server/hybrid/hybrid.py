"""A `KubeApi` over two others. Each request goes to one side; only descriptions draw on both."""

from ....domain.objects import status
from ....domain.rbac.tokens import looks_issued
from ....domain.routing.sides import LocalVersions
from ....domain.routing.target import Query, split_target
from ....ports.kube_api import KubeApi, Request, Response
from ...log import logger
from ..replies import status_reply
from ..server import Server
from .definitions import Definitions, concerns_definitions
from .description import Description
from .upstream import Upstream

_LOCAL_ONLY = status.Status(
    403, "Forbidden", "a service account's token is good for the local groups of a hybrid only"
)


class Hybrid:
    def __init__(self, here: Server, upstream: KubeApi, local: LocalVersions) -> None:
        self._here, self._local, self.pace = here, local, here.pace
        self._upstream = Upstream(upstream)
        self._description = Description(here, self._upstream, local)
        self._definitions = Definitions(here, self._upstream, local)
        self._closed = False
        here.plane.is_local = local.__contains__

    def send(self, request: Request) -> Response:
        path, query = split_target(request.target)
        if self._closed or self._is_local(path):
            return self._here.send(request)
        try:
            return self._beyond(request, path, query)
        except Exception as error:
            logger().exception("%s %s failed", request.method, request.target)
            return status_reply(status.internal_error(ascii(error)))

    def may_block(self, request: Request) -> bool:
        return not self._is_local(split_target(request.target)[0]) or self._here.may_block(request)

    def close(self) -> None:
        self._closed = True
        self._upstream.close()

    def _is_local(self, path: str) -> bool:
        if path in ("/api", "/api/"):
            return "v1" in self._local
        return self._local.hold_path(path.removeprefix("/openapi/v3"))

    def _beyond(self, request: Request, path: str, query: Query) -> Response:
        # Upstream, every request has the rights of the connection, which a token must not gain.
        words = request.headers.text("Authorization").replace(",", " ").split()
        token = next(filter(looks_issued, words), None)
        if request.method == "GET" and (page := self._description.page_at(path)):
            return self._description.serve(page, request, path, consult=token is None)
        if token is not None:
            known = self._here.accepts_token(token)
            return status_reply(_LOCAL_ONLY if known else status.UNAUTHORIZED)
        if concerns_definitions(path) and any(self._local.groups):
            return self._definitions.serve(request, path, query)
        return self._upstream.send(request)
