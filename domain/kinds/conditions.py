"""Reading and setting one entry of `status.conditions`."""

from ..json_types import Object
from ..objects.paths import dig, put


def condition_of(obj: Object, type_: str) -> Object | None:
    conditions = dig(obj, "status", "conditions") or ()
    return next((each for each in conditions if each.get("type") == type_), None)


def holds(obj: Object, type_: str) -> bool:
    conditions = dig(obj, "status", "conditions") or ()
    return any(each["type"] == type_ and each["status"] == "True" for each in conditions)


def with_condition(obj: Object, condition: Object, now: str) -> Object:
    """The time of the last transition changes only along with the condition's status."""
    old = condition_of(obj, condition["type"])
    since = old["lastTransitionTime"] if old and old.get("status") == condition["status"] else now
    new = {**condition, "lastTransitionTime": since}
    conditions = dig(obj, "status", "conditions") or []
    merged = [new if each is old else each for each in conditions] if old else [*conditions, new]
    return put(obj, ("status", "conditions"), merged)
