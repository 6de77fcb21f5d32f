"""Requests that carry credentials: a service account's token, impersonation, or both."""

from ....domain.objects import status
from ....domain.objects.user import ADMINISTRATOR, User
from ....domain.rbac.attributes import of_request
from ....domain.rbac.impersonation import read_impersonation
from ....domain.routing.target import Query
from ....ports.kube_api import Request
from ..plane import Plane
from ..refusal import or_refuse
from .authorizer import demand


def admit(plane: Plane, request: Request, path: str, query: Query) -> User:
    user = ADMINISTRATOR
    impersonation = or_refuse(read_impersonation(request.headers.pairs).alt(status.bad_request))
    if impersonation:
        for need in impersonation.needs:
            demand(plane, user, need)
        user = impersonation.user
    demand(plane, user, of_request(request.method, path, query))
    return user


def accepts_token(plane: Plane, token: str) -> bool:
    return False
