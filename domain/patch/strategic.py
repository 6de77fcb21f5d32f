"""Strategic merge patch: a merge patch with directives, in which some lists merge by a key."""

from collections import Counter
from collections.abc import Callable, Hashable

from returns.result import Failure, Result, Success

from ..json_types import Json, Object
from ..objects import status
from ..objects.paths import without
from ..objects.status import Status
from ..objects.wording import go_value
from ..schema.shape import OPAQUE, Shape

MAX_REPEATS = 100

_DIRECTIVE, _RETAIN = "$patch", "$retainKeys"
_ORDER, _DELETE_FROM = "$setElementOrder/", "$deleteFromPrimitiveList/"
_BAD_ORDER = status.bad_request("invalid patch format of setElementOrder")
_BAD_RETAIN = status.bad_request("invalid patch format of retainKeys")


class _Unusable(Exception):
    def __init__(self, refusal: Status | str) -> None:
        self.status = status.failure(refusal) if isinstance(refusal, str) else refusal


def apply_strategic_patch(shape: Shape, document: Object, patch: Object) -> Result[Object, Status]:
    try:
        return Success(_merge_maps(shape, document, patch))
    except _Unusable as problem:
        return Failure(problem.status)


def _merge_maps(shape: Shape, original: Object, patch: Object) -> Object:
    if _DIRECTIVE in patch:
        if patch[_DIRECTIVE] not in ("replace", "delete"):
            raise _Unusable(_unknown_directive(patch))
        return without(patch, _DIRECTIVE) if patch[_DIRECTIVE] == "replace" else {}
    merged = _retained(original, patch)
    ordered = {key.removeprefix(_ORDER): None for key in patch if key.startswith(_ORDER)}
    for key in ordered:
        _merge_in_order(shape, merged, patch, key)
    change: Json
    for key, change in patch.items():
        if key == _RETAIN or key.startswith(_ORDER) or key in ordered:
            continue
        if key.startswith(_DELETE_FROM):
            _delete_values(merged, key.removeprefix(_DELETE_FROM), change)
        elif change is None:
            merged.pop(key, None)
        elif not _both_nest_alike(merged.get(key), change):
            merged.pop(key, None)
            if not _is_directive(change):
                merged[key] = _as_new(change)
        elif type(change) is dict:
            child = _child(shape, key)
            merged[key] = change if child.replaced else _merge_maps(child, merged[key], change)
        else:
            child = _child(shape, key)
            merged[key] = _merge_lists(child, merged[key], change) if child.merges else change
    return merged


def _both_nest_alike(original: Json, change: Json) -> bool:
    return type(original) is type(change) and type(change) in (dict, list)


def _child(shape: Shape, key: str) -> Shape:
    child = shape.child(key)
    if child is None or shape is OPAQUE:
        struct = " in struct RawExtension" if child else ""
        raise _Unusable(f'unable to find api field{struct} for the json field "{key}"')
    return child


def _is_directive(value: Json) -> bool:
    return type(value) is dict and _DIRECTIVE in value


def _unknown_directive(patch: Object) -> str:
    return f"unknown patch type: {go_value(patch[_DIRECTIVE])} in map: {go_value(patch)}"


def _as_new(value: Json) -> Json:
    """Part of a patch that has nothing to merge with: its nulls and directives mean nothing."""
    if type(value) is list:
        return [_as_new(item) for item in value if not _is_directive(item)]
    if type(value) is not dict:
        return value
    return {k: _as_new(v) for k, v in value.items() if v is not None and not _is_directive(v)}


def _retained(original: Object, patch: Object) -> Object:
    if _RETAIN not in patch:
        return dict(original)
    given = patch[_RETAIN]
    keys = {key for key in given if type(key) is str} if type(given) is list else None
    named = (k for k, v in patch.items() if v is not None and not k.startswith("$"))
    if keys is None or not keys.issuperset(named):
        raise _Unusable(_BAD_RETAIN)
    return {key: value for key, value in original.items() if key in keys}


def _delete_values(merged: Object, key: str, values: Json) -> None:
    if type(merged.get(key)) is list and type(values) is list:
        doomed = set(map(_hashable, values))
        merged[key] = [item for item in merged[key] if _hashable(item) not in doomed]


def _hashable(value: Json) -> Hashable:
    return repr(value) if type(value) in (dict, list) else value


