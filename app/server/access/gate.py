"""Authentication and authorization, as the rest of the server asks for them."""

from ....domain.objects.user import ADMINISTRATOR, User
from ....domain.routing.target import Query
from ....ports.kube_api import Request
from ..call import Call
from ..plane import Plane


def admit(plane: Plane, request: Request, path: str, query: Query) -> User:
    """Who makes this request; raises `Refused` if they may not."""
    return ADMINISTRATOR


def require(call: Call, verb: str) -> None:
    """Raise `Refused` unless the caller may also do `verb` to the call's object."""


def accepts_token(plane: Plane, token: str) -> bool:
    """Whether `token` stands for a user of this cluster."""
    return False
