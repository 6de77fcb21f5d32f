"""What a kind may do around its writes, when pure rules are not enough."""

from contextlib import AbstractContextManager, nullcontext

from ....domain.json_types import Object
from ....domain.kinds.apiextensions import DEFINITIONS
from ....domain.objects.field_errors import FieldError
from ....domain.objects.record import Record
from ..admission.attempt import Attempt
from ..catalog.resource_type import ResourceType
from ..plane import Plane, load_part

# By collection, the module of this package whose `KEEPER` class looks after it.
_KEEPERS = {
    "apiservices.apiregistration.k8s.io": "api_services",
    "clusterroles.rbac.authorization.k8s.io": "cluster_roles",
    DEFINITIONS: "definitions",
    "flowschemas.flowcontrol.apiserver.k8s.io": "flow_control",
    "prioritylevelconfigurations.flowcontrol.apiserver.k8s.io": "flow_control",
    "resourceclaims.resource.k8s.io": "device_claims",
    "resourceclaimtemplates.resource.k8s.io": "device_claims",
    "servicecidrs.networking.k8s.io": "service_cidrs",
    "services": "services",
}


class Keeper:
    """A cluster has one of each kind, made on first use. This one does nothing."""

    def __init__(self, plane: Plane) -> None:
        self.plane = plane

    def reserve(self, attempt: Attempt) -> AbstractContextManager[Object]:
        """Entered after mutating admission, and left once the write is stored or has failed.

        It gives the object that the create or update goes on with. Admission code runs inside,
        so it must hold no lock meanwhile.
        """
        return nullcontext(attempt.object)

    def errors(self, new: Object, old: Object | None) -> list[FieldError]:
        """What is invalid about a prepared object, given the rest of the cluster."""
        return []

    def stored(self, before: Record | None, after: Record | None) -> None:
        """Called after each change, before the client is answered.

        Calls for racing writes may come in any order; the store has the truth.
        """

    def mend(self) -> None:
        """Do whatever `stored` may have left undone: at opening, and after a journal has failed."""


def keeper_of(plane: Plane, type_: ResourceType) -> Keeper:
    if type_.in_code:
        return plane.part(Keeper)
    module = "custom_objects" if type_.definition else _KEEPERS.get(type_.collection)
    return plane.part(load_part(f"keepers.{module}").KEEPER if module else Keeper)
