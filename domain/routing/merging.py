"""Discovery and OpenAPI documents of two clusters, as those of one.

Each function takes the upstream's document and the local one. What the result says of a local group
version comes from the second alone; all else comes from the first, unchanged and in its order.
"""

from collections.abc import Callable, Iterator

from ..json_types import Json, Object
from ..kinds.apiextensions.serving import version_rank
from ..objects.paths import dig
from .sides import LocalVersions


def _api_version(group: str, version: str) -> str:
    return f"{group}/{version}" if group else version


def _versions(group: str, theirs: Object, ours: Object, local: LocalVersions) -> list[Object]:
    """A local version takes the place of its namesake, or else the place of its rank."""

    def is_local(entry: Object) -> bool:
        return _api_version(group, entry["version"]) in local

    own = {each["version"]: each for each in ours.get("versions") or () if is_local(each)}
    placed = (
        own.pop(e["version"], None) if is_local(e) else e for e in theirs.get("versions") or ()
    )
    merged = [each for each in placed if each]
    for version, entry in own.items():
        later = (
            i for i, e in enumerate(merged) if version_rank(e["version"]) > version_rank(version)
        )
        merged.insert(next(later, len(merged)), entry)
    return merged


def group(theirs: Object, ours: Object, local: LocalVersions) -> Object:
    """An `APIGroup`. Either may be empty, and so is the result if no version is left."""
    base = theirs or ours
    versions = _versions(base.get("name", ""), theirs, ours, local)
    if not versions:
        return {}
    return base | {"versions": versions, "preferredVersion": versions[0]}


def _aggregated_group(theirs: Object, ours: Object, local: LocalVersions) -> Object:
    base = theirs or ours
    versions = _versions(_name(base), theirs, ours, local)
    return base | {"versions": versions} if versions else {}


def _name(entry: Object) -> str:
    return entry.get("name") or dig(entry, "metadata", "name") or ""


def group_list(theirs: Object, ours: Object, local: LocalVersions) -> Object:
    """An `APIGroupList` or an `APIGroupDiscoveryList`."""
    key, merge = ("items", _aggregated_group) if "items" in ours else ("groups", group)
    own = {_name(each): each for each in ours[key] if _name(each) in local.groups}
    merged = [
        merge(each, own.pop(_name(each), {}), local) if _name(each) in local.groups else each
        for each in theirs.get(key) or ()
    ]
    merged += [merge({}, each, local) for each in own.values()]
    return (theirs or ours) | {key: [each for each in merged if each]}


def root_paths(theirs: Object, ours: Object, local: LocalVersions) -> Object:
    own = [path for path in ours["paths"] if local.hold_path(path)]
    others = [path for path in theirs.get("paths") or () if not local.hold_path(path)]
    return theirs | {"paths": sorted({*others, *own, *(p.rpartition("/")[0] for p in own)})}


def _split_paths(
    theirs: Object, ours: Object, is_local: Callable[[str], bool]
) -> tuple[Object, Object]:
    return (
        {path: each for path, each in (theirs.get("paths") or {}).items() if not is_local(path)},
        {path: each for path, each in ours["paths"].items() if is_local(path)},
    )


def openapi_index(theirs: Object, ours: Object, local: LocalVersions) -> Object:
    others, own = _split_paths(theirs, ours, lambda path: local.hold_path(f"/{path}"))
    return theirs | {"paths": others | own}


def openapi_v2(theirs: Object, ours: Object, local: LocalVersions) -> Object:
    """Of a definition that both sides use, such as `ObjectMeta`, the upstream's stays."""
    others, own = _split_paths(theirs, ours, local.hold_path)

    def is_local(schema: Object) -> bool:
        kinds = schema.get("x-kubernetes-group-version-kind") or ()
        return bool(kinds) and all(_api_version(k["group"], k["version"]) in local for k in kinds)

    definitions = {n: s for n, s in (theirs.get("definitions") or {}).items() if not is_local(s)}
    wanted, seen = list(_references(own)), set()
    while wanted:
        if (name := wanted.pop()) not in seen and name in ours["definitions"]:
            seen.add(name)
            definitions.setdefault(name, ours["definitions"][name])
            wanted += _references(ours["definitions"][name])
    return (theirs or ours) | {"paths": others | own, "definitions": definitions}


def _references(value: Json) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(target := value.get("$ref"), str):
            yield target.removeprefix("#/definitions/")
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _references(each)
