"""Where the facts about the built-in types come from."""

from collections.abc import Hashable, Mapping
from typing import Protocol

from ..domain.json_types import Json


class SchemaSource(Hashable, Protocol):
    """Clusters that have the same source share what is compiled from it."""

    def digest(self, name: str) -> Json:
        """The digest of a package such as `apps.v1`, or `version`, `resources` or `startup`.

        Repeated calls are cheap and give the same value, which nobody may change.
        """

    def descriptions(self, type_name: str) -> Mapping[str, str]:
        """Prose for a type such as `apps.v1.Deployment`: by field, and its own under `""`.

        Whatever is unknown is left out.
        """
