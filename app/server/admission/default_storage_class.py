"""A new claim that names no class gets the default one."""

from ....domain.json_types import Object
from ....domain.kinds.core.volumes.common import class_of
from ....domain.kinds.storage.storage_class import default_class_name
from ....domain.objects.paths import put
from .attempt import CREATE, Attempt


def mutate(attempt: Attempt) -> Object:
    claim = attempt.object
    if attempt.operation != CREATE or class_of(claim) is not None:
        return claim
    classes = attempt.call.plane.objects("storageclasses.storage.k8s.io")
    return put(claim, ("spec", "storageClassName"), default_class_name(classes))
