"""Python functions as admission: `Mutator` and `Validator`."""

import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import NoReturn

import orjson
from attrs import define, field
from returns.result import Failure

from ....domain.admission.matching import is_called
from ....domain.codec.json import copy_json, decode_json
from ....domain.json_types import Json
from ....domain.objects import status
from ....domain.objects.paths import same
from ....domain.objects.status import Status
from ....domain.objects.wording import quote
from ....ports.kube_api import KubeApi
from ...log import logger
from ..plane import Plane
from ..refusal import Refused
from .attempt import CONNECT, CREATE, DELETE, UPDATE
from .inquiry import Inquiry

_OPERATIONS = (CREATE, UPDATE, DELETE, CONNECT)


class _Denied(BaseException):
    """Not an `Exception`, so that the function's own `except Exception` lets it through."""


@define(kw_only=True)
class AdmissionRequest:
    """A write, as a `Mutator` or `Validator` is given it. Everything in it is a copy."""

    operation: str  # CREATE, UPDATE, DELETE or CONNECT; a patch or apply is one of the first two
    object: Json  # None on a delete
    old_object: Json  # None on a create
    resource: str  # such as `pods` or `deployments.apps`
    subresource: str
    namespace: str
    name: str  # empty while it has yet to be generated
    user: str
    groups: list[str]
    dry_run: bool
    _warnings: list[str] = field(factory=list, init=False, repr=False)

    def warn(self, message: str) -> None:
        """Send the client a warning, whether or not the write is allowed."""
        self._warnings.append(" ".join(str(message).split()))

    def refuse(self, message: str) -> NoReturn:
        """Leave the function at once, and refuse the write."""
        raise _Denied(str(message))


def _several(given: str | Iterable[str], what: str) -> tuple[str, ...]:
    items = (given,) if isinstance(given, str) else tuple(given)
    if not items or not all(item and isinstance(item, str) for item in items):
        raise ValueError(f"{what} are one name or several, not {given!r}")
    return items


def serves(plane: Plane, name: str, subresource: str) -> bool:
    return any(
        is_called(name, type_.api_version, type_.entries[0])
        and subresource in ("", "*", *type_.subresources)
        and plane.is_local(type_.api_version)
        for served in plane.catalog.group_versions()
        for type_ in served.types.values()
    )


