"""PriorityClass."""

from ...json_types import Object
from ...objects.field_errors import Errors, forbidden, immutable
from ..checks import required_one_of
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table

SYSTEM_PRIORITIES = {
    "system-node-critical": 2_000_001_000,
    "system-cluster-critical": 2_000_000_000,
}
_HIGHEST = 1_000_000_000


def _unlike_system_class(name: str, priority: Object) -> str | None:
    if name not in SYSTEM_PRIORITIES:
        return f"{name} is not a known system priority class"
    if priority["value"] != SYSTEM_PRIORITIES[name]:
        return f"value of {name} PriorityClass must be {SYSTEM_PRIORITIES[name]}"
    if priority.get("globalDefault"):
        return f"globalDefault of {name} PriorityClass must be false"
    return None


def _validate(priority: Object) -> Errors:
    name = priority["metadata"].get("name", "")
    if name.startswith("system-"):
        if problem := _unlike_system_class(name, priority):
            rule = "priority class names with 'system-' prefix are reserved for system use only"
            yield forbidden("metadata.name", f"{rule}. error: {problem}")
    elif priority["value"] > _HIGHEST:
        yield forbidden("value", f"maximum allowed value of a user defined priority is {_HIGHEST}")
    policies = ("PreemptLowerPriority", "Never")
    yield from required_one_of("preemptionPolicy", priority["preemptionPolicy"], policies)


def _validate_update(new: Object, old: Object) -> Errors:
    if new["value"] != old["value"]:
        yield forbidden("value", "may not be changed in an update.")
    yield from immutable("preemptionPolicy", new["preemptionPolicy"], old["preemptionPolicy"])


V1 = Rules(
    defaults={"scheduling.v1.PriorityClass": {"preemptionPolicy": "PreemptLowerPriority"}},
    generation=lambda _: None,
    name_on_update=False,
    validate=_validate,
    validate_update=_validate_update,
    table=Table(
        (
            NAME,
            Column("Value", lambda priority, _: priority["value"], "integer"),
            Column("Global-Default", lambda priority, _: "globalDefault" in priority, "boolean"),
            AGE,
            Column("PreemptionPolicy", lambda priority, _: priority["preemptionPolicy"]),
        )
    ),
)
