"""Sources that lie outside the pod: node folders, network storage, cloud disks and CSI drivers.

Pods and persistent volumes share most of these checks.
"""

import re

from ....json_types import Object
from ....objects import names
from ....objects.field_errors import (
    Errors,
    invalid,
    invalid_each,
    not_supported,
    required,
    too_long,
)
from ...checks import between_message, required_name
from .file_paths import descending, no_backsteps
from .sources import Check, every, needs, within

_HOST_PATH_TYPES = (
    "",
    "BlockDevice",
    "CharDevice",
    "Directory",
    "DirectoryOrCreate",
    "File",
    "FileOrCreate",
    "Socket",
)
_ISCSI_NAMES = {
    "iqn": r"iqn\.\d{4}-\d\d\.[A-Za-z0-9.-]+:[^,;*&$|\t\n\f\r ]+\Z",
    "eui": r"\Aeui.[A-Za-z0-9]{16}\Z",
    "naa": r"\Anaa.[A-Za-z0-9]{32}\Z",
}
_HOST_AND_PORT = r"(\[[^\[\]]*\]|[^:\[\]]*):[^:\[\]]*"
_AZURE_CHOICES = {
    "cachingMode": ("None", "ReadOnly", "ReadWrite"),
    "kind": ("Dedicated", "Managed", "Shared"),
}
_AZURE_MANAGED = (
    "/subscriptions/",
    "{sub-id}/resourcegroups/{group-name}/providers/microsoft.compute/disks/{disk-id}",
)
_AZURE_BLOB = ("https://", "{account-name}.blob.core.windows.net/{container-name}/{disk-name}.vhd")
ISCSI_NAME_TOO_LONG = (
    "Total length of <volume name>:<iscsi.targetPortal> must be under 64 characters "
    "if iscsi.initiatorName is specified."
)


def named(key: str, rule: names.NameRule) -> Check:
    """A required field that holds a name."""
    return lambda source, path: required_name(f"{path}.{key}", source.get(key), rule)


def _byte(key: str, lowest_shown: int) -> Check:
    def check(source: Object, path: str) -> Errors:
        if not 0 <= (number := source.get(key, 0)) <= 255:
            yield invalid(f"{path}.{key}", number, between_message(lowest_shown, 255))

    return check


def node_folder(source: Object, path: str) -> Errors:
    if not (folder := source["path"]):
        yield required(f"{path}.path")
        return
    yield from no_backsteps(f"{path}.path", folder)
    if (type_ := source.get("type", "")) not in _HOST_PATH_TYPES:
        yield not_supported(f"{path}.type", type_, _HOST_PATH_TYPES)


def git_repository(source: Object, path: str) -> Errors:
    yield from needs("repository")(source, path)
    yield from descending(f"{path}.directory", source.get("directory", ""))


def _nfs(source: Object, path: str) -> Errors:
    yield from needs("server", "path")(source, path)
    if not source["path"].startswith("/"):
        yield invalid(f"{path}.path", source["path"], "must be an absolute path")


def iscsi_name_too_long(volume_name: str, source: Object) -> bool:
    return (
        "initiatorName" in source and len(f"{volume_name}:{source['targetPortal']}".encode()) > 64
    )


def _iscsi_name(path: str, name: str, prefix_hint: str) -> Errors:
    if name[:3] not in _ISCSI_NAMES:
        yield invalid(path, name, f"must be valid format{prefix_hint}")
    elif not re.search(_ISCSI_NAMES[name[:3]], name, re.ASCII):
        yield invalid(path, name, "must be valid format")


def iscsi(secret: Check, prefix_hint: str = "") -> Check:
    def check(source: Object, path: str) -> Errors:
        yield from needs("targetPortal", "iqn")(source, path)
        if source["iqn"]:
            yield from _iscsi_name(f"{path}.iqn", source["iqn"], prefix_hint)
        yield from _byte("lun", 0)(source, path)
        if "secretRef" in source:
            yield from secret(source["secretRef"], f"{path}.secretRef")
        elif "chapAuthDiscovery" in source or "chapAuthSession" in source:
            yield required(f"{path}.secretRef")
        if "initiatorName" in source:
            yield from _iscsi_name(f"{path}.initiatorname", source["initiatorName"], prefix_hint)

    return check


