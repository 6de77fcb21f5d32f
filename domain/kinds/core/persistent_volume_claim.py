"""PersistentVolumeClaim."""

from collections.abc import Iterator

from ...json_types import Json, Object
from ...objects import names
from ...objects.field_errors import (
    Errors,
    FieldError,
    forbidden,
    immutable,
    invalid_each,
    not_supported,
)
from ...objects.paths import carry, dig, without
from ..layouts import Layout, laid_out, selector_in_order
from ..rules import Facet, Occasion, Rules
from ..tables import AGE, NAME, Column, Table
from .pods.changes import difference, equivalent
from .pods.resources import amount, is_native
from .volumes import common
from .volumes.claims import claim_spec_warnings, requested_storage, validate_claim_spec
from .volumes.defaults import CLAIM_DEFAULTS
from .volumes.persistent import validate_amount

_STORAGE = ("resources", "requests", "storage")
_ORIGINAL_SOURCES = (("", "PersistentVolumeClaim"), ("snapshot.storage.k8s.io", "VolumeSnapshot"))
_SOURCE = {"apiGroup=APIGroup": None, "kind": "", "name": ""}
_SPEC: Layout = {
    "accessModes": None,
    "selector": None,
    "resources": {"limits": None, "requests": None},
    "volumeName": "",
    "storageClassName": None,
    "volumeMode": None,
    "dataSource": _SOURCE,
    "dataSourceRef": {**_SOURCE, "namespace": None},
    "volumeAttributesClassName": None,
}
_RESIZE_STATES = (
    "ControllerResizeInProgress",
    "ControllerResizeInfeasible",
    "NodeResizeInProgress",
    "NodeResizeInfeasible",
    "NodeResizePending",
)


def _with_both_sources(spec: Object, old: Object) -> Object:
    """Each of `dataSource` and `dataSourceRef` is filled in from the other.

    A source in another namespace needs a feature that is off by default, and `dataSource` alone
    can name only the two kinds that it knew at first.
    """
    if dig(spec, "dataSourceRef", "namespace") and "dataSourceRef" not in old:
        spec = without(spec, "dataSourceRef")
    if reference := spec.get("dataSourceRef"):
        local = not reference.get("namespace")
        return {"dataSource": without(reference, "namespace"), **spec} if local else spec
    if not (source := spec.get("dataSource")):
        return spec
    if "dataSource" in old or (source["apiGroup"] or "", source["kind"]) in _ORIGINAL_SOURCES:
        return {**spec, "dataSourceRef": source}
    return without(spec, "dataSource")


def _prepare_create(claim: Object, _: Occasion) -> Object:
    return {**claim, "spec": _with_both_sources(claim["spec"], {})}


def _prepare_update(new: Object, old: Object, _: Occasion) -> Object:
    return {**new, "spec": _with_both_sources(new["spec"], old["spec"])}


def _validate(claim: Object) -> Errors:
    return validate_claim_spec(claim["spec"], "spec")


def _sets_class(new: Object, old: Object) -> bool:
    """A claim may be given a class once, and it must be the annotated one if there is one."""
    name = new["spec"].get("storageClassName")
    unset = "storageClassName" not in old["spec"]
    return unset and name is not None and common.annotated_class(old) in (None, name)


def _fixed_part(new: Object, old: Object) -> Object:
    """The new spec, with the changes that are allowed undone."""
    spec, before = new["spec"], old["spec"]
    free: list[tuple[str, ...]] = [] if "volumeName" in before else [("volumeName",)]
    if _sets_class(new, old):
        free.append(("storageClassName",))
    if old["status"].get("phase") == "Bound":
        free.append(("volumeAttributesClassName",))
        free += [_STORAGE] if "requests" in spec["resources"] else []
    return carry(spec, before, *free)


def _shown(spec: Object) -> Json:
    return laid_out({**spec, "selector": selector_in_order(spec.get("selector"))}, _SPEC)


def _validate_update(new: Object, old: Object) -> Errors:
    spec, before, status = new["spec"], old["spec"], old["status"]
    # Only a claim whose source had no group is held to the rule for a group's name.
    lenient = dig(before, "dataSourceRef", "apiGroup") is not None
    yield from (e for e in _validate(new) if not (lenient and e.field.endswith(".apiGroup")))
    annotated = common.annotated_class(new)
    if annotated is not None or not _sets_class(new, old):
        at = f"metadata.annotations.{common.CLASS_ANNOTATION}"
        yield from immutable(at, annotated or "", common.annotated_class(old) or "")
    if not equivalent(fixed := _fixed_part(new, old), before):
        change = difference(_shown(before), _shown(fixed), sort_keys=False)
        yield forbidden(
            "spec",
            "spec is immutable after creation except resources.requests and "
            f"volumeAttributesClassName for bound claims\n{change}",
        )
    capacity = amount(dig(status, "capacity", "storage") or "0")
    if requested_storage(before) > requested_storage(spec) <= capacity:
        detail = "field can not be less than status.capacity"
        yield forbidden("spec.resources.requests.storage", detail)
    yield from immutable("volumeMode", spec["volumeMode"], before["volumeMode"])
    wanted, key = spec.get("volumeAttributesClassName"), "volumeAttributesClassName"
    if not wanted and wanted != before.get(key) and "currentVolumeAttributesClassName" in status:
        yield forbidden(
            f"spec.{key}",
            f"update to {'nil' if wanted is None else 'empty string'} is forbidden "
            "when status.currentVolumeAttributesClassName is not nil",
        )


def _resource_key(name: str, path: str) -> list[FieldError]:
    if problems := names.qualified_name(name):
        return invalid_each(path, name, problems)
    return [not_supported(path, name, ["storage"])] if is_native(name) and name != "storage" else []


def _validate_status(new: Object, _: Object) -> Errors:
    status = new["status"]
    for name, text in status.get("capacity", {}).items():
        yield from validate_amount(text, f"status.capacity[{name}]")
    at = "status.allocatedResourceStatuses"
    for name, state in status.get("allocatedResourceStatuses", {}).items():
        yield from _resource_key(name, at)
        if state not in _RESIZE_STATES:
            yield not_supported(at, name, _RESIZE_STATES)
    at = "status.allocatedResources"
    for name, text in status.get("allocatedResources", {}).items():
        yield from _resource_key(name, at) or validate_amount(text, f"{at}[{name}]")


def _warnings(claim: Object, _: Object | None) -> Iterator[str]:
    yield from common.class_warnings(claim)
    yield from claim_spec_warnings(claim["spec"], "spec")


def _capacity(claim: Object, _: float) -> str:
    bound = "volumeName" in claim["spec"]
    return (dig(claim, "status", "capacity", "storage") or "0") if bound else ""


def _modes(claim: Object, _: float) -> str:
    bound = "volumeName" in claim["spec"]
    return common.short_modes(claim["status"].get("accessModes", ())) if bound else ""


V1 = Rules(
    defaults=CLAIM_DEFAULTS,
    prepare_create=_prepare_create,
    prepare_update=_prepare_update,
    read_back=lambda claim: {**claim, "status": {"phase": "Pending"}},
    validate=_validate,
    validate_update=_validate_update,
    warnings=_warnings,
    facets={"status": Facet(validate=_validate_status)},
    returns_deleted=True,
    table=Table(
        (
            NAME,
            common.STATUS,
            Column("Volume", lambda claim, _: claim["spec"].get("volumeName", "")),
            Column("Capacity", _capacity),
            Column("Access Modes", _modes),
            common.CLASS,
            common.ATTRIBUTES_CLASS,
            AGE,
            common.VOLUME_MODE,
        )
    ),
)
