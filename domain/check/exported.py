"""What `kubectl get -o yaml` prints, taken back to what a person would have written."""

from ..json_types import Object
from ..objects.paths import dig, put, with_metadata

_FROM_THE_SERVER = ("uid", "resourceVersion", "creationTimestamp", "selfLink", "managedFields")
_JOB_LABELS = ("controller-uid", "batch.kubernetes.io/controller-uid")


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
        holders = (("metadata",), ("spec", "template", "metadata"))
        given = [
            ("spec", "selector"),
            *((*h, "labels", key) for h in holders for key in _JOB_LABELS),
        ]
    for path in given:
        obj = put(obj, path, None)
    return obj
