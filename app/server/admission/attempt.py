"""A write, as admission sees it."""

from typing import NamedTuple

from ....domain.json_types import Object
from ....domain.objects import status
from ..call import Call
from ..catalog.resource_type import ResourceType
from ..refusal import Refused

CREATE, UPDATE, DELETE, CONNECT = "CREATE", "UPDATE", "DELETE", "CONNECT"


class Attempt(NamedTuple):
    call: Call  # the resource, subresource, namespace and user; and where warnings go
    operation: str
    type: ResourceType  # of `object`, which on a subresource may be another kind
    object: Object  # empty on a delete
    old: Object | None
    dry_run: bool
    options: Object  # the request's options, without kind and apiVersion

    @property
    def name(self) -> str:
        return self.call.name or self.object.get("metadata", {}).get("name", "")

    def about(self, obj: Object) -> "Attempt":
        """The same write, of `obj`."""
        return self if obj is self.object else Attempt(*self[:3], obj, *self[4:])

    def forbidden(self, why: str, *causes: Object) -> Refused:
        name = self.name or self.object.get("metadata", {}).get("generateName", "Unknown")
        return Refused(status.forbidden(self.call.type.subject, name, why, causes))
