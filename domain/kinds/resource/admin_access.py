"""Which claims may ask for, or be given, administrative access to a device."""

from ...json_types import Object
from ...objects.field_errors import FieldError, forbidden
from ...objects.paths import dig

_LABEL = "resource.kubernetes.io/admin-access"


def _first_request(obj: Object) -> str | None:
    """For a claim or a template."""
    spec = obj["spec"].get("spec", obj["spec"])
    for index, request in enumerate(spec["devices"]["requests"] or ()):
        if dig(request, "exactly", "adminAccess"):
            return f"spec.devices.requests[{index}].adminAccess"
    return None


def _first_result(claim: Object) -> str | None:
    for index, result in enumerate(dig(claim, "status", "allocation", "devices", "results") or ()):
        if result.get("adminAccess"):
            return f"status.allocation.devices.results[{index}].adminAccess"
    return None


def validate_admin_access(new: Object, old: Object | None, namespace: Object) -> list[FieldError]:
    """Access that has been granted stays, whatever becomes of the namespace's label."""
    if dig(namespace, "metadata", "labels", _LABEL) == "true" or (old and _first_result(old)):
        return []
    path = _first_request(new) if old is None else _first_result(new)
    detail = (
        f"admin access to devices requires the `{_LABEL}: true` label on the containing namespace"
    )
    return [forbidden(path, detail)] if path else []
