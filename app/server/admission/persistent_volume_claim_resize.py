"""A claim may grow only if its class allows it."""

from ....domain.kinds.core.volumes.claims import requested_storage
from ....domain.kinds.core.volumes.common import class_of
from .attempt import UPDATE, Attempt


def validate(attempt: Attempt) -> None:
    new, old = attempt.object, attempt.old
    if attempt.operation != UPDATE or old is None:
        return
    if requested_storage(new["spec"]) <= requested_storage(old["spec"]):
        return
    name = class_of(old) if class_of(old) == class_of(new) else None
    storage_class = attempt.call.plane.find("storageclasses.storage.k8s.io", name or "") or {}
    if not storage_class.get("allowVolumeExpansion"):
        raise attempt.forbidden(
            "only dynamically provisioned pvc can be resized "
            "and the storageclass that provisions the pvc must support resize"
        )
