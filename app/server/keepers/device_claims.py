"""Administrative access to devices is only for namespaces that are labelled for it."""

from ....domain.json_types import Object
from ....domain.kinds.resource.admin_access import validate_admin_access
from ....domain.objects.field_errors import FieldError
from .keeper import Keeper


class DeviceClaims(Keeper):
    def errors(self, new: Object, old: Object | None) -> list[FieldError]:
        namespace = self.plane.find("namespaces", new["metadata"]["namespace"]) or {}
        return validate_admin_access(new, old, namespace)


KEEPER = DeviceClaims
