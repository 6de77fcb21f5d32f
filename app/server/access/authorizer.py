"""Decisions by the roles and bindings that are stored now."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import orjson

from ....domain.json_types import Object
from ....domain.objects.user import User
from ....domain.rbac.attributes import Attributes, of_review, refusal
from ....domain.rbac.grants import GROUP, Decision, Grant, decide
from ....domain.rbac.subjects import MASTERS, user_of_review
from ..call import Call
from ..plane import Plane
from ..refusal import Refused
from .bindings import Bindings


@lru_cache(maxsize=512)
def _rules_in(role: bytes) -> Sequence[Object]:
    return orjson.loads(role).get("rules") or ()


def rules_of(plane: Plane, kind: str, name: str, namespace: str) -> Sequence[Object] | None:
    """The rules of the role that a binding in `namespace` refers to, if that exists."""
    record = plane.store.get(f"{kind.lower()}s.{GROUP}", namespace if kind == "Role" else "", name)
    return _rules_in(record.body) if record else None


def grants(plane: Plane, user: User, namespace: str) -> Iterator[Grant]:
    for link in plane.part(Bindings).links(user, namespace):
        yield Grant(link, rules_of(plane, link.role_kind, link.role, namespace))


def allows(plane: Plane, user: User, asked: Attributes) -> Decision:
    if MASTERS in user.groups:
        return Decision(True)
    return decide(grants(plane, user, asked.namespace), asked)


def demand(plane: Plane, user: User, asked: Attributes) -> None:
    allowed, reason = allows(plane, user, asked)
    if not allowed:
        raise Refused(refusal(user.name, asked, reason))


def attributes_of(call: Call, verb: str) -> Attributes:
    type_ = call.type
    namespace = call.name if type_.resource == "namespaces" else call.namespace
    return Attributes(verb, type_.group, type_.plural, call.subresource, namespace, call.name)


def require(call: Call, verb: str) -> None:
    demand(call.plane, call.user, attributes_of(call, verb))


def review(plane: Plane, spec: Object) -> Object:
    return allows(plane, user_of_review(spec), of_review(spec)).as_object()