def _identity(shape: Shape, *lists: list[Json]) -> Callable[[Json], Hashable]:
    kinds = {type(item) for items in lists for item in items}
    if list in kinds:
        raise _Unusable(status.bad_request("lists of lists are not supported"))
    if len(kinds) > 1:
        raise _Unusable(f"list element types are not identical: {go_value(list(lists))}")
    if dict not in kinds:
        return _hashable

    def by_merge_key(item: Object) -> Hashable:
        if shape.merge_key not in item:
            raise _Unusable(
                f"map: {go_value(item)} does not contain declared merge key: {shape.merge_key}"
            )
        return _hashable(item[shape.merge_key])

    return by_merge_key


def _merge_lists(shape: Shape, original: list[Json], patch: list[Json]) -> list[Json]:
    identity = _identity(shape, original, patch)
    changes = [item for item in patch if not _is_directive(item)]
    for directive in filter(_is_directive, patch):
        if directive[_DIRECTIVE] == "merge":
            raise _Unusable("merging lists cannot yet be specified in the patch")
        if directive[_DIRECTIVE] not in ("delete", "replace"):
            raise _Unusable(_unknown_directive(directive))
    directives = [item for item in patch if _is_directive(item)]
    doomed = {identity(item) for item in directives if item[_DIRECTIVE] == "delete"}
    if any(item[_DIRECTIVE] == "replace" for item in directives):
        return changes
    original = [item for item in original if identity(item) not in doomed]

    if len(changes) > MAX_REPEATS and identity is not _hashable:
        _refuse_repeats(Counter(map(identity, changes)))
    merged = list(original)
    places = _first_places(identity, merged)
    for change in changes:
        place = places.setdefault(identity(change), len(merged))
        if place == len(merged):
            merged.append(change)
        elif type(change) is dict:
            merged[place] = _merge_maps(shape.items or shape, merged[place], change)
    if identity is _hashable:
        merged = list(dict.fromkeys(merged))
    return _arranged(identity, merged, changes, original)


def _refuse_repeats(counts: Counter[Hashable]) -> None:
    """Each repeat goes over the whole of the item that it changes."""
    [(key, count)] = counts.most_common(1)
    if count > MAX_REPEATS:
        message = f"more than {MAX_REPEATS} items of a list in the patch have the merge key {key}"
        raise _Unusable(status.bad_request(message))


def _first_places(identity: Callable[[Json], Hashable], items: list[Json]) -> dict[Hashable, int]:
    places: dict[Hashable, int] = {}
    for place, item in enumerate(items):
        places.setdefault(identity(item), place)
    return places


def _arranged(
    identity: Callable[[Json], Hashable], items: list[Json], order: list[Json], original: list[Json]
) -> list[Json]:
    """Items named in `order` follow it; each other one stays ahead of those that it preceded."""
    wanted, was = _first_places(identity, order), _first_places(identity, original)
    named = sorted((i for i in items if identity(i) in wanted), key=lambda i: wanted[identity(i)])
    others = [item for item in items if identity(item) not in wanted]
    others.sort(key=lambda item: was.get(identity(item), len(original)))
    others.reverse()
    arranged = []
    for item in named:
        while others and was.get(identity(others[-1]), len(original)) < was.get(identity(item), -1):
            arranged.append(others.pop())
        arranged.append(item)
    return arranged + others[::-1]


def _refilled(
    identity: Callable[[Json], Hashable], original: list[Json], merged: list[Json]
) -> list[Json]:
    """The real server lets new items take the last places of the old list, as deletes free them."""
    was, now = _first_places(identity, original), _first_places(identity, merged)
    kept = [item for item in original if identity(item) in now]
    return [*kept, *(item for item in merged if identity(item) not in was)][: len(original)]


def _merge_in_order(shape: Shape, merged: Object, patch: Object, key: str) -> None:
    order, original, change = patch[_ORDER + key], merged.get(key, []), patch.get(key, [])
    if not type(order) is type(original) is type(change) is list:
        raise _Unusable(_BAD_ORDER)
    child = _child(shape, key)
    identity = _identity(child, order, original, change)
    upcoming = iter(map(identity, order))
    if order and any(identity(item) not in upcoming for item in change if not _is_directive(item)):
        raise _Unusable(
            f"The order in patch list:\n{go_value(change)}\n doesn't match "
            f"$setElementOrder list:\n{go_value(order)}\n"
        )
    if key in patch and key in merged and child.merges:
        items = _merge_lists(child, original, change)
        merged[key] = _arranged(identity, items, order, _refilled(identity, original, items))
    elif key in patch or key in merged:
        items = _as_new(change) if key in patch else original
        merged[key] = _arranged(identity, items, order, original)
