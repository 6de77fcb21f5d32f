"""The server of a cluster that has a journal."""

from ...domain.objects import status
from ...domain.objects.user import User
from ...domain.objects.wording import quote
from ...domain.routing.router import Match
from ...domain.routing.target import Query
from ...ports.kube_api import Request, Response
from .catalog.group_version import Route
from .keepers.mending import mend
from .plane import Plane
from .refusal import Refused
from .server import Server
from .store.durable import UNSAFE_NAME, DurableStore, is_unsafe


class DurableServer(Server):
    def __init__(self, plane: Plane) -> None:
        super().__init__(plane)
        assert isinstance(plane.store, DurableStore)
        self._store = plane.store
        mend(plane, self._store)

    def may_block(self, request: Request) -> bool:
        return request.method != "GET" or super().may_block(request)

    def _serve(
        self, match: Match[Route], request: Request, query: Query, user: User, warnings: list[str]
    ) -> Response:
        store, (type_, verb, _) = self._store, match.handler
        for label in ("namespace", "name"):
            if is_unsafe(value := match.variables.get(label, "")):
                message = f"{label.title()} parameter invalid: {quote(value)}: {UNSAFE_NAME}"
                raise Refused(status.bad_request(message))
        try:
            response = super()._serve(match, request, query, user, warnings)
            if verb in ("list", "watch"):
                warnings += store.left_out(type_.collection, match.variables.get("namespace"))
            elif store.has_failed and request.method != "GET":
                store.has_failed = False
                mend(self.plane, store)
            return response
        finally:
            warnings += store.take_warnings()
