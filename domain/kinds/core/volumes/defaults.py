"""The defaults of the types that make up a pod's volumes, a claim and a persistent volume."""

from ....json_types import Object
from ....schema.typed import Default

_READABLE: Object = {"defaultMode": 0o644}
_ISCSI: Object = {"iscsiInterface": "default"}
_RBD: Object = {"pool": "rbd", "user": "admin", "keyring": "/etc/ceph/keyring"}
_SCALE_IO: Object = {"storageMode": "ThinProvisioned", "fsType": "xfs"}


def _empty_unless_sourced(volume: Object) -> Object:
    return volume if len(volume) > 1 else {**volume, "emptyDir": {}}


CLAIM_DEFAULTS: dict[str, Default] = {
    "core.v1.PersistentVolumeClaimSpec": {"volumeMode": "Filesystem"},
    "core.v1.PersistentVolumeClaimStatus": {"phase": "Pending"},
}
_SHARED_SOURCES: dict[str, Default] = {
    "core.v1.HostPathVolumeSource": {"type": ""},
    "core.v1.AzureDiskVolumeSource": {
        "cachingMode": "ReadWrite",
        "fsType": "ext4",
        "readOnly": False,
        "kind": "Shared",
    },
}
VOLUME_DEFAULTS: dict[str, Default] = {
    **CLAIM_DEFAULTS,
    **_SHARED_SOURCES,
    "core.v1.Volume": _empty_unless_sourced,
    "core.v1.SecretVolumeSource": _READABLE,
    "core.v1.ConfigMapVolumeSource": _READABLE,
    "core.v1.DownwardAPIVolumeSource": _READABLE,
    "core.v1.ProjectedVolumeSource": _READABLE,
    "core.v1.ServiceAccountTokenProjection": {"expirationSeconds": 3600},
    "core.v1.ObjectFieldSelector": {"apiVersion": "v1"},
    "core.v1.ISCSIVolumeSource": _ISCSI,
    "core.v1.RBDVolumeSource": _RBD,
    "core.v1.ScaleIOVolumeSource": _SCALE_IO,
}
PERSISTENT_SOURCE_DEFAULTS: dict[str, Default] = {
    **_SHARED_SOURCES,
    "core.v1.ISCSIPersistentVolumeSource": _ISCSI,
    "core.v1.RBDPersistentVolumeSource": _RBD,
    "core.v1.ScaleIOPersistentVolumeSource": _SCALE_IO,
}
