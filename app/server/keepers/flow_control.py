"""Keeps each flow schema's `Dangling` condition, as schemas and priority levels come and go."""

from ....domain.json_types import Object
from ....domain.kinds.flowcontrol.flow_schema import with_dangling_condition
from ....domain.objects.record import Record
from .housekeeping import amend
from .keeper import Keeper

_LEVELS = "prioritylevelconfigurations.flowcontrol.apiserver.k8s.io"


class FlowControl(Keeper):
    def stored(self, before: Record | None, after: Record | None) -> None:
        type_ = self.plane.catalog.type_of_kind("flowcontrol.apiserver.k8s.io/v1", "FlowSchema")
        assert type_ is not None
        for record in self.plane.store.page(type_.collection, None).records:
            amend(self.plane, type_, record.name, self._judged, subresource="status")

    def _judged(self, schema: Object) -> Object:
        level = self.plane.find(_LEVELS, schema["spec"]["priorityLevelConfiguration"]["name"])
        return with_dangling_condition(schema, self.plane.now(), level_exists=level is not None)


KEEPER = FlowControl
