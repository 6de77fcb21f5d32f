"""The spec of a persistent volume, which a volume attachment can also hold inline."""

from ....json_types import Object
from ....objects import names
from ....objects.field_errors import (
    Errors,
    forbidden,
    invalid,
    invalid_each,
    not_supported,
    required,
)
from ....objects.paths import without
from ...checks import one_of, present
from ..pods.node_selector import validate_node_selector
from ..pods.resources import amount
from . import drivers
from .claims import validate_access_modes, validate_class_name, validate_volume_mode
from .file_paths import is_root
from .sources import Check, every, needs, one_source, within

_INLINE = "in the context of inline volumes"
_SECRET = every(
    drivers.named("name", names.dns_subdomain), drivers.named("namespace", names.dns_label)
)
_CSI_SECRETS = ("controllerPublish", "controllerExpand", "nodePublish", "nodeExpand")


def _endpoints_namespace(source: Object, path: str) -> Errors:
    namespace, at = source.get("endpointsNamespace"), f"{path}.endpointsNamespace"
    if namespace == "":
        yield invalid(at, "", "if the endpointnamespace is set, it must be a valid namespace name")
    elif namespace:
        yield from invalid_each(at, namespace, names.dns_label(namespace))


def _secret_namespace(source: Object, path: str) -> Errors:
    if source["secretNamespace"] == "":
        yield required(f"{path}.secretNamespace")


_CHECKS: dict[str, Check] = {
    **drivers.SHARED,
    "azureFile": every(drivers.SHARED["azureFile"], _secret_namespace),
    "cinder": every(needs("volumeID"), within("secretRef", needs("name", "namespace"))),
    "csi": every(
        lambda source, path: drivers.validate_driver_name(source["driver"], f"{path}.driver"),
        needs("volumeHandle"),
        *(within(f"{stage}SecretRef", _SECRET) for stage in _CSI_SECRETS),
    ),
    "glusterfs": every(drivers.SHARED["glusterfs"], _endpoints_namespace),
    "iscsi": drivers.iscsi(needs("name")),
    "local": drivers.node_folder,
    "storageos": drivers.storage_os(needs("name", "namespace")),
}
_PRECEDENCE = """
    hostPath gcePersistentDisk awsElasticBlockStore glusterfs flocker nfs rbd quobyte cephfs iscsi
    cinder fc flexVolume azureFile vsphereVolume photonPersistentDisk portworxVolume azureDisk
    scaleIO local storageos csi
"""
SOURCES = {key: _CHECKS[key] for key in _PRECEDENCE.split()}


def _chosen(spec: Object) -> str | None:
    return next((key for key in SOURCES if key in spec), None)


def _validate_source(spec: Object, path: str, name: str) -> Errors:
    chosen = _chosen(spec)
    if "flexVolume" in spec and chosen != "flexVolume":
        # The server checks this source beside an earlier one, and does not refuse it.
        yield from SOURCES["flexVolume"](spec["flexVolume"], f"{path}.flexVolume")
        spec = without(spec, "flexVolume")
    yield from one_source(spec, path, SOURCES, {"cephfs": "cephFS"})
    if chosen == "iscsi" and drivers.iscsi_name_too_long(name, spec["iscsi"]):
        portal = spec["iscsi"]["targetPortal"]
        yield invalid(f"{path}.iscsi.targetportal", portal, drivers.ISCSI_NAME_TOO_LONG)
    recycled = chosen == "hostPath" and spec.get("persistentVolumeReclaimPolicy") == "Recycle"
    if recycled and is_root(spec["hostPath"]["path"]):
        detail = "may not be 'recycle' for a hostPath mount of '/'"
        yield forbidden(f"{path}.persistentVolumeReclaimPolicy", detail)


def _validate_common(spec: Object, path: str, name: str) -> Errors:
    yield from present(f"{path}.accessModes", spec.get("accessModes"))
    yield from validate_access_modes(spec.get("accessModes", ()), f"{path}.accessModes")
    yield from _validate_source(spec, path, name)


def _validate_attributes_class(spec: Object, path: str) -> Errors:
    if "volumeAttributesClassName" in spec:
        at, detail = f"{path}.volumeAttributesClassName", "an empty string is disallowed"
        yield from present(at, spec["volumeAttributesClassName"], detail)
        yield from validate_class_name(spec, "volumeAttributesClassName", path)
        if "csi" not in spec:
            yield required(
                f"{path}.csi", "has to be specified when using volumeAttributesClassName"
            )


def _local_needs_affinity(spec: Object, path: str) -> Errors:
    if _chosen(spec) == "local":
        yield required(f"{path}.nodeAffinity", "Local volume requires node affinity")


def validate_amount(text: str, path: str) -> Errors:
    if (value := amount(text).scaled()) < 0:
        yield invalid(path, value, "must be a valid resource quantity")


def _validate_capacity(capacity: Object | None, path: str) -> Errors:
    yield from present(path, capacity)
    if list(capacity or ()) != ["storage"]:
        yield not_supported(path, capacity and dict(sorted(capacity.items())), ["storage"])
    for name, text in (capacity or {}).items():
        yield from validate_amount(text, f"{path}[{name}]")
        if amount(text).value <= 0:
            yield invalid(f"{path}[{name}]", text, "must be greater than zero")


def validate_volume_spec(spec: Object, path: str, name: str) -> Errors:
    yield from _validate_common(spec, path, name)
    yield from _validate_capacity(spec.get("capacity"), f"{path}.capacity")
    key = "persistentVolumeReclaimPolicy"
    yield from one_of(f"{path}.{key}", spec.get(key), ("Delete", "Recycle", "Retain"))
    at = f"{path}.nodeAffinity.required"
    if "nodeAffinity" not in spec:
        yield from _local_needs_affinity(spec, path)
    elif "required" in spec["nodeAffinity"]:
        yield from validate_node_selector(spec["nodeAffinity"]["required"], at)
    else:
        yield required(at, "must specify required node constraints")
    yield from validate_class_name(spec, "storageClassName", path)
    yield from validate_volume_mode(spec, path)
    yield from _validate_attributes_class(spec, path)


def validate_inline_spec(spec: Object, path: str) -> Errors:
    for key in ("claimRef", "capacity", "nodeAffinity", "storageClassName"):
        if key in spec:
            yield forbidden(f"{path}.{key}", f"may not be specified {_INLINE}")
    if "csi" not in spec:
        yield required(f"{path}.csi", f"has to be specified {_INLINE}")
    yield from _validate_common(spec, path, "")
    yield from _local_needs_affinity(spec, path)
    if spec.get("persistentVolumeReclaimPolicy", "Retain") != "Retain":
        yield forbidden(f"{path}.persistentVolumeReclaimPolicy", f"may only be Retain {_INLINE}")
    if spec.get("volumeMode", "Filesystem") != "Filesystem":
        detail = f"may not specify volumeMode other than Filesystem {_INLINE}"
        yield forbidden(f"{path}.volumeMode", detail)
