"""Custom objects while their definition is being deleted: none is made, and the last one ends it."""

from contextlib import AbstractContextManager

from ....domain.json_types import Object
from ....domain.objects import status
from ....domain.objects.record import Record
from ..admission.attempt import CREATE, Attempt
from ..refusal import Refused
from .definitions import Definitions
from .keeper import Keeper


class CustomObjects(Keeper):
    def reserve(self, attempt: Attempt) -> AbstractContextManager[Object]:
        type_ = attempt.call.type
        if attempt.operation == CREATE and self.plane.part(Definitions).is_terminating(
            type_.resource
        ):
            why = "create not allowed while custom resource definition is terminating"
            raise Refused(status.forbidden(type_.subject, "", why))
        return super().reserve(attempt)

    def stored(self, before: Record | None, after: Record | None) -> None:
        if after is None:
            self.plane.part(Definitions).finish_cleared()


KEEPER = CustomObjects
