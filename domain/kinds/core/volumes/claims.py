"""What a claim asks for, whether it stands alone or is a template in a pod or a stateful set."""

from collections.abc import Iterator, Sequence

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
from ....objects.metadata import validate_annotations, validate_label_selector, validate_labels
from ....objects.quantity import Quantity
from ....objects.wording import quote
from ..pods.resources import amount
from .defaults import CLAIM_DEFAULTS as CLAIM_DEFAULTS

ACCESS_MODES = ("ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod")
_VOLUME_MODES = ("Block", "Filesystem")
_NOT_IN_A_TEMPLATE = {
    "name": "name",
    "generateName": "generateName",
    "namespace": "namespace",
    "selfLink": "selfLink",
    "uid": "uID",
    "resourceVersion": "resourceVersion",
    "generation": "generation",
    "creationTimestamp": "creationTimestamp",
    "deletionTimestamp": "deletionTimestamp",
    "deletionGracePeriodSeconds": "deletionGracePeriodSeconds",
    "ownerReferences": "ownerReferences",
    "finalizers": "finalizers",
    "managedFields": "managedFields",
}


def requested_storage(spec: Object) -> Quantity:
    return amount(spec["resources"].get("requests", {}).get("storage", "0"))


def validate_access_modes(modes: Sequence[str], path: str) -> Errors:
    for mode in modes:
        if mode not in ACCESS_MODES:
            yield not_supported(path, mode, ACCESS_MODES)
    if "ReadWriteOncePod" in modes and any(mode in modes for mode in ACCESS_MODES[:3]):
        yield forbidden(path, "may not use ReadWriteOncePod with other access modes")


def validate_volume_mode(spec: Object, path: str) -> Errors:
    if (mode := spec.get("volumeMode", "Filesystem")) not in _VOLUME_MODES:
        yield not_supported(f"{path}.volumeMode", mode, _VOLUME_MODES)


def validate_class_name(spec: Object, key: str, path: str) -> Errors:
    name = spec.get(key)
    return invalid_each(f"{path}.{key}", name, names.dns_subdomain(name)) if name else ()


def _validate_data_source(source: Object, path: str) -> Errors:
    yield from (required(f"{path}.{key}") for key in ("name", "kind") if not source[key])
    if group := source["apiGroup"]:
        yield from invalid_each(f"{path}.apiGroup", group, names.dns_subdomain(group))
    elif source["kind"] != "PersistentVolumeClaim":
        detail = "must be 'PersistentVolumeClaim' when referencing the default apiGroup"
        yield invalid(path, source["kind"], detail)
    if namespace := source.get("namespace"):
        yield from invalid_each(f"{path}.namespace", namespace, names.dns_label(namespace))


def _validate_data_sources(spec: Object, path: str) -> Errors:
    for key in ("dataSource", "dataSourceRef"):
        if key in spec:
            yield from _validate_data_source(spec[key], f"{path}.{key}")
    source, reference = spec.get("dataSource"), spec.get("dataSourceRef")
    if source and reference:
        if reference.get("namespace"):
            yield invalid(
                path, {}, "may not be specified when dataSourceRef.namespace is specified"
            )
        elif any(reference[key] != value for key, value in source.items()):
            yield invalid(path, {}, "must match dataSourceRef")


def validate_claim_spec(spec: Object, path: str) -> Errors:
    if "accessModes" not in spec:
        yield required(f"{path}.accessModes", "at least 1 access mode is required")
    yield from validate_label_selector(spec.get("selector"), f"{path}.selector")
    yield from validate_access_modes(spec.get("accessModes", ()), f"{path}.accessModes")
    storage = spec["resources"].get("requests", {}).get("storage")
    if storage is None:
        yield required(f"{path}.resources[storage]")
    elif amount(storage).value <= 0:
        yield invalid(f"{path}.resources[storage]", storage, "must be greater than zero")
    yield from validate_class_name(spec, "storageClassName", path)
    yield from validate_volume_mode(spec, path)
    yield from _validate_data_sources(spec, path)
    yield from validate_class_name(spec, "volumeAttributesClassName", path)


def validate_template_metadata(metadata: Object, path: str) -> Errors:
    """The metadata of a template from which claims are made: labels and annotations alone."""
    yield from validate_annotations(metadata.get("annotations"), f"{path}.annotations")
    yield from validate_labels(metadata.get("labels"), f"{path}.labels")
    for key, reported in _NOT_IN_A_TEMPLATE.items():
        if metadata.get(key) is not None:
            yield forbidden(f"{path}.{reported}", "cannot be set")


def fractional_bytes(amounts: Object, path: str) -> Iterator[str]:
    if (storage := amounts.get("storage")) and amount(storage).value.denominator != 1:
        problem = f"fractional byte value {quote(storage)} is invalid, must be an integer"
        yield f"{path}[storage]: {problem}"


def claim_spec_warnings(spec: Object, path: str) -> Iterator[str]:
    for key in ("requests", "limits"):
        yield from fractional_bytes(spec["resources"].get(key, {}), f"{path}.resources.{key}")
