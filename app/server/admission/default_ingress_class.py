"""A new Ingress that names no class gets the default one."""

from ....domain.json_types import Object
from ....domain.kinds.networking.ingress import with_default_class
from .attempt import CREATE, Attempt


def mutate(attempt: Attempt) -> Object:
    if attempt.operation != CREATE:
        return attempt.object
    classes = attempt.call.plane.objects("ingressclasses.networking.k8s.io")
    return with_default_class(attempt.object, classes)