class _Function:
    def __init__(
        self,
        function: Callable[[AdmissionRequest], object],
        resources: str | Iterable[str] = "*",
        *,
        operations: str | Iterable[str] = (CREATE, UPDATE),
    ) -> None:
        if not callable(function) or inspect.iscoroutinefunction(function):
            raise TypeError(f"a {type(self).__name__} needs a plain function, not {function!r}")
        self._function = function
        named = function.func if isinstance(function, partial) else function
        self._name = quote(getattr(named, "__name__", type(named).__name__))
        self._resources = [name.partition("/")[::2] for name in _several(resources, "resources")]
        self._matched: set[tuple[str, str]] = set()
        asked = [operation.upper() for operation in _several(operations, "operations")]
        if not set(asked) <= {*_OPERATIONS, "*"}:
            raise ValueError(f"operations are {', '.join(_OPERATIONS)} or *, not {operations!r}")
        self._operations = _OPERATIONS if "*" in asked else tuple(asked)

    def _install(self, api: KubeApi, plane: Plane | None) -> Callable[[], object]:
        if plane is None:
            raise TypeError(
                f"a {type(self).__name__} runs inside the API server, so it can be installed only "
                "on a kubeling.Cluster itself; a real cluster needs a webhook configuration"
            )
        return plane.outside.add_function(
            self._admit, mutating=isinstance(self, Mutator), at_end=partial(self._doubt, plane)
        )

    def _doubt(self, plane: Plane) -> None:
        """Only at the end is a misspelt name told from one whose definition has yet to come."""
        for name, subresource in self._resources:
            if (name, subresource) not in self._matched and not serves(plane, name, subresource):
                logger().warning(
                    "admission function %s was never called for %s, which this cluster "
                    "does not serve",
                    self._name,
                    quote(f"{name}/{subresource}".rstrip("/")),
                )

    def _version_for(self, inquiry: Inquiry) -> str | None:
        if inquiry.target.operation not in self._operations:
            return None
        wanted = ("*", inquiry.target.subresource)
        asked = [each for each in self._resources if each[1] in wanted]
        for version, type_ in inquiry.versions.items():
            if matched := [each for each in asked if is_called(each[0], version, type_.entries[0])]:
                self._matched.update(matched)
                return version
        return None

    def _admit(
        self, inquiry: Inquiry, answer_for: Callable[[Exception], Refused | None] = lambda _: None
    ) -> Inquiry:
        """`answer_for` may make the answer of an exception, which is otherwise a 500."""
        version = self._version_for(inquiry)
        if version is None:
            return inquiry
        request = _request_of(inquiry, version)
        try:
            answer = self._function(request)
            if answer is False or (answer and isinstance(answer, str)):
                request.refuse(answer or "")
            allowed = answer is True or isinstance(answer, str)
            changed = self._outcome(request, None if allowed else answer)
        except _Denied as denial:
            why = f": {denial}" if str(denial) else " without explanation"
            message = f"admission function {self._name} denied the request{why}"
            raise Refused(Status(403, "Forbidden", message)) from None
        except Exception as error:
            why = f"{type(error).__name__}: {error}"
            raise answer_for(error) or self._failed(why, error) from None
        finally:
            inquiry.call.warnings += request._warnings
        return self._take(inquiry, version, changed)

    def _failed(self, why: str, error: Exception | None = None) -> Refused:
        message = f"admission function {self._name} failed: {why}"
        logger().error("%s", message, exc_info=error)
        return Refused(status.internal_error(message.encode(errors="replace").decode()))

    def _outcome(self, request: AdmissionRequest, answer: object) -> bytes | None:
        """The object that the function wants, as JSON, if it may want one."""
        if answer is not None:
            found = type(answer).__name__
            raise TypeError(f"a Validator returns None, a bool or a message, not a {found}")
        return None

    def _take(self, inquiry: Inquiry, version: str, changed: bytes | None) -> Inquiry:
        if changed is None:
            return inquiry
        decoded = decode_json(changed).map(lambda document: document.value)
        if same(decoded.value_or(None), inquiry.request(version)["object"]):
            return inquiry
        if inquiry.object is None:
            raise self._failed("a delete has no object to change")
        taken = decoded.bind(lambda obj: inquiry.changed_to(obj, version))
        if isinstance(taken, Failure):
            raise self._failed(taken.failure())
        return taken.unwrap()


def _request_of(inquiry: Inquiry, version: str) -> AdmissionRequest:
    attempt, call, shown = inquiry.attempt, inquiry.call, inquiry.request(version)
    return AdmissionRequest(
        operation=attempt.operation,
        object=copy_json(shown["object"]),
        old_object=copy_json(shown["oldObject"]),
        resource=inquiry.versions[version].resource,
        subresource=call.subresource,
        namespace=call.namespace,
        name=attempt.name,
        user=call.user.name,
        groups=list(call.user.groups),
        dry_run=attempt.dry_run,
    )


class Validator(_Function):
    """Judges writes with `function(request)`, once they have passed all other checks.

    It returns None or True to allow, and False or a message to refuse. `resources` are names that
    kubectl takes, which `/SUBRESOURCE` may follow; `*` stands for any of either.
    """


class Mutator(_Function):
    """Changes writes with `function(request)`, before they are validated.

    It changes `request.object` in place or returns a new object, and may refuse as a `Validator`
    does. It takes the same arguments.
    """

    def _outcome(self, request: AdmissionRequest, answer: object) -> bytes | None:
        obj = request.object if answer is None else answer
        if obj is None and request.operation == DELETE:
            return None
        if not isinstance(obj, dict):
            found = type(obj).__name__
            raise TypeError(f"a Mutator gives the object as a dict, not a {found}")
        if "kind" not in obj:
            raise ValueError("a Mutator returns the whole object, or None; this has no kind")
        return orjson.dumps(obj)
