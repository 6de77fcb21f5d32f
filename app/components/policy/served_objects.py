"""An `ObjectReader` that asks an API server each time."""

from collections.abc import Iterable
from urllib.parse import urlencode

from ....domain.json_types import Object
from ....domain.objects.names import path_segment
from ....domain.policy.needs import Lookup, Unavailable
from ....ports.kube_api import KubeApi, Request
from ...client.errors import ApiError, answer
from ...client.resources import Resources, Served


class ServedObjects:
    def __init__(self, api: KubeApi) -> None:
        self._api = api
        self._resources = Resources(api)

    def served(self, api_version: str, kind: str) -> Served:
        try:
            return self._resources.of_kind(api_version, kind)
        except ApiError as error:
            raise Unavailable(f"cannot read {api_version} {kind}: {error}") from None

    def is_namespaced(self, api_version: str, kind: str, /) -> bool:
        return self.served(api_version, kind).namespaced

    def find(self, lookup: Lookup, /) -> Object | None:
        served = self.served(lookup.api_version, lookup.kind)
        # Both come from an object's text, which must not be able to address anything else.
        if any(path_segment(part) for part in (lookup.namespace, lookup.name) if part):
            return None
        try:
            found = self._read(served, lookup)
        except ApiError as error:
            if error.code != 404:
                raise Unavailable(f"cannot read {served.plural}: {error}") from None
            if not error.status.get("details", {}).get("name"):  # The kind itself may be gone.
                self._resources.forget()
                self.served(lookup.api_version, lookup.kind)
            return None
        if found is None:
            return None
        found["metadata"].pop("managedFields", None)  # as in a watch cache
        return found | {"apiVersion": served.api_version, "kind": served.kind}

    def _read(self, served: Served, lookup: Lookup) -> Object | None:
        path = served.path(lookup.namespace, lookup.name)
        if lookup.name:
            return answer(self._api.send(Request("GET", path)))
        query = urlencode({"labelSelector": str(lookup.selector)})
        listed = answer(self._api.send(Request("GET", f"{path}?{query}")))
        return first_match(listed.get("items") or (), lookup)


def first_match(objects: Iterable[Object], lookup: Lookup) -> Object | None:
    """By namespace and name."""
    matches = (o for o in objects if lookup.selector.matches(o["metadata"].get("labels") or {}))
    return min(matches, key=_place, default=None)


def _place(obj: Object) -> tuple[str, str]:
    return obj["metadata"].get("namespace", ""), obj["metadata"]["name"]
