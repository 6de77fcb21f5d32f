"""What a request asks to do. It is read from the path alone, whether or not that is served."""

from typing import NamedTuple

from ..json_types import Object
from ..objects import status
from ..objects.field_selectors import FieldSelector, parse_field_selector
from ..objects.names import path_segment
from ..objects.status import Status, Subject
from ..objects.wording import quote
from ..routing.target import Query, first, flag

_VERBS = {
    "GET": "get",
    "HEAD": "get",
    "POST": "create",
    "PUT": "update",
    "PATCH": "patch",
    "DELETE": "delete",
}
_VERBS_IN_PATH = ("watch", "proxy")
_OF_A_NAMESPACE = ("status", "finalize")
_MARKUP = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


class Attributes(NamedTuple):
    """A verb on a resource, or on a `path` that is no resource."""

    verb: str
    group: str = ""
    resource: str = ""
    subresource: str = ""
    namespace: str = ""
    name: str = ""
    path: str | None = None

    @property
    def full_resource(self) -> str:
        return f"{self.resource}/{self.subresource}" if self.subresource else self.resource


def of_request(method: str, path: str, query: Query) -> Attributes:
    match path.strip("/").split("/"):
        case ["api", _, *rest] if rest:
            return _of_resource(method, "", rest, query)
        case ["apis", group, _, *rest] if rest:
            return _of_resource(method, group, rest, query)
    return Attributes(method.lower(), path=path)


def _of_resource(method: str, group: str, parts: list[str], query: Query) -> Attributes:
    verb, namespace = _VERBS.get(method, ""), ""
    if parts[0] in _VERBS_IN_PATH and len(parts) > 1:
        verb, *parts = parts
    # A namespace lies within itself, so a RoleBinding can grant access to it.
    if parts[0] == "namespaces" and len(parts) > 1:
        namespace = parts[1]
        if len(parts) > 2 and parts[2] not in _OF_A_NAMESPACE:
            parts = parts[2:]
    resource, name, subresource = [*parts, "", ""][:3]
    if not name and verb == "get":
        verb, name = "watch" if flag(query, "watch") else "list", _selected_name(query)
    elif not name and verb == "delete":
        verb = "deletecollection"
    subresource = "" if verb == "proxy" else subresource
    return Attributes(verb, group, resource, subresource, namespace, name)


def _selected_name(query: Query) -> str:
    """A list that is narrowed to one name needs only the right to that name."""
    selector = parse_field_selector(first(query, "fieldSelector")).value_or(FieldSelector())
    name = selector.required("metadata.name") or ""
    return "" if path_segment(name) else name


def of_review(spec: Object) -> Attributes:
    """What the `spec` of an access review asks about."""
    asked = spec.get("resourceAttributes")
    if asked is None:
        asked = spec.get("nonResourceAttributes", {})
        return Attributes(asked.get("verb", ""), path=asked.get("path", ""))
    return Attributes(*(asked.get(key, "") for key in Attributes._fields if key != "path"))


def refusal(user_name: str, asked: Attributes, reason: str) -> Status:
    if asked.path is not None:
        what = f"path {quote(asked.path)}"
    else:
        scope = "at the cluster scope"
        if asked.namespace:
            scope = f"in the namespace {quote(asked.namespace)}"
        what = f"resource {quote(asked.full_resource)} in API group {quote(asked.group)} {scope}"
    why = f"User {quote(user_name)} cannot {asked.verb} {what}".translate(_MARKUP)
    subject = Subject(asked.group, asked.resource)
    return status.forbidden(subject, asked.name, f"{why}: {reason}" if reason else why)
