"""Everything that one cluster serves: the built-in types and those of its definitions."""

from collections.abc import Sequence
from threading import Lock

from ....domain.json_types import Object
from .built_in import BuiltIns
from .group_version import GroupVersion
from .resource_type import ResourceType


def _version_order(api_version: str) -> tuple[object, ...]:
    from ....domain.kinds.apiextensions.serving import version_rank

    group, _, version = api_version.rpartition("/")
    return group, *version_rank(version)


class Catalog:
    """Readers take no lock: a change replaces the dictionaries."""

    def __init__(self, built_ins: BuiltIns) -> None:
        self.built_ins = built_ins
        self._custom: dict[str, GroupVersion] = {}
        self._defined: dict[str, Sequence[ResourceType]] = {}
        self._lock = Lock()
        self.in_code: Sequence[ResourceType] = ()
        # Clients see none of these group versions, though the server itself still uses them.
        self.hidden: frozenset[str] = frozenset()
        self.reported_version: Object | None = None

    def group_version(self, api_version: str) -> GroupVersion | None:
        return self.built_ins.group_version(api_version) or self._custom.get(api_version)

    def offered(self, api_version: str) -> GroupVersion | None:
        return None if api_version in self.hidden else self.group_version(api_version)

    def group_versions(self) -> list[GroupVersion]:
        """In the order of discovery."""
        names = self.built_ins.api_versions + sorted(self._custom, key=_version_order)
        return [served for name in dict.fromkeys(names) if (served := self.offered(name))]

    def type(self, api_version: str, plural: str) -> ResourceType:
        """A type that is known to be served."""
        served = self.group_version(api_version)
        if served is None:
            raise KeyError(api_version)
        return served.types[plural]

    def type_of_kind(self, api_version: str, kind: str) -> ResourceType | None:
        served = self.group_version(api_version)
        return next((t for t in served.types.values() if t.kind == kind), None) if served else None

    def defined(self, resource: str) -> Sequence[ResourceType]:
        """The served versions of the definition named `resource`."""
        return self._defined.get(resource, ())

    def inherit(self, parent: "Catalog") -> None:
        """Serve what `parent` has from definitions."""
        with parent._lock:
            self._custom, self._defined, coded = parent._custom, parent._defined, parent.in_code
        for type_ in coded:
            self.define(type_.resource, [])

    def define(self, resource: str, types: Sequence[ResourceType]) -> None:
        """Serve `types` in place of whatever the definition named `resource` had before."""
        with self._lock:
            others = [type_ for type_ in self.in_code if type_.resource != resource]
            self.in_code = others + [type_ for type_ in types if type_.in_code]
            self._replace(resource, types)

    def _replace(self, resource: str, types: Sequence[ResourceType]) -> None:
        from .custom_routes import CustomGroupVersion

        custom = dict(self._custom)
        for api_version in dict.fromkeys(t.api_version for t in (*self.defined(resource), *types)):
            before = custom.pop(api_version, GroupVersion(api_version, ())).types.values()
            members = [type_ for type_ in before if type_.resource != resource]
            members += [type_ for type_ in types if type_.api_version == api_version]
            if members:
                members.sort(key=lambda type_: type_.plural)
                custom[api_version] = CustomGroupVersion(api_version, members)
        defined = self._defined | {resource: types}
        if not types:
            del defined[resource]
        self._custom, self._defined = custom, defined
