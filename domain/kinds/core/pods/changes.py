"""Comparing pod specs as the server does, and showing how two differ."""

import json

from ....json_types import Json
from .resources import amount

_AMOUNT_MAPS = ("limits", "requests", "overhead")
_AMOUNTS = ("sizeLimit", "divisor")
_TEXT_MAPS = ("labels", "annotations", "matchLabels", "nodeSelector", "volumeAttributes", "options")


def by_value(part: Json) -> Json:
    """`part` with each quantity as a number, so that `1Gi` equals `1073741824`."""
    if type(part) is list:
        return list(map(by_value, part))
    if type(part) is not dict:
        return part
    return {key: _field_by_value(key, value) for key, value in part.items()}


def _field_by_value(key: str, value: Json) -> Json:
    if key in _AMOUNT_MAPS:
        return {name: amount(text).value for name, text in value.items()}
    if key in _AMOUNTS:
        return amount(value).value
    return value if key in _TEXT_MAPS else by_value(value)


def equivalent(left: Json, right: Json) -> bool:
    return left == right or by_value(left) == by_value(right)


def difference(old: Json, new: Json, *, sort_keys: bool = True) -> str:
    from difflib import unified_diff

    texts = (json.dumps(each, indent=1, sort_keys=sort_keys) for each in (old, new))
    before, after = map(str.splitlines, texts)
    _, _, *hunks = unified_diff(before, after, lineterm="")
    return "".join(f"{line}\n" for line in hunks)
