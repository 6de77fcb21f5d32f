"""What a path below `/v1` names, and the request to the cluster that it stands for."""

from typing import NamedTuple
from urllib.parse import unquote

from returns.result import Failure, Result, Success

from ..json_types import Object
from ..objects import status
from ..objects.names import path_segment
from ..objects.status import Status, Subject
from ..objects.wording import quote
from .catalog import Catalog
from .discovery import Served

_ON_ITEM, _ON_COLLECTION = ("GET", "DELETE", "PUT", "PATCH"), ("GET", "POST")


class Address(NamedTuple):
    """One object, or the collection if there is no name."""

    served: Served
    schema: Object  # of the user's view
    namespace: str | None
    name: str | None


def parts_of(target: str) -> list[str]:
    """The path is split before it is decoded, so that a name cannot bring in a slash."""
    return [unquote(part) for part in target.partition("?")[0].removesuffix("/").split("/")[1:]]


def locate(
    whole: Catalog, view: Catalog, user: str, method: str, parts: list[str]
) -> Result[Address, Status]:
    """`parts` are those after `v1`."""
    group, version, plural, *below = (
        parts[1:] if parts[0] == "apis" and len(parts) > 3 and parts[1] else ["", "v1", *parts]
    )
    schema = whole.by_gvr(group, version, plural)
    if schema is None or not all(below):
        return Failure(status.NO_SUCH_PATH)
    served = whole.resources[schema["id"]]
    namespace, name, *beyond = [*below, "", ""] if served.namespaced else ["", *below, ""]
    if any(beyond):
        return Failure(status.NO_SUCH_PATH)
    for part in below:
        if problems := path_segment(part):
            return Failure(status.bad_request(f"the name {quote(part)} {problems[0]}"))
    if method not in (_ON_ITEM if name else _ON_COLLECTION):
        return Failure(status.NO_SUCH_METHOD)
    own = view.by_gvr(group, version, plural)
    if own is None or method not in own["resourceMethods" if name else "collectionMethods"]:
        why = f"the view of the user {quote(user)} does not offer {method} here"
        return Failure(status.forbidden(Subject(group, plural), name, why))
    return Success(Address(served, own, namespace or None, name or None))
