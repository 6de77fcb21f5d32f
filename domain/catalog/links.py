"""Objects as the catalog's HTTP API shows them: with an `id` and `links`."""

from ..json_types import Json, Object
from ..objects.paths import dig, without
from .access import allows
from .addresses import Address

_ADDED = ("id", "links")
_EVENTS = {"ADDED": "resource.create", "MODIFIED": "resource.change", "DELETED": "resource.remove"}


def shown(obj: Object, at: Address, server: str) -> Object:
    """An object's own `id` or `links` gets an underscore. `server` is the cluster's address."""
    name, namespace = dig(obj, "metadata", "name"), dig(obj, "metadata", "namespace")
    if not name:  # a review, or the Status of a deletion
        return obj
    links = {"view": server + at.served.path(namespace, name)}
    if allows(at.schema, "update", namespace, name):
        links["update"] = links["view"]
    identity = {"apiVersion": at.served.api_version, "kind": at.served.kind}
    own = {f"_{key}" if key in _ADDED else key: value for key, value in obj.items()}
    return {"id": f"{namespace}/{name}" if namespace else name, "links": links} | identity | own


def was_shown(body: Json) -> bool:
    return isinstance(dig(body, "links", "view"), str) and "id" in body


def as_stored(obj: Object) -> Object:
    """Undoes `shown`, for an object that is sent back."""
    restored = {key: obj[f"_{key}"] for key in _ADDED if f"_{key}" in obj}
    return without(obj, *_ADDED, *(f"_{key}" for key in _ADDED)) | restored


def collection(data: list[Object]) -> Object:
    return {"type": "collection", "data": data}


def shown_list(page: Object, at: Address, server: str) -> Object:
    more = {
        "revision": dig(page, "metadata", "resourceVersion"),
        "continue": dig(page, "metadata", "continue"),
    }
    items = [shown(item, at, server) for item in page.get("items") or ()]
    return collection(items) | {key: value for key, value in more.items() if value}


def shown_event(event: Object, at: Address, server: str) -> Object | None:
    """A watch's event under Steve's names. A bookmark is none."""
    about, obj = {"resourceType": at.schema["id"]}, event["object"]
    if event["type"] == "ERROR":
        return {"name": "resource.error"} | about | {"data": obj}
    if event["type"] not in _EVENTS:
        return None
    content = {"revision": dig(obj, "metadata", "resourceVersion"), "data": shown(obj, at, server)}
    return {"name": _EVENTS[event["type"]]} | about | content
