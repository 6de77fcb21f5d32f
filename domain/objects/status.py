"""The `Status` objects with which the server refuses a request."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from attrs import frozen

from ..json_types import Object
from .field_errors import Errors
from .wording import join_problems, quote

MODIFIED = (
    "the object has been modified; please apply your changes to the latest version and try again"
)


class Subject(NamedTuple):
    """What a status is about: a group with a resource's plural, or with a kind."""

    group: str
    name: str

    def __str__(self) -> str:
        return f"{self.name}.{self.group}" if self.group else self.name

    def details(self, name: str = "", causes: Sequence[Object] = ()) -> Object:
        parts = {"name": name, "group": self.group, "kind": self.name, "causes": list(causes)}
        return {key: value for key, value in parts.items() if value}


@frozen
class Status:
    code: int
    reason: str
    message: str
    details: Object | None = None
    continue_token: str = ""

    def as_object(self) -> Object:
        body: Object = {"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Failure"}
        if self.continue_token:
            body["metadata"] = {"continue": self.continue_token}
        if self.message:
            body["message"] = self.message
        if self.reason:
            body["reason"] = self.reason
        if self.details is not None:
            body["details"] = self.details
        return body | {"code": self.code}


UNAUTHORIZED = Status(401, "Unauthorized", "Unauthorized")
CLOSED = Status(503, "ServiceUnavailable", "the cluster has been closed")
NO_SUCH_PATH = Status(404, "NotFound", "the server could not find the requested resource", {})
NO_SUCH_METHOD = Status(
    405, "MethodNotAllowed", "the server does not allow this method on the requested resource", {}
)


def bad_request(message: str) -> Status:
    return Status(400, "BadRequest", message)


def forbidden(subject: Subject, name: str, why: str, causes: Sequence[Object] = ()) -> Status:
    what = f"{subject} {quote(name)}" if name else str(subject)
    message = f"{what} is forbidden: {why}" if what else f"forbidden: {why}"
    return Status(403, "Forbidden", message, subject.details(name, causes))


def not_found(subject: Subject, name: str) -> Status:
    return Status(404, "NotFound", f"{subject} {quote(name)} not found", subject.details(name))


def not_allowed(subject: Subject, action: str) -> Status:
    message = f"{action} is not supported on resources of kind {quote(str(subject))}"
    return Status(405, "MethodNotAllowed", message, subject.details())


def not_acceptable(message: str) -> Status:
    return Status(406, "NotAcceptable", message)


def already_exists(subject: Subject, name: str, *, terminating: bool = False) -> Status:
    lead = "object is being deleted: " if terminating else ""
    message = f"{lead}{subject} {quote(name)} already exists"
    return Status(409, "AlreadyExists", message, subject.details(name))


def conflict(subject: Subject, name: str, why: str = MODIFIED) -> Status:
    message = f"Operation cannot be fulfilled on {subject} {quote(name)}: {why}"
    return Status(409, "Conflict", message, subject.details(name))


def expired(message: str) -> Status:
    return Status(410, "Expired", message)


def too_large(why: str) -> Status:
    return Status(413, "RequestEntityTooLarge", f"Request entity too large: {why}")


def unsupported_media(accepted: Iterable[str]) -> Status:
    message = "the body of the request was in an unknown format - accepted media types include: "
    return Status(415, "UnsupportedMediaType", message + ", ".join(accepted))


def invalid(kind: Subject, name: str, errors: Errors) -> Status:
    errors = list(errors)
    message = f"{kind} {quote(name)} is invalid: {join_problems(errors)}"
    return Status(422, "Invalid", message, kind.details(name, [e.as_cause() for e in errors]))


def failure(message: str) -> Status:
    """What the real server sends for an error that it has no class for."""
    return Status(500, "", message)


def internal_error(why: str) -> Status:
    details = {"causes": [{"message": why}]}
    return Status(500, "InternalError", f"Internal error occurred: {why}", details)


def unavailable(message: str) -> Status:
    return Status(503, "ServiceUnavailable", message)


def future_revision(asked: int, current: int) -> Status:
    cause = {"reason": "ResourceVersionTooLarge", "message": "Too large resource version"}
    message = f"Timeout: Too large resource version: {asked}, current: {current}"
    return Status(504, "Timeout", message, {"causes": [cause], "retryAfterSeconds": 1})
