"""Authentication and authorization, as the rest of the server asks for them.

A caller inside the process is the administrator, for whom nothing else here is even imported.
"""

from functools import cache
from typing import TYPE_CHECKING, Any

from ....domain.json_types import Object
from ....domain.objects.user import ADMINISTRATOR, User
from ....domain.routing.target import Query
from ....ports.kube_api import Request
from ..call import Call
from ..plane import Plane, load_part

if TYPE_CHECKING:
    from ....domain.rbac.attributes import Attributes
    from ....domain.rbac.grants import Decision

CREDENTIAL_HEADERS = ("authorization", "impersonate-")


@cache
def _part(name: str) -> Any:
    return load_part(f"access.{name}")


def admit(plane: Plane, request: Request, path: str, query: Query) -> User:
    """Who makes this request; raises `Refused` if they may not."""
    for name in request.headers:
        if name.startswith(CREDENTIAL_HEADERS) and (
            name != "authorization" or _may_hold_jwt(request.headers[name])
        ):
            return _part("callers").admit(plane, request, path, query)
    return ADMINISTRATOR


def _may_hold_jwt(text: str) -> bool:
    """Every JWT opens with `{"` in base64."""
    return "eyJ" in text


def require(call: Call, verb: str) -> None:
    """Raise `Refused` unless the caller may also do `verb` to the call's object."""
    if call.user is not ADMINISTRATOR:
        _part("authorizer").require(call, verb)


def allows(plane: Plane, user: User, attributes: "Attributes") -> "Decision":
    """Whether `user` may do this, and why."""
    return _part("authorizer").allows(plane, user, attributes)


def review(plane: Plane, spec: Object) -> Object:
    """The `status` of a SubjectAccessReview with this `spec`: what CEL's `authorizer` needs."""
    return _part("authorizer").review(plane, spec)


def accepts_token(plane: Plane, token: str) -> bool:
    """Whether `token` stands for a user of this cluster."""
    return _may_hold_jwt(token) and _part("callers").accepts_token(plane, token)
