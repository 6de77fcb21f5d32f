"""Requests that carry credentials: a service account's token, impersonation, or both."""

from returns.pipeline import is_successful

from ....domain.objects import status
from ....domain.objects.user import ADMINISTRATOR, User
from ....domain.rbac.attributes import of_request
from ....domain.rbac.impersonation import read_impersonation
from ....domain.rbac.tokens import looks_issued
from ....domain.routing.target import Query
from ....ports.kube_api import Request
from ..plane import Plane
from ..refusal import or_refuse
from .authorizer import demand
from .credentials import verify


def admit(plane: Plane, request: Request, path: str, query: Query) -> User:
    user = _authenticated(plane, request)
    impersonation = or_refuse(read_impersonation(request.headers.pairs).alt(status.failure))
    if impersonation:
        for need in impersonation.needs:
            demand(plane, user, need)
        user = impersonation.user
    demand(plane, user, of_request(request.method, path, query))
    return user


def _authenticated(plane: Plane, request: Request) -> User:
    """A token counts under any scheme, so that a slip never makes an administrator."""
    for word in request.headers.text("Authorization").replace(",", " ").split():
        if looks_issued(word):
            return or_refuse(verify(plane, word).alt(lambda _: status.UNAUTHORIZED)).user
    return ADMINISTRATOR


def accepts_token(plane: Plane, token: str) -> bool:
    return looks_issued(token) and is_successful(verify(plane, token))
