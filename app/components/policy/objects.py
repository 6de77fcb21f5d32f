"""Two `ObjectReader`s: one over a cluster's API, and one over objects that are at hand."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeAlias
from urllib.parse import urlencode

from ....domain.catalog.discovery import path_of
from ....domain.json_types import Object
from ....domain.objects.paths import dig, put
from ....domain.objects.wording import quote
from ....domain.policy.lookups import first_match
from ....domain.policy.needs import Lookup, Unavailable
from ....ports.kube_api import KubeApi, Request
from ...client.errors import ApiError, answer


class Served(Protocol):
    @property
    def plural(self) -> str: ...

    @property
    def namespaced(self) -> bool: ...


Discover: TypeAlias = Callable[[str, str], Served | None]


def _unknown(api_version: str, kind: str) -> Unavailable:
    return Unavailable(f"no matches for kind {quote(kind)} in version {quote(api_version)}")


class ClusterObjects:
    """Reads anew each time, which suits a cluster in this process."""

    def __init__(self, api: KubeApi, discover: Discover) -> None:
        self._api, self._discover = api, discover

    def _served(self, api_version: str, kind: str) -> Served:
        try:
            served = self._discover(api_version, kind)
        except (ApiError, OSError) as error:
            raise Unavailable(str(error)) from None
        if served is None:
            raise _unknown(api_version, kind)
        return served

    def is_namespaced(self, api_version: str, kind: str, /) -> bool:
        return self._served(api_version, kind).namespaced

    def find(self, lookup: Lookup, /) -> Object | None:
        plural = self._served(lookup.api_version, lookup.kind).plural
        target = path_of(lookup.api_version, plural, lookup.namespace, lookup.name)
        if not lookup.name:
            target += "?" + urlencode({"labelSelector": str(lookup.selector)})
        try:
            found = answer(self._api.send(Request("GET", target)))
        except (ApiError, OSError) as error:
            if lookup.name and isinstance(error, ApiError) and error.code == 404:
                return None
            raise Unavailable(f"could not read a {lookup.kind}: {error}") from None
        first = found if lookup.name else first_match(lookup, found["items"])
        if first is None:
            return None
        named = {"apiVersion": lookup.api_version, "kind": lookup.kind} | first
        return put(named, ("metadata", "managedFields"), None)  # as in a watch cache


class GivenObjects:
    """A kind is known if it is built in, or by its definition or an object among those given."""

    def __init__(self, objects: Iterable[Object], built_in: Discover) -> None:
        self._built_in = built_in
        self._scopes: dict[tuple[str, str], bool] = {}
        self._by_type: dict[tuple[str, str], list[Object]] = {}
        self._by_name: dict[tuple[str, str, str], list[Object]] = {}
        for obj in objects:
            type_, name = (obj["apiVersion"], obj["kind"]), str(dig(obj, "metadata", "name"))
            self._by_type.setdefault(type_, []).append(obj)
            self._by_name.setdefault((*type_, name), []).append(obj)
        for type_, some in self._by_type.items():
            self._scopes[type_] = any(dig(obj, "metadata", "namespace") for obj in some)
        for each in self._by_type.get(("apiextensions.k8s.io/v1", "CustomResourceDefinition"), ()):
            self._define(each.get("spec") or {})

    def _define(self, spec: Object) -> None:
        for version in spec.get("versions") or ():
            type_ = f"{spec.get('group')}/{dig(version, 'name')}", dig(spec, "names", "kind")
            self._scopes[type_] = spec.get("scope") == "Namespaced"

    def is_namespaced(self, api_version: str, kind: str, /) -> bool:
        if served := self._built_in(api_version, kind):
            return served.namespaced
        if (api_version, kind) not in self._scopes:
            raise _unknown(api_version, kind)
        return self._scopes[api_version, kind]

    def find(self, lookup: Lookup, /) -> Object | None:
        type_ = lookup.api_version, lookup.kind
        some = self._by_name.get((*type_, lookup.name)) if lookup.name else self._by_type.get(type_)
        return first_match(lookup, some or (), "default" if self.is_namespaced(*type_) else "")
