"""Nothing is made in a namespace that is missing or going, and the system's namespaces stay."""

from ....domain.json_types import Object
from ....domain.objects import status
from ....domain.objects.status import Subject
from ..refusal import Refused
from .attempt import CREATE, DELETE, Attempt

_PERMANENT = ("default", "kube-system", "kube-public")
_ACCESS_REVIEWS = "localsubjectaccessreviews.authorization.k8s.io"


def mutate(attempt: Attempt) -> Object:
    call = attempt.call
    if attempt.operation == DELETE:
        if call.type.resource == "namespaces" and call.name in _PERMANENT:
            raise attempt.forbidden("this namespace may not be deleted")
    elif call.namespace and call.plane.has_namespaces and call.type.resource != _ACCESS_REVIEWS:
        record = call.plane.store.get("namespaces", "", call.namespace)
        if record is None:
            raise Refused(status.not_found(Subject("", "namespaces"), call.namespace))
        if attempt.operation == CREATE and "Terminating" in record.fields:
            cause = {
                "reason": "NamespaceTerminating",
                "message": f"namespace {call.namespace} is being terminated",
                "field": "metadata.namespace",
            }
            why = f"unable to create new content in namespace {call.namespace}"
            raise attempt.forbidden(f"{why} because it is being terminated", cause)
    return attempt.object
