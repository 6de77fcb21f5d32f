"""Calling a program's function: whatever it raises becomes the answer to the request."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ....domain.codec.json import copy_json
from ....domain.objects import status
from ....domain.objects.status import Status
from ....domain.objects.wording import quote
from ...client.errors import ApiError
from ...log import logger
from ..refusal import Refused


def texts(given: str | Iterable[object], what: str) -> list[str]:
    """One string or several, as a list."""
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    found = [item for item in items if isinstance(item, str)]
    if len(found) < len(items):
        raise TypeError(f"{what} are strings, not {given!r}")
    return found


def _encodable(text: object) -> str:
    return str(text).encode(errors="replace").decode()


def passed_on(error: BaseException) -> Refused | None:
    """The answer that an `ApiError` stands for, unless it is none that a server could send."""
    if not isinstance(error, ApiError):
        return None
    if type(error.code) is not int or not 400 <= error.code < 600:
        return None
    try:
        details = copy_json(error.status.get("details"))
    except TypeError:
        return None
    reason, message = _encodable(error.reason), _encodable(error.status.get("message", ""))
    return Refused(Status(error.code, reason, message, details if type(details) is dict else None))


class Function:
    def __init__(self, function: object, role: str) -> None:
        is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
        if not callable(function) or is_async:
            raise TypeError(f"{role} needs a plain function, not {function!r}")
        self.call: Callable[..., Any] = function
        named = function.func if isinstance(function, partial) else function
        self._name = f"{role} function {quote(getattr(named, '__name__', type(named).__name__))}"

    @contextmanager
    def blamed(self, subject: str) -> Iterator[None]:
        """Around a call, and the reading of what it gave."""
        try:
            yield
        except Exception as error:
            raise self.refusal(subject, error) from None

    def refusal(self, subject: str, error: BaseException) -> Refused:
        if isinstance(error, Refused):
            return error
        if answer := passed_on(error):
            return answer
        message = _encodable(f"{self._name} failed on {subject}: {type(error).__name__}: {error}")
        logger().error("%s", message, exc_info=error)
        return Refused(status.internal_error(message))
