"""The `RangeAllocation` that records which blocks are in use."""

from attrs import frozen
from returns.result import Failure, Result, Success

from ..json_types import Object
from . import bitmap
from .blocks import parse_range
from .settings import Settings

NAME, KIND, PLURAL = "scc-uid", "RangeAllocation", "rangeallocations"
GROUP = "security.openshift.io"
API_VERSION = f"{GROUP}/v1"
# OpenShift releases that serve both keep the record in the first.
API_VERSIONS = ("security.internal.openshift.io/v1", API_VERSION)


@frozen
class Unusable:
    """A repair mends a damaged record. One of another range may be in another allocator's use."""

    message: str
    is_damaged: bool


def used_blocks(settings: Settings, record: Object) -> Result[int, Unusable]:
    stated = record.get("range")
    if not isinstance(stated, str) or parse_range(stated) != Success(settings.uids):
        message = (
            f"conflicting UID range: the record {NAME} has {stated or ''!r}, "
            f"and the allocator is set to '{settings.uids}'"
        )
        return Failure(Unusable(message, is_damaged=False))
    used = bitmap.decode(record.get("data"))
    if isinstance(used, Failure):
        return _damaged(used.failure())
    if used.unwrap().bit_length() > settings.uids.count:
        return _damaged("it marks blocks past the end of its range")
    return Success(used.unwrap())


def _damaged(reason: str) -> Result[int, Unusable]:
    return Failure(Unusable(f"the record {NAME} is damaged: {reason}", is_damaged=True))


def blank(api_version: str) -> Object:
    return {"apiVersion": api_version, "kind": KIND, "metadata": {"name": NAME}}


def marking(settings: Settings, record: Object, used: int) -> Object:
    """The record with exactly these blocks in use. It keeps its `resourceVersion`."""
    return record | {"range": str(settings.uids), "data": bitmap.encode(used)}


def definition() -> Object:
    """The CustomResourceDefinition, for a cluster that is not OpenShift."""
    fields = {
        "range": {"type": "string", "description": "The user ids, as START-END/SIZE."},
        "data": {
            "type": "string",
            "nullable": True,
            "description": "The blocks in use: a bitmap in base64, with block 0 in the last byte.",
        },
    }
    version = {
        "name": "v1",
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": {"type": "object", "properties": fields}},
        "additionalPrinterColumns": [{"name": "Range", "type": "string", "jsonPath": ".range"}],
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{PLURAL}.{GROUP}"},
        "spec": {
            "group": GROUP,
            "scope": "Cluster",
            "names": {"plural": PLURAL, "singular": KIND.lower(), "kind": KIND},
            "versions": [version],
        },
    }
