"""The default ServiceCIDR comes back when it is deleted."""

from ....domain.kinds.networking.service_cidr import DEFAULT_NAME, default_service_cidr
from ....domain.objects.record import Record
from .housekeeping import insert
from .keeper import Keeper


class ServiceCidrKeeper(Keeper):
    def stored(self, before: Record | None, after: Record | None) -> None:
        if after is None and before is not None and before.name == DEFAULT_NAME:
            self.mend()

    def mend(self) -> None:
        type_ = self.plane.catalog.type("networking.k8s.io/v1", "servicecidrs")
        insert(self.plane, type_, default_service_cidr(self.plane.now()))


KEEPER = ServiceCidrKeeper
