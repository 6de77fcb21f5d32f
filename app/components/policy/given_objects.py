"""An `ObjectReader` over objects that are at hand, with no cluster."""

from collections.abc import Callable, Iterable

from ....domain.json_types import Object
from ....domain.objects.paths import dig
from ....domain.objects.wording import quote
from ....domain.policy.lookups import first_match
from ....domain.policy.needs import Lookup, Unavailable


class GivenObjects:
    """A kind is known if it is built in, or by its definition or an object among those given."""

    def __init__(
        self, objects: Iterable[Object], built_in: Callable[[str, str], bool | None]
    ) -> None:
        """`built_in` says whether a kind is namespaced, or None if it is not built in."""
        self._built_in = built_in
        self._scopes: dict[tuple[str, str], bool] = {}
        self._by_type: dict[tuple[str, str], list[Object]] = {}
        for obj in objects:
            self._by_type.setdefault((obj["apiVersion"], obj["kind"]), []).append(obj)
        for type_, some in self._by_type.items():
            self._scopes[type_] = any(dig(obj, "metadata", "namespace") for obj in some)
        for each in self._by_type.get(("apiextensions.k8s.io/v1", "CustomResourceDefinition"), ()):
            self._define(each.get("spec") or {})

    def _define(self, spec: Object) -> None:
        for version in spec.get("versions") or ():
            type_ = f"{spec.get('group')}/{dig(version, 'name')}", dig(spec, "names", "kind")
            self._scopes[type_] = spec.get("scope") == "Namespaced"

    def is_namespaced(self, api_version: str, kind: str, /) -> bool:
        if (namespaced := self._built_in(api_version, kind)) is not None:
            return namespaced
        if (api_version, kind) not in self._scopes:
            raise Unavailable(f"no matches for kind {quote(kind)} in version {quote(api_version)}")
        return self._scopes[api_version, kind]

    def find(self, lookup: Lookup, /) -> Object | None:
        home = "default" if self.is_namespaced(lookup.api_version, lookup.kind) else ""
        return first_match(lookup, self._by_type.get((lookup.api_version, lookup.kind), ()), home)
