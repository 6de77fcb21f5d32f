"""The server of a cluster that has a journal."""

from urllib.parse import unquote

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


def _names_in(target: str) -> list[str]:
    """The segments of a resource's path, as far as the object's name, each decoded by itself."""
    _, root, *rest = f"{target.partition('?')[0]}/".split("/")
    rest = {"api": rest[1:], "apis": rest[2:]}.get(root, [])
    rest = rest[1:] if rest[:1] == ["watch"] else rest
    return [unquote(each) for each in rest[: 4 if rest[:1] == ["namespaces"] else 2]]


class DurableServer(Server):
    def __init__(self, plane: Plane) -> None:
        super().__init__(plane)
        assert isinstance(plane.store, DurableStore)
        self._store = plane.store
        mend(plane, self._store)

    def may_block(self, request: Request) -> bool:
        return request.method != "GET" or super().may_block(request)

    def _answer(self, request: Request, warnings: list[str]) -> Response:
        if "%" in request.target or is_unsafe(request.target):
            for name in _names_in(request.target):
                if "/" in name or is_unsafe(name):
                    why = "may not contain '/'" if "/" in name else UNSAFE_NAME
                    raise Refused(status.bad_request(f"invalid name {quote(name)}: {why}"))
        return super()._answer(request, warnings)

    def _serve(
        self, match: Match[Route], request: Request, query: Query, user: User, warnings: list[str]
    ) -> Response:
        store, (type_, verb, _) = self._store, match.handler
        namespace, name = match.variables.get("namespace", ""), match.variables.get("name", "")
        damage = store.damage(type_.collection, namespace, name) if name else None
        if namespace and request.method != "GET" and self.plane.has_namespaces:
            damage = damage or store.damage("namespaces", "", namespace)
        if damage:
            raise Refused(status.internal_error(damage))
        try:
            response = super()._serve(match, request, query, user, warnings)
            if verb in ("list", "watch"):
                for resource in dict.fromkeys((type_.collection, type_.resource)):
                    warnings += store.left_out(resource, namespace or None)
            elif store.has_failed and request.method != "GET":
                store.has_failed = False
                mend(self.plane, store)
            return response
        finally:
            warnings += store.take_warnings()
