"""Lists of conditions, as controllers keep them in a status.

For one condition of a whole object, see `kinds.conditions`.
"""

from collections.abc import Sequence

from ..json_types import Object


def find_condition(conditions: Sequence[Object], type_: str) -> Object | None:
    return next((each for each in conditions if each["type"] == type_), None)


def without_condition(conditions: Sequence[Object], type_: str) -> list[Object]:
    return [each for each in conditions if each["type"] != type_]


def set_condition(conditions: Sequence[Object], new: Object) -> list[Object]:
    """Put `new` last, unless one of its type already has its status and reason.

    The time of the last transition changes only along with the status.
    """
    old = find_condition(conditions, new["type"])
    if old is not None and old["status"] == new["status"]:
        if old.get("reason") == new.get("reason"):
            return list(conditions)
        new = {**new, "lastTransitionTime": old.get("lastTransitionTime")}
    return [*without_condition(conditions, new["type"]), new]