def _fibre_channel(source: Object, path: str) -> Errors:
    at = f"{path}.targetWWNs"
    if "targetWWNs" not in source:
        if "wwids" not in source:
            yield required(at, "must specify either targetWWNs or wwids, but not both")
        return
    if "wwids" in source:
        detail = "targetWWNs and wwids can not be specified simultaneously"
        yield invalid(at, source["targetWWNs"], detail)
    if "lun" not in source:
        yield required(f"{path}.lun", "lun is required if targetWWNs is specified")
    yield from _byte("lun", 0)(source, path)


def _quobyte(source: Object, path: str) -> Errors:
    registry = source["registry"]
    shape = "must be a host:port pair or multiple pairs separated by commas"
    if not registry:
        yield required(f"{path}.registry", shape)
    elif len(source.get("tenant", "").encode()) > 64:
        detail = "must be a UUID and may not exceed a length of 64 characters"
        yield required(f"{path}.tenant", detail)
    else:
        for pair in registry.split(","):
            if not re.fullmatch(_HOST_AND_PORT, pair):
                yield invalid(f"{path}.registry", registry, shape)
    yield from needs("volume")(source, path)


def _flocker(source: Object, path: str) -> Errors:
    if not source:
        yield required(path, "one of datasetName and datasetUUID is required")
    if len(source) > 1:
        detail = "datasetName and datasetUUID can not be specified simultaneously"
        yield invalid(path, "resource", detail)
    if "/" in (name := source.get("datasetName", "")):
        yield invalid(f"{path}.datasetName", name, "must not contain '/'")


def _flex_options(source: Object, path: str) -> Errors:
    for key in source.get("options", ()):
        if f".{key.partition('/')[0].lower()}".endswith((".kubernetes.io", ".k8s.io")):
            detail = "kubernetes.io and k8s.io namespaces are reserved"
            yield invalid(f"{path}.options[{key}]", key, detail)


def _azure_disk(source: Object, path: str) -> Errors:
    yield from needs("diskName", "diskURI")(source, path)
    for key, choices in _AZURE_CHOICES.items():
        if key in source and source[key] not in choices:
            yield not_supported(f"{path}.{key}", source[key], choices)
    prefix, rest = _AZURE_MANAGED if source.get("kind") == "Managed" else _AZURE_BLOB
    if "kind" in source and not source["diskURI"].startswith(prefix):
        yield not_supported(f"{path}.diskURI", source["diskURI"], [prefix + rest])


def storage_os(secret: Check) -> Check:
    def namespace(source: Object, path: str) -> Errors:
        given = "volumeNamespace" in source
        return named("volumeNamespace", names.dns_label)(source, path) if given else ()

    return every(named("volumeName", names.dns_label), namespace, within("secretRef", secret))


def validate_driver_name(name: str, path: str) -> Errors:
    """The name of a CSI driver, or of a device driver."""
    if not name:
        yield required(path)
    if len(name.encode()) > 63:
        yield too_long(path, 63)
    yield from invalid_each(path, name, names.dns_subdomain(name.lower()))


def inline_csi(source: Object, path: str) -> Errors:
    yield from validate_driver_name(source["driver"], f"{path}.driver")
    if "nodePublishSecretRef" in source:
        if name := source["nodePublishSecretRef"].get("name"):
            yield from invalid_each(f"{path}.name", name, names.dns_subdomain(name))
        else:
            yield required(f"{path}.nodePublishSecretRef.name")


SHARED: dict[str, Check] = {
    "awsElasticBlockStore": every(needs("volumeID"), _byte("partition", 1)),
    "azureDisk": _azure_disk,
    "azureFile": needs("secretName", "shareName"),
    "cephfs": needs("monitors"),
    "fc": _fibre_channel,
    "flexVolume": every(needs("driver"), _flex_options),
    "flocker": _flocker,
    "gcePersistentDisk": every(needs("pdName"), _byte("partition", 1)),
    "glusterfs": needs("endpoints", "path"),
    "hostPath": node_folder,
    "nfs": _nfs,
    "photonPersistentDisk": needs("pdID"),
    "portworxVolume": needs("volumeID"),
    "quobyte": _quobyte,
    "rbd": needs("monitors", "image"),
    "scaleIO": needs("gateway", "system", "volumeName"),
    "vsphereVolume": needs("volumePath"),
}
IN_PODS: dict[str, Check] = {
    **SHARED,
    "cinder": every(needs("volumeID"), within("secretRef", needs("name"))),
    "csi": inline_csi,
    "gitRepo": git_repository,
    "iscsi": iscsi(needs(), " starting with iqn, eui, or naa"),
    "storageos": storage_os(needs("name")),
}
