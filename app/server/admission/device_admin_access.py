"""Administrative access to devices is only for namespaces that are labelled for it."""

from ....domain.kinds.resource.admin_access import validate_admin_access
from ....domain.objects import status
from ..refusal import Refused
from .attempt import DELETE, Attempt


def validate(attempt: Attempt) -> None:
    if attempt.operation == DELETE:
        return
    namespace = attempt.call.plane.find("namespaces", attempt.call.namespace) or {}
    if errors := validate_admin_access(attempt.object, attempt.old, namespace):
        raise Refused(status.invalid(attempt.type.kind_subject, attempt.name, errors))
