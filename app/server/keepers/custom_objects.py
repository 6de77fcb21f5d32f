"""Custom objects whose definition is being deleted: none is made, and the last one ends it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from ....domain.json_types import Object
from ....domain.objects import status
from ....domain.objects.record import Record
from ..admission.attempt import CREATE, Attempt
from ..catalog.custom import CustomType
from ..refusal import Refused
from .definitions import Definitions
from .keeper import Keeper


class CustomObjects(Keeper):
    def reserve(self, attempt: Attempt) -> AbstractContextManager[Object]:
        if attempt.operation != CREATE or not isinstance(attempt.call.type, CustomType):
            return super().reserve(attempt)
        return self._creating(attempt.call.type, attempt.object)

    @contextmanager
    def _creating(self, type_: CustomType, obj: Object) -> Iterator[Object]:
        definitions = self.plane.part(Definitions)
        if not definitions.admits(type_):
            why = "create not allowed while custom resource definition is terminating"
            raise Refused(status.forbidden(type_.subject, obj["metadata"].get("name", ""), why))
        yield obj
        if not definitions.admits(type_):
            definitions.sweep(type_.resource)

    def stored(self, before: Record | None, after: Record | None) -> None:
        if after is None:
            self.plane.part(Definitions).finish_cleared()


KEEPER = CustomObjects
