"""Tolerations of taints."""

from collections.abc import Sequence

from ....json_types import Object
from ....objects import names
from ....objects.field_errors import Errors, invalid, invalid_each, not_supported

TAINT_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")


def validate_tolerations(tolerations: Sequence[Object], path: str) -> Errors:
    for index, toleration in enumerate(tolerations):
        yield from _toleration(toleration, f"{path}[{index}]")


def _toleration(toleration: Object, path: str) -> Errors:
    operator, value = toleration.get("operator", ""), toleration.get("value", "")
    effect, at = toleration.get("effect", ""), f"{path}.operator"
    if key := toleration.get("key"):
        yield from invalid_each(f"{path}.key", key, names.qualified_name(key))
    elif operator != "Exists":
        detail = (
            'operator must be Exists when `key` is empty, which means "match all values and '
            'all keys"'
        )
        yield invalid(at, operator, detail)
    if "tolerationSeconds" in toleration and effect != "NoExecute":
        detail = "effect must be 'NoExecute' when `tolerationSeconds` is set"
        yield invalid(f"{path}.effect", effect, detail)
    if operator in ("Equal", ""):
        if problems := names.label_value(value):
            yield invalid(at, value, ";".join(problems))
    elif operator != "Exists":
        yield not_supported(at, operator, ("Equal", "Exists"))
    elif value:
        yield invalid(at, value, "value must be empty when `operator` is 'Exists'")
    if effect and effect not in TAINT_EFFECTS:
        yield not_supported(f"{path}.effect", effect, TAINT_EFFECTS)


def covers(wide: Object, narrow: Object) -> bool:
    """Whether `wide` tolerates every taint that `narrow` does, for at least as long."""
    if wide == narrow:
        return True
    exists = wide.get("operator") == "Exists"
    if wide.get("key") != narrow.get("key") and ("key" in wide or not exists):
        return False
    if "effect" in wide and wide["effect"] != narrow.get("effect"):
        return False
    if wide.get("effect") == "NoExecute" and "tolerationSeconds" in wide:
        seconds = narrow.get("tolerationSeconds")
        if seconds is None or seconds > wide["tolerationSeconds"]:
            return False
    return exists or (
        wide.get("operator", "Equal") == narrow.get("operator") == "Equal"
        and wide.get("value") == narrow.get("value")
    )


def merge_tolerations(first: Sequence[Object], second: Sequence[Object]) -> list[Object]:
    """Both lists in order, less each toleration that another one covers."""
    every = [*first, *second]
    kept: list[Object] = []
    for index, toleration in enumerate(every):
        rivals = kept + [later for later in every[index + 1 :] if later != toleration]
        if not any(covers(rival, toleration) for rival in rivals):
            kept.append(toleration)
    return kept
