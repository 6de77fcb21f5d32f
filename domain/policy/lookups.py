"""Which of several objects a `Lookup` means."""

from collections.abc import Iterable

from ..json_types import Object
from ..objects.paths import dig, put
from .needs import Lookup
from .values import as_text


def _place(obj: Object) -> tuple[str, str]:
    namespace, name = (str(dig(obj, "metadata", key) or "") for key in ("namespace", "name"))
    return namespace, name


def _matches(lookup: Lookup, obj: Object) -> bool:
    namespace, name = _place(obj)
    if lookup.namespace not in ("", namespace):
        return False
    if lookup.name:
        return name == lookup.name
    labels = dig(obj, "metadata", "labels")
    pairs = labels.items() if type(labels) is dict else ()
    return lookup.selector.matches({key: as_text(value) or "" for key, value in pairs})


def first_match(lookup: Lookup, objects: Iterable[Object], home: str = "") -> Object | None:
    """Of objects of the right kind. `home` is the namespace of those that name none."""
    located = (
        put(obj, ("metadata", "namespace"), home) if home and not _place(obj)[0] else obj
        for obj in objects
    )
    return min((obj for obj in located if _matches(lookup, obj)), key=_place, default=None)
