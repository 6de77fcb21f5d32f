"""Objects that the body of a request names."""

from ....domain.json_types import Object
from ....domain.objects import status
from ....domain.objects.names import path_segment
from ....domain.objects.status import Subject
from ....domain.objects.wording import quote
from ..plane import Plane
from ..refusal import Refused


def referred(plane: Plane, collection: str, name: str, namespace: str, subject: Subject) -> Object:
    """The object, or the refusal that reading it would meet, which speaks of `subject`."""
    if not name:
        raise Refused(status.bad_request("Name parameter required."))
    if problems := path_segment(name):
        message = f"Name parameter invalid: {quote(name)}: {';'.join(problems)}"
        raise Refused(status.bad_request(message))
    found = plane.find(collection, name, namespace)
    if found is None:
        raise Refused(status.not_found(subject, name))
    return found
