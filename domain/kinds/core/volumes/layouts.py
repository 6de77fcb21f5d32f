"""How the server prints a persistent volume's spec, when it refuses a change to it."""

from ...layouts import NODE_SELECTOR, Layout


def _texts(keys: str) -> Layout:
    return dict.fromkeys(keys.split(), "")


_FS = _texts("fsType=FSType")
_READ_ONLY = {"readOnly": False}
_SECRET_NAME = _texts("name namespace")
_SECRET = {"secretRef": _SECRET_NAME}
_REFERENCE = _texts("kind namespace name uid=UID apiVersion=APIVersion resourceVersion fieldPath")
_PARTITION = {**_FS, "partition": 0, **_READ_ONLY}
_CSI_STAGES = ("controllerPublish", "nodeStage", "nodePublish", "controllerExpand", "nodeExpand")

SOURCE: Layout = {
    "gcePersistentDisk=GCEPersistentDisk": {"pdName=PDName": "", **_PARTITION},
    "awsElasticBlockStore=AWSElasticBlockStore": {"volumeID": "", **_PARTITION},
    "hostPath": _texts("path type"),
    "glusterfs": {
        **_texts("endpoints=EndpointsName path"),
        **_READ_ONLY,
        "endpointsNamespace": None,
    },
    "nfs=NFS": {**_texts("server path"), **_READ_ONLY},
    "rbd=RBD": {
        "monitors=CephMonitors": None,
        **_texts("image=RBDImage fsType=FSType pool=RBDPool user=RadosUser keyring"),
        **_SECRET,
        **_READ_ONLY,
    },
    "quobyte": {**_texts("registry volume"), **_READ_ONLY, **_texts("user group tenant")},
    "iscsi=ISCSI": {
        **_texts("targetPortal iqn=IQN"),
        "lun": 0,
        **_texts("iscsiInterface=ISCSIInterface fsType=FSType"),
        **_READ_ONLY,
        "portals": None,
        "chapAuthDiscovery=DiscoveryCHAPAuth": False,
        "chapAuthSession=SessionCHAPAuth": False,
        **_SECRET,
        "initiatorName": None,
    },
    "flexVolume": {"driver": "", **_FS, **_SECRET, **_READ_ONLY, "options": None},
    "cinder": {"volumeID": "", **_FS, **_READ_ONLY, **_SECRET},
    "cephfs=CephFS": {"monitors": None, **_texts("path user secretFile"), **_SECRET, **_READ_ONLY},
    "fc=FC": {"targetWWNs": None, "lun": None, **_FS, **_READ_ONLY, "wwids=WWIDs": None},
    "flocker": _texts("datasetName datasetUUID"),
    "azureFile": {**_texts("secretName shareName"), **_READ_ONLY, "secretNamespace": None},
    "vsphereVolume": _texts("volumePath fsType=FSType storagePolicyName storagePolicyID"),
    "azureDisk": _texts("diskName diskURI=DataDiskURI cachingMode fsType=FSType readOnly kind"),
    "photonPersistentDisk": {"pdID": "", **_FS},
    "portworxVolume": {"volumeID": "", **_FS, **_READ_ONLY},
    "scaleIO": {
        **_texts("gateway system"),
        **_SECRET,
        "sslEnabled=SSLEnabled": False,
        **_texts("protectionDomain storagePool storageMode volumeName fsType=FSType"),
        **_READ_ONLY,
    },
    "local": {"path": "", "fsType=FSType": None},
    "storageos=StorageOS": {
        **_texts("volumeName volumeNamespace fsType=FSType"),
        **_READ_ONLY,
        "secretRef": _REFERENCE,
    },
    "csi=CSI": {
        **_texts("driver volumeHandle"),
        **_READ_ONLY,
        **_FS,
        "volumeAttributes": None,
        **{f"{stage}SecretRef": _SECRET_NAME for stage in _CSI_STAGES},
    },
}
NODE_AFFINITY: Layout = {"required": NODE_SELECTOR}
VOLUME_SPEC: Layout = {
    "capacity": None,
    **SOURCE,
    "accessModes": None,
    "claimRef": _REFERENCE,
    **_texts("persistentVolumeReclaimPolicy storageClassName"),
    "mountOptions": None,
    "volumeMode": None,
    "nodeAffinity": NODE_AFFINITY,
    "volumeAttributesClassName": None,
}
