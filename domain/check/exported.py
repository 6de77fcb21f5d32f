"""What `kubectl get -o yaml` prints, taken back to what a person would have written."""

from ..json_types import Object
from ..objects.paths import dig, put, with_metadata

_FROM_THE_SERVER = ("uid", "resourceVersion", "creationTimestamp", "selfLink", "managedFields")
JOB_LABELS = ("controller-uid", "batch.kubernetes.io/controller-uid")
# Where a Job holds what was generated from its UID.
JOB_SELECTION = (
    ("spec", "selector"),
    *(("metadata", "labels", label) for label in JOB_LABELS),
    *(("spec", "template", "metadata", "labels", label) for label in JOB_LABELS),
)


def as_written(obj: Object) -> Object:
    """Drop what another cluster gave the object, and would give it anew."""
    if not (dig(obj, "metadata", "uid") or dig(obj, "metadata", "resourceVersion")):
        return obj
    obj = with_metadata(obj, **dict.fromkeys(_FROM_THE_SERVER))
    kind = obj["apiVersion"], obj["kind"]
    given: list[tuple[str, ...]] = []
    if kind == ("v1", "Service") and dig(obj, "spec", "clusterIP") != "None":
        given = [("spec", "clusterIP"), ("spec", "clusterIPs")]
    if kind == ("batch/v1", "Job") and not dig(obj, "spec", "manualSelector"):
        given = list(JOB_SELECTION)
    for path in given:
        obj = put(obj, path, None)
    return obj
