"""One request to a resource, on its way through the server."""

from attrs import define, field

from ...domain.kinds.rules import Occasion
from ...domain.objects.user import User
from ...domain.routing.negotiation import Format
from ...domain.routing.target import Query
from ...ports.kube_api import Request
from .catalog.resource_type import ResourceType
from .plane import Plane

_NO_REQUEST = Request("", "")


@define
class Call:
    """`attrs.evolve` makes a call about another object that shares this one's warnings."""

    plane: Plane
    user: User
    type: ResourceType
    namespace: str = ""
    name: str = ""
    subresource: str = ""
    request: Request = _NO_REQUEST
    query: Query = field(factory=dict)
    format: Format = Format()  # noqa: RUF009 - immutable
    warnings: list[str] = field(factory=list)
    in_bulk: bool = False  # whether this is about one of a collection that is being deleted

    def occasion(self) -> Occasion:
        return Occasion(self.plane.now(), self.user)
