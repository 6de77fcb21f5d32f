"""Keeps each flow schema's `Dangling` condition, as schemas and priority levels come and go."""

from functools import partial

from ....domain.json_types import Object
from ....domain.kinds.flowcontrol.flow_schema import dangling_status
from ....domain.objects.record import Record
from ....domain.objects.user import API_SERVER
from ....domain.patch.apply import apply
from ..call import Call
from ..catalog.resource_type import ResourceType
from ..verbs.views import view_of
from .housekeeping import amend
from .keeper import Keeper

_LEVELS = "prioritylevelconfigurations.flowcontrol.apiserver.k8s.io"
_MANAGER = "api-priority-and-fairness-config-consumer-v1"


class FlowControl(Keeper):
    def stored(self, before: Record | None, after: Record | None) -> None:
        self.mend()

    def mend(self) -> None:
        type_ = self.plane.catalog.type_of_kind("flowcontrol.apiserver.k8s.io/v1", "FlowSchema")
        assert type_ is not None
        for record in self.plane.store.page(type_.collection, None).records:
            amend(self.plane, type_, record.name, partial(self._judged, type_), tracked=True)

    def _judged(self, type_: ResourceType, schema: Object) -> Object:
        level = self.plane.find(_LEVELS, schema["spec"]["priorityLevelConfiguration"]["name"])
        status = dangling_status(schema, self.plane.now(), level_exists=level is not None)
        if status is None:
            return schema
        writer = view_of(Call(self.plane, API_SERVER, type_, subresource="status")).writer(_MANAGER)
        config = {"apiVersion": schema["apiVersion"], "kind": schema["kind"], "status": status}
        return apply(writer, type_.blank, schema, config, force=True).value_or(schema)


KEEPER = FlowControl
