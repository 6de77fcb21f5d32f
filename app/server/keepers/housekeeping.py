"""Writes that the server makes for itself. They skip admission, so a lock may be held over them.

They follow from a client's write that is stored already, so one that the journal refuses is not an
error here: the keeper goes on, and is asked to `mend` later.
"""

from collections.abc import Callable
from contextlib import suppress

from ....domain.json_types import Object
from ....domain.objects.deletion import is_released
from ....domain.objects.paths import with_metadata
from ....domain.objects.user import API_SERVER, API_SERVER_MANAGER
from ....domain.patch.managers import track_update
from ..call import Call
from ..catalog.resource_type import ResourceType
from ..plane import Plane
from ..store.store import NotStored, Stale
from ..verbs.views import view_of


def _tracked(
    plane: Plane, type_: ResourceType, subresource: str, old: Object, new: Object
) -> Object:
    writer = view_of(Call(plane, API_SERVER, type_, subresource=subresource)).writer(
        API_SERVER_MANAGER
    )
    return track_update(writer, old, new, None)


def insert(plane: Plane, type_: ResourceType, obj: Object) -> bool:
    """Store a whole, valid object, unless its name is taken."""
    obj = _tracked(plane, type_, "", type_.blank, obj)
    obj = with_metadata(obj, uid=plane.new_uid(), creationTimestamp=plane.now())
    with suppress(Stale, NotStored):
        plane.store.swap(type_.collection, None, type_.draft(obj))
        return True
    return False


def amend(
    plane: Plane,
    type_: ResourceType,
    name: str,
    change: Callable[[Object], Object | None],
    *,
    namespace: str = "",
    subresource: str = "",
    tracked: bool = False,
) -> Object | None:
    """Put `change` of the object in its place, and return what is then stored.

    The object is removed if `change` gives None, or lifts the last finalizer of a deleted object.
    A change that is `tracked` has recorded its own ownership.
    """
    while record := plane.store.get(type_.collection, namespace, name):
        old = type_.load(record)
        new = change(old)
        if new == old:
            return old
        try:
            if new is None or is_released(new, old):
                plane.store.remove(type_.collection, record)
                return None
            new = new if tracked else _tracked(plane, type_, subresource, old, new)
            stored = plane.store.swap(type_.collection, record, type_.draft(new))
            return with_metadata(new, resourceVersion=str(stored.revision))
        except Stale:
            continue
        except NotStored:
            return old if new is None or is_released(new, old) else new
    return None
