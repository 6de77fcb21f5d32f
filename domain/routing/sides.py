"""Which side of a hybrid something belongs to."""

from collections.abc import Iterable, Iterator

from returns.result import Failure, Result, Success

from ..json_types import Json
from ..objects.names import dns_label, dns_subdomain
from ..objects.paths import dig
from .target import api_version_of


class LocalVersions:
    """The group versions that are served locally, spelled as in `apiVersion`."""

    def __init__(self, api_versions: Iterable[str]) -> None:
        self._all = frozenset(api_versions)
        self.groups = frozenset(each.rpartition("/")[0] for each in self._all)

    def __contains__(self, api_version: object) -> bool:
        return api_version in self._all

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._all))

    def hold_path(self, path: str) -> bool:
        """Whether a decoded path is a local prefix, or continues one after a slash."""
        return api_version_of(path) in self._all

    def hold_definition(self, definition: Json) -> bool:
        return any(each in self._all for each in api_versions_of(definition))

    def may_hold_definition(self, name: str) -> bool:
        """A definition is named after its group, but not after its versions."""
        group = name.partition(".")[2]
        return bool(group) and group in self.groups


def api_versions_of(definition: Json) -> list[str]:
    """Those of a CustomResourceDefinition that may not have been validated."""
    group, versions = dig(definition, "spec", "group"), dig(definition, "spec", "versions")
    return [f"{group}/{dig(v, 'name')}" for v in versions] if isinstance(versions, list) else []


def parse_local_versions(names: Iterable[str]) -> Result[LocalVersions, str]:
    names = list(names)
    for name in names:
        group, _, version = name.partition("/")
        if name != "v1" and (dns_subdomain(group) or dns_label(version) or group == "core"):
            return Failure(f"a local group version is like apps/v1, or v1 for core, not {name!r}")
    return Success(LocalVersions(names))
