"""The downward API: what environment variables and volumes may say about their own pod."""

from collections.abc import Sequence

from ....json_types import Object
from ....objects import names
from ....objects.field_errors import Errors, invalid, invalid_each, not_supported, required
from .resources import HUGE_PAGES

ENV_FIELDS = (
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
)
VOLUME_FIELDS = (
    "metadata.annotations",
    "metadata.labels",
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
)
_MAPS = ("metadata.annotations", "metadata.labels")
_NEVER_EXPOSED = ("spec.restartPolicy", "spec.schedulerName", "status.phase")
_KNOWN_FIELDS = (*ENV_FIELDS, *VOLUME_FIELDS, *_NEVER_EXPOSED)
_SIDES = ("limits", "requests")
_BYTES = ("1", *(f"1{unit}" for unit in "kMGTPE"), *(f"1{unit}i" for unit in "KMGTPE"))
# By resource, its divisors and the words for it.
_DIVISORS = {
    "cpu": (("1m", "1"), "1m and 1", "cpu resource"),
    "ephemeral-storage": (_BYTES, ", ".join(_BYTES), "local ephemeral storage resource"),
    "memory": (_BYTES, ", ".join(_BYTES), "memory resource"),
}
_PAGE_DIVISORS = (_BYTES, ", ".join(_BYTES), "hugepages resource")
_RESOURCES = tuple(f"{side}.{name}" for side in _SIDES for name in _DIVISORS)


def validate_field_selector(selector: Object, path: str, *, volume: bool = False) -> Errors:
    version, field = selector.get("apiVersion"), selector["fieldPath"]
    allowed: Sequence[str] = VOLUME_FIELDS if volume else ENV_FIELDS
    if version == "v1" and field in allowed:
        return
    at = f"{path}.fieldPath"
    whole, bracket, key = field.removesuffix("']").partition("['")
    subscripted = field.endswith("']") and bracket and whole
    if not version:
        yield required(f"{path}.apiVersion")
    elif not field:
        yield required(at)
    elif version != "v1":
        yield invalid(at, field, f"error converting fieldPath: unsupported pod version: {version}")
    elif subscripted and whole in _MAPS:
        key = key.lower() if whole == "metadata.annotations" else key
        yield from invalid_each(path, key, names.qualified_name(key))
    elif subscripted:
        detail = f"field label does not support subscript: {field}"
        yield invalid(at, field, f"error converting fieldPath: {detail}")
    elif field == "spec.host":
        if volume:
            yield not_supported(at, "spec.nodeName", allowed)
    elif field in _KNOWN_FIELDS:
        yield not_supported(at, field, allowed)
    else:
        yield invalid(at, field, f"error converting fieldPath: field label not supported: {field}")


def validate_resource_selector(selector: Object, path: str, *, volume: bool = False) -> Errors:
    resource, divisor = selector["resource"], selector.get("divisor", "0")
    side, _, name = resource.partition(".")
    paged = side in _SIDES and name.startswith(HUGE_PAGES)
    if volume and "containerName" not in selector:
        yield required(f"{path}.containerName")
    elif not resource:
        yield required(f"{path}.resource")
    elif resource not in _RESOURCES and not paged:
        yield not_supported(f"{path}.resource", resource, _RESOURCES)
    if divisor != "0" and (paged or resource in _RESOURCES):
        divisors, listed, what = _DIVISORS.get(name, _PAGE_DIVISORS)
        if divisor not in divisors:
            detail = f"only divisor's values {listed} are supported with the {what}"
            yield invalid(f"{path}.divisor", resource, detail)
