"""A quota's status, counted afresh from the objects of its namespace."""

from collections.abc import Iterable, Mapping, Sequence

from ...json_types import Object
from ...kinds.core.pods.resources import amounts_of
from ...objects.paths import dig, put
from .scopes import in_scope
from .usage import PODS, resource_of, total, usage_of, whole, written_off_at


def counted_resources(quota: Object) -> list[str]:
    names = quota["spec"].get("hard", ())
    return sorted({resource for name in names if (resource := resource_of(name))})


def recounted(quota: Object, objects: Mapping[str, Sequence[Object]], now: float) -> Object:
    """The quota with its true status: the very same object if that is what it has.

    `objects` are by resource. What is known of a resource that it lacks stays as it is.
    """
    hard = quota["spec"].get("hard", {})
    before = amounts_of(dig(quota, "status", "used"))
    found = total(
        usage_of(resource, obj, now)
        for resource in counted_resources(quota)
        for obj in objects.get(resource, ())
        if in_scope(quota, resource, obj)
    )
    used = {name: amount for name, amount in before.items() if name in hard}
    used |= {name: found.get(name, whole(0)) for name in hard if resource_of(name) in objects}
    if used == before and is_in_force(quota):
        return quota
    status = {"hard": hard, "used": {name: str(amount) for name, amount in used.items()}}
    return put(quota, ("status",), {key: value for key, value in status.items() if value})


def is_in_force(quota: Object) -> bool:
    """Whether the limits of the status, which are those that count, are those of the spec."""
    return amounts_of(quota["spec"].get("hard")) == amounts_of(dig(quota, "status", "hard"))


def next_write_off(objects: Mapping[str, Iterable[Object]], now: float) -> float | None:
    """The last moment up to which a count of these objects stays true by itself."""
    moments = map(written_off_at, objects.get(PODS, ()))
    return min((each for each in moments if each is not None and each >= now), default=None)


def uses_the_same(quota: Object, resource: str, old: Object, new: Object, now: float) -> bool:
    """Whether a change to an object leaves the quota as it is, now and later."""
    before, after = (
        (in_scope(quota, resource, obj), usage_of(resource, obj, now), written_off_at(obj))
        for obj in (old, new)
    )
    return before == after
