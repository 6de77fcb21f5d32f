"""Sources whose files the kubelet writes: secrets, config maps, the downward API, projections."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ....json_types import Object
from ....objects.field_errors import Errors, FieldError, forbidden, invalid, required
from ....objects.wording import quote
from ..pods.downward import validate_field_selector, validate_resource_selector
from .file_paths import unreserved
from .sources import Check

_LABELS = {
    "configMap": "ConfigMap",
    "secret": "Secret",
    "downwardAPI": "DownwardAPI",
    "serviceAccountToken": "ServiceAccountToken",
}


def _mode(holder: Object, key: str, path: str) -> list[FieldError]:
    if 0 <= holder.get(key, 0) <= 0o777:
        return []
    detail = "must be a number between 0 and 0777 (octal), both inclusive"
    return [invalid(f"{path}.{key}", holder[key], detail)]


def _file_name(file: Object, path: str) -> list[FieldError]:
    at = f"{path}.path"
    return unreserved(at, file["path"]) if file["path"] else [required(at)]


def _key_file(file: Object, path: str) -> Errors:
    if not file["key"]:
        yield required(f"{path}.key")
    yield from _file_name(file, path)
    yield from _mode(file, "mode", path)


def keys_of(name_key: str) -> Check:
    """A secret or a config map, which `name_key` names."""

    def check(source: Object, path: str) -> Errors:
        if name_key not in source:
            yield required(f"{path}.{name_key}")
        yield from _mode(source, "defaultMode", path)
        for index, file in enumerate(source.get("items", ())):
            yield from _key_file(file, f"{path}.items[{index}]")

    return check


def _downward_file(file: Object, path: str) -> Errors:
    yield from _file_name(file, path)
    if "fieldRef" in file:
        yield from validate_field_selector(file["fieldRef"], f"{path}.fieldRef", volume=True)
        if "resourceFieldRef" in file:
            detail = "fieldRef and resourceFieldRef can not be specified simultaneously"
            yield invalid(path, "resource", detail)
    elif "resourceFieldRef" in file:
        at = f"{path}.resourceFieldRef"
        yield from validate_resource_selector(file["resourceFieldRef"], at, volume=True)
    else:
        yield required(path, "one of fieldRef and resourceFieldRef is required")
    yield from _mode(file, "mode", path)


def downward_api(source: Object, path: str) -> Errors:
    yield from _mode(source, "defaultMode", path)
    for file in source.get("items", ()):
        yield from _downward_file(file, path)


def _token(token: Object, path: str, volume_path: str) -> Errors:
    seconds, at = token["expirationSeconds"], f"{path}.expirationSeconds"
    if seconds < 600:
        yield invalid(at, seconds, "may not specify a duration less than 10 minutes")
    if seconds > 2**32:
        yield invalid(at, seconds, "may not specify a duration larger than 2^32 seconds")
    yield from _file_name(token, volume_path)


def _projected_files(
    key: str, projection: Object, path: str, volume_path: str, taken: set[str]
) -> Errors:
    """Adds the paths of the projection's files to `taken`."""
    downward = key == "downwardAPI"
    if not downward and "name" not in projection:
        yield required(f"{path}.name")
    for index, file in enumerate(projection.get("items", ())):
        yield from (
            _downward_file(file, path) if downward else _key_file(file, f"{path}.items[{index}]")
        )
        if file["path"] and file["path"] in taken:
            culprit = file["path"] if downward else projection.get("name", "")
            yield invalid(volume_path, culprit, "conflicting duplicate paths")
        taken.add(file["path"])


def projected(volume: Object, path: str) -> Errors:
    yield from _mode(volume, "defaultMode", path)
    taken: set[str] = set()
    for index, source in enumerate(volume["sources"] or ()):
        at = f"{path}.sources[{index}]"
        for key in ("secret", "configMap", "downwardAPI"):
            if key in source:
                yield from _projected_files(key, source[key], f"{at}.{key}", path, taken)
        if "serviceAccountToken" in source:
            yield from _token(source["serviceAccountToken"], f"{at}.serviceAccountToken", path)
        if len(source) > 1:
            yield forbidden(at, "may not specify more than 1 volume type per source")


class _File(NamedTuple):
    path: str
    origin: str = ""

    def __str__(self) -> str:
        return f"{quote(self.path)} ({self.origin})" if self.origin else quote(self.path)


class _Tree:
    """The files so far, each on the way that its path takes."""

    def __init__(self) -> None:
        self._files: list[_File] = []
        self._nodes: dict[tuple[int, str], int] = {}  # by the parent's number and a segment
        self._at: defaultdict[int, list[int]] = defaultdict(list)
        self._below: defaultdict[int, list[int]] = defaultdict(list)

    def add(self, file: _File) -> list[_File]:
        """Gives the earlier files that lie at, above or below this one."""
        node = 0
        found: list[int] = []
        for segment in file.path.split("/"):
            self._below[node].append(len(self._files))
            node = self._nodes.setdefault((node, segment), len(self._nodes) + 1)
            found += self._at.get(node, ())
        self._at[node].append(len(self._files))
        self._files.append(file)
        return [self._files[index] for index in sorted(found + self._below.get(node, []))]


def _origin(key: str, source: Object) -> str:
    if key not in ("configMap", "secret"):
        return _LABELS[key]
    return f"{_LABELS[key]} {quote(source.get('name') or source.get('secretName', ''))}"


def _files(source: Object, origin: str = "") -> list[_File]:
    items = [source] if "path" in source else source.get("items", ())
    return [_File(item["path"].rstrip("/"), origin) for item in items]


def _overlaps(files: list[_File], earlier: _Tree) -> Iterator[str]:
    for file in files:
        for other in earlier.add(file) if file.path else ():
            yield f"overlapping paths: {file} with {other}"


def _projection_warnings(volume: Object) -> Iterator[str]:
    earlier = _Tree()
    for source in volume["sources"] or ():
        if not source:
            yield " has no sources provided"
            continue
        listed = (
            _files(source[key], _origin(key, source[key])) for key in _LABELS if key in source
        )
        files = next(filter(None, listed), [])
        yield from (f": {overlap}" for overlap in _overlaps(files, earlier))


def file_warnings(volume: Object) -> Iterator[str]:
    """Files that would hide one another."""
    for key, source in volume.items():
        if key == "projected":
            for warning in _projection_warnings(source):
                yield f"volume {quote(volume['name'])} (Projected){warning}"
        elif key in _LABELS and len(source.get("items", ())) > 1:
            for overlap in _overlaps(_files(source), _Tree()):
                yield f"volume {quote(volume['name'])} ({_origin(key, source)}): {overlap}"
