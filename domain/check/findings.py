"""A refusal or a warning, split into what can be said of single lines of a file."""

import re
from typing import NamedTuple

from ..codec.manifests import Manifest
from ..json_types import Object
from ..objects.paths import dig

_UNKNOWN_FIELD = r'unknown field "((?:[^"\\]|\\.)*)"'
_REPEATED_KEY = r"line (\d+): (key .* already set in map)"
_WRONG_TYPE = r"cannot unmarshal .* into Go struct field \w*\.(\S+) of type"
_OPENS_WITH_A_PATH = r"((?:metadata|spec|data|status|template|subsets|webhooks)\b[^\s:,]*)"


class Finding(NamedTuple):
    line: int
    text: str


def of_refusal(manifest: Manifest, status: Object) -> list[Finding]:
    message = status.get("message", "")
    causes = dig(status, "details", "causes") or ()
    if causes and all(cause.get("field") for cause in causes):
        found = (
            Finding(manifest.line_of(c["field"]), f"{c['field']}: {c.get('message', '')}")
            for c in causes
        )
        return list(dict.fromkeys(found))
    if "strict decoding error: " in message:
        repeated = [Finding(int(m[1]), m[2]) for m in re.finditer(_REPEATED_KEY, message)]
        unknown = re.finditer(_UNKNOWN_FIELD, message)
        return repeated + [Finding(manifest.line_of(m[1]), m[0]) for m in unknown]
    wrong_type = re.search(_WRONG_TYPE, message)
    return [
        Finding(
            _line_of_any_item(manifest, wrong_type[1]) if wrong_type else manifest.line, message
        )
    ]


def _line_of_any_item(manifest: Manifest, path: str) -> int:
    """Type errors name no indexes, so this follows a path for as long as lists have one item."""
    value, place = manifest.object, ""
    for key in path.split("."):
        if isinstance(value, list) and len(value) == 1:
            value, place = value[0], f"{place}[0]"
        if not isinstance(value, dict):
            break
        if key in value:  # other steps name inlined structs
            value, place = value[key], f"{place}.{key}"
    return manifest.line_of(place.removeprefix("."))


def of_warning(manifest: Manifest, warning: str) -> Finding:
    path = re.match(_OPENS_WITH_A_PATH, warning)
    return Finding(manifest.line_of(path[1]) if path else manifest.line, warning)
