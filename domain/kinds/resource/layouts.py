"""How the server prints the parts of a claim that may not change."""

from ...json_types import Object
from ...objects.field_errors import FieldError, invalid
from ..layouts import NODE_SELECTOR, Layout, laid_out

_TOLERATION = {"key": "", "operator": "", "value": "", "effect": "", "tolerationSeconds": None}
_CHOICE = {
    "deviceClassName": "",
    "selectors": {"cel=CEL": {"expression": ""}},
    "allocationMode": "",
    "count": 0,
}
_EXTRAS = {"tolerations": _TOLERATION, "capacity": None}
_CONFIGURATION = {"requests": None, "opaque": {"driver": "", "parameters": None}}

CLAIM_SPEC: Layout = {
    "devices": {
        "requests": {
            "name": "",
            "exactly": {**_CHOICE, "adminAccess": None, **_EXTRAS},
            "firstAvailable": {"name": "", **_CHOICE, **_EXTRAS},
        },
        "constraints": dict.fromkeys(("requests", "matchAttribute", "distinctAttribute")),
        "config": _CONFIGURATION,
    }
}
ALLOCATION: Layout = {
    "devices": {
        "results": {
            **dict.fromkeys(("request", "driver", "pool", "device", "adminAccess")),
            "tolerations": _TOLERATION,
            **dict.fromkeys(("bindingConditions", "bindingFailureConditions")),
            **dict.fromkeys(("shareID", "consumedCapacity")),
        },
        "config": {"source": "", **_CONFIGURATION},
    },
    "nodeSelector": NODE_SELECTOR,
    "allocationTimestamp": None,
}
# The server prints no values for the parts of a device's identity.
DEVICE_IDENTITY: Object = {"Driver": {}, "Pool": {}, "Device": {}, "ShareID": {}}


def unchanged(path: str, new: Object, old: Object, layout: Layout) -> list[FieldError]:
    return [] if new == old else [invalid(path, laid_out(new, layout), "field is immutable")]
