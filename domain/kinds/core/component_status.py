"""ComponentStatus, which is only ever read."""

from ...json_types import Object
from ..rules import Rules
from ..tables import NAME, Column, Table


def _health(component: Object) -> Object:
    return next((c for c in component.get("conditions", ()) if c["type"] == "Healthy"), {})


def _status(component: Object, _: float) -> str:
    if not (health := _health(component)):
        return "Unknown"
    return "Healthy" if health["status"] == "True" else "Unhealthy"


V1 = Rules(
    table=Table(
        (
            NAME,
            Column("Status", _status),
            Column("Message", lambda component, _: _health(component).get("message", "")),
            Column("Error", lambda component, _: _health(component).get("error", "")),
        )
    ),
    deprecation="v1 ComponentStatus is deprecated in v1.19+",
)
