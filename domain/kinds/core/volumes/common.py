"""What persistent volumes and claims have in common: their class, and how they are listed."""

from collections.abc import Iterator, Sequence

from ....json_types import Object
from ...tables import Column

CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class"
_SHORT_MODES = {
    "ReadWriteOnce": "RWO",
    "ReadOnlyMany": "ROX",
    "ReadWriteMany": "RWX",
    "ReadWriteOncePod": "RWOP",
}


def annotated_class(obj: Object) -> str | None:
    name: str | None = obj["metadata"].get("annotations", {}).get(CLASS_ANNOTATION)
    return name


def class_of(obj: Object) -> str | None:
    """The old annotation still wins over the field."""
    name = annotated_class(obj)
    return obj["spec"].get("storageClassName") if name is None else name


def class_warnings(obj: Object) -> Iterator[str]:
    if annotated_class(obj) is not None:
        advice = 'deprecated since v1.8; use "storageClassName" attribute instead'
        yield f"metadata.annotations[{CLASS_ANNOTATION}]: {advice}"


def short_modes(modes: Sequence[str]) -> str:
    return ",".join(short for mode, short in _SHORT_MODES.items() if mode in modes)


def _phase(obj: Object, _: float) -> str:
    deleted = "deletionTimestamp" in obj["metadata"]
    return "Terminating" if deleted else obj["status"].get("phase", "")


STATUS = Column("Status", _phase)
CLASS = Column("StorageClass", lambda obj, _: class_of(obj) or "")
ATTRIBUTES_CLASS = Column(
    "VolumeAttributesClass", lambda obj, _: obj["spec"].get("volumeAttributesClassName", "<unset>")
)
VOLUME_MODE = Column(
    "VolumeMode", lambda obj, _: obj["spec"].get("volumeMode", "<unset>"), priority=1
)
