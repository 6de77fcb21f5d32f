"""How an object has changed, in a few words for each field."""

from collections.abc import Iterator
from itertools import zip_longest

import orjson

from ..json_types import Json
from ..objects.paths import same

_BOOKKEEPING = ("metadata.resourceVersion", "metadata.managedFields")
_LONGEST = 60


def _shown(value: Json) -> str:
    text = "none" if value is None else orjson.dumps(value).decode()
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"


def differences(old: Json, new: Json, path: str = "") -> Iterator[str]:
    if path in _BOOKKEEPING or same(old, new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key), new.get(key), f"{path}.{key}" if path else key)
    elif isinstance(old, list) and isinstance(new, list):
        for index, (was, now) in enumerate(zip_longest(old, new)):
            yield from differences(was, now, f"{path}[{index}]")
    else:
        yield f"{path} {_shown(old)} -> {_shown(new)}"
