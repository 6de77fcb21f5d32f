"""Requests about objects of any type, answered by the server and never by a cache."""

import orjson

from ....domain.catalog.discovery import Served
from ....domain.json_types import Json, Object
from ....ports.kube_api import Request, Response
from ...client.errors import ApiError, answer
from ...runtime.cache import name_of
from ...runtime.effects import Steps
from ...runtime.kube import Kube

_METADATA = "application/json;as=PartialObjectMetadata{};g=meta.k8s.io;v=v1,application/json"


def _ask(
    kube: Kube, method: str, path: str, body: Object | None = None, view: str = ""
) -> Steps[Json]:
    headers = {"Accept": _METADATA.format(view)} if method == "GET" else {}
    if body is not None:
        media = "merge-patch+json" if method == "PATCH" else "json"
        headers["Content-Type"] = f"application/{media}"
    request = Request(method, path, b"" if body is None else orjson.dumps(body), headers)
    response: Response = yield kube.send(request)
    # A warning that a type is deprecated is for those who use it, not for one who visits them all.
    headers = {"Content-Type": response.headers.text("Content-Type")}
    return answer(Response(response.status, headers, response.body, response.stream))


def _typed(served: Served, obj: Object) -> Object:
    return obj | {"apiVersion": served.api_version, "kind": served.kind}


def _is_missing(error: ApiError, name: str) -> bool:
    """A type that is no longer served gives 404 too, which says nothing about the object."""
    return error.code == 404 and (error.status.get("details") or {}).get("name") == name


def current(kube: Kube, resource: str, name: tuple[str, str]) -> Steps[Object | None]:
    try:
        found: Object = yield kube.get(resource, name[1], namespace=name[0] or None)
    except ApiError as error:
        if not _is_missing(error, name[1]):
            raise
        return None
    return found


def metadata_of(kube: Kube, served: Served, namespace: str, name: str) -> Steps[Object | None]:
    try:
        return _typed(served, (yield from _ask(kube, "GET", served.path(namespace, name))))
    except ApiError as error:
        if not _is_missing(error, name):
            raise
        return None


def metadata_in(kube: Kube, served: Served, namespace: str) -> Steps[list[Object]]:
    """No namespace means all."""
    page = yield from _ask(kube, "GET", served.path(namespace), view="List")
    return [_typed(served, obj) for obj in page.get("items") or ()]


def _change(kube: Kube, method: str, served: Served, obj: Object, body: Object) -> Steps[None]:
    namespace, name = name_of(obj)
    try:
        yield from _ask(kube, method, served.path(namespace, name), body)
    except ApiError as error:
        if not _is_missing(error, name):
            raise


def patch(kube: Kube, served: Served, obj: Object, merge_patch: Object) -> Steps[None]:
    """An object that has gone needs none."""
    yield from _change(kube, "PATCH", served, obj, merge_patch)


def delete_as_seen(
    kube: Kube, served: Served, obj: Object, propagation: str = "Background"
) -> Steps[None]:
    """Conflicts if the object is no longer what was seen."""
    seen = {key: obj["metadata"][key] for key in ("uid", "resourceVersion")}
    options = {"propagationPolicy": propagation, "preconditions": seen}
    yield from _change(kube, "DELETE", served, obj, options)


def delete_all(kube: Kube, served: Served, namespace: str, objects: list[Object]) -> Steps[None]:
    """`objects` are those of the namespace, for a type that can only be deleted one by one."""
    options = {"propagationPolicy": "Background"}
    if "deletecollection" in served.verbs:
        yield from _ask(kube, "DELETE", served.path(namespace), options)
    else:
        for obj in objects:
            yield from _change(kube, "DELETE", served, obj, options)
