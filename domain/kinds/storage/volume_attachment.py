"""VolumeAttachment."""

from ...json_types import Object
from ...objects import names
from ...objects.field_errors import Errors, forbidden, immutable, required, too_long
from ...objects.metadata import annotations_size
from ...objects.paths import dig, put
from ..checks import most_bytes, named, present
from ..core.volumes.defaults import PERSISTENT_SOURCE_DEFAULTS
from ..core.volumes.drivers import validate_driver_name
from ..core.volumes.layouts import VOLUME_SPEC
from ..core.volumes.persistent import validate_inline_spec
from ..layouts import Layout, laid_out
from ..rules import Facet, Occasion, Rules, with_old_metadata
from ..tables import AGE, NAME, Column, Table
from .parameters import MOST_BYTES

_SPEC: Layout = {
    "attacher": "",
    "source": {"persistentVolumeName": None, "inlineVolumeSpec": VOLUME_SPEC},
    "nodeName": "",
}
_ERRORS = ("attachError", "detachError")


def _validate_source(source: Object) -> Errors:
    detail = "must specify exactly one of inlineVolumeSpec and persistentVolumeName"
    if not source:
        yield required("spec.source", detail)
    elif len(source) > 1:
        yield forbidden("spec.source", detail)
    elif "inlineVolumeSpec" in source:
        yield from validate_inline_spec(source["inlineVolumeSpec"], "spec.source.inlineVolumeSpec")
    elif not source["persistentVolumeName"]:
        detail = "must specify non empty persistentVolumeName"
        yield required("spec.source.persistentVolumeName", detail)


def _validate_spec(spec: Object) -> Errors:
    yield from present("spec.attacher", spec["attacher"])
    yield from _validate_source(spec["source"])
    yield from named("spec.nodeName", spec["nodeName"], names.dns_subdomain)


def _validate(attachment: Object) -> Errors:
    spec = attachment["spec"]
    yield from _validate_spec(spec)
    yield from validate_driver_name(spec["attacher"], "spec.attacher")
    volume = spec["source"].get("persistentVolumeName")
    yield from named("spec.source.persistentVolumeName", volume, names.dns_subdomain)


def _validate_update(new: Object, old: Object) -> Errors:
    yield from _validate_spec(new["spec"])
    yield from immutable("spec", laid_out(new["spec"], _SPEC), laid_out(old["spec"], _SPEC))


def _prepare_status(new: Object, old: Object, _: Occasion) -> Object:
    """Error codes belong to a feature that is off by default."""
    for key in _ERRORS:
        new = put(new, ("status", key, "errorCode"), None)
    return with_old_metadata(new, old)


def _validate_status(new: Object, _: Object) -> Errors:
    status = new["status"]
    if annotations_size(status.get("attachmentMetadata", {})) > MOST_BYTES:
        yield too_long("status.attachmentMetadata", MOST_BYTES)
    for key in _ERRORS:
        if most_bytes("", dig(status, key, "message"), 1024):
            yield too_long(f"status.{key}.message", MOST_BYTES)


V1 = Rules(
    defaults=PERSISTENT_SOURCE_DEFAULTS,
    validate=_validate,
    validate_update=_validate_update,
    facets={
        "status": Facet(
            prepare=_prepare_status, validate=_validate_status, unowned=(("metadata",), ("spec",))
        )
    },
    update_needs_version=True,
    returns_deleted=True,
    table=Table(
        (
            NAME,
            Column("Attacher", lambda obj, _: obj["spec"]["attacher"], format="name"),
            Column("PV", lambda obj, _: obj["spec"]["source"].get("persistentVolumeName", "")),
            Column("Node", lambda obj, _: obj["spec"]["nodeName"]),
            Column("Attached", lambda obj, _: obj["status"]["attached"], "boolean"),
            AGE,
        )
    ),
)
