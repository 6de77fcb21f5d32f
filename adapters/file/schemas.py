"""The digests that ship with the package."""

import os
from collections.abc import Mapping

import orjson

from ...domain.json_types import Json

# `os.path`, because importing pathlib or importlib.resources would add to every start.
_FOLDER = os.path.join(os.path.dirname(__file__), "digests")  # noqa: PTH118, PTH120


class PackagedSchemas:
    def __init__(self) -> None:
        self._digests: dict[str, Json] = {}

    def digest(self, name: str) -> Json:
        if name not in self._digests:
            with open(f"{_FOLDER}/{name}.json", "rb") as file:  # noqa: PTH123
                self._digests[name] = orjson.loads(file.read())
        return self._digests[name]

    def descriptions(self, type_name: str) -> Mapping[str, str]:
        from .descriptions import descriptions_of

        return descriptions_of(type_name)


PACKAGED = PackagedSchemas()
