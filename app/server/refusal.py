"""How a request ends early."""

from typing import TypeVar

from returns.result import Failure, Result

from ...domain.objects.status import Status

T = TypeVar("T")


class Refused(Exception):
    """Carries a `Status` up to the server, which sends it."""

    def __init__(self, status: Status) -> None:
        self.status = status


def or_refuse(result: Result[T, Status]) -> T:
    if type(result) is Failure:  # `isinstance` would ask an abstract class, which is slow.
        raise Refused(result.failure())
    return result.unwrap()
