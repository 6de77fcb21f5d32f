"""Keeps the `Available` condition of each APIService."""

from ....domain.json_types import Object
from ....domain.kinds.apiregistration.api_service import with_availability
from ....domain.objects.record import Record
from .housekeeping import amend
from .keeper import Keeper


class ApiServices(Keeper):
    def stored(self, before: Record | None, after: Record | None) -> None:
        if after is not None:
            type_ = self.plane.catalog.type("apiregistration.k8s.io/v1", "apiservices")
            amend(self.plane, type_, after.name, self._judged, subresource="status")

    def mend(self) -> None:
        for record in self.plane.store.page("apiservices.apiregistration.k8s.io").records:
            self.stored(None, record)

    def _judged(self, api_service: Object) -> Object:
        target = api_service["spec"].get("service")
        exists = bool(target and self.plane.find("services", target["name"], target["namespace"]))
        return with_availability(api_service, self.plane.now(), service_exists=exists)


KEEPER = ApiServices
