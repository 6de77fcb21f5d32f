"""Structs in refusals, which the server prints under its internal names, zeros included."""

from collections.abc import Mapping
from typing import TypeAlias

from ..json_types import Json, Object

Layout: TypeAlias = Mapping[str, Json]
"""Each field, in order, with its zero, or with the layout of the struct or structs that it holds.

A field is printed with a capital, unless its key names it as in `int=IntValue`.
"""

NODE_SELECTOR_TERM: Layout = dict.fromkeys(
    ("matchExpressions", "matchFields"), dict.fromkeys(("key", "operator", "values"))
)
NODE_SELECTOR: Layout = {"nodeSelectorTerms": NODE_SELECTOR_TERM}


def laid_out(value: Json, layout: Layout) -> Json:
    if value is None:
        return None
    if type(value) is list:
        return [laid_out(item, layout) for item in value]
    shown = {}
    for field, zero in layout.items():
        key, _, name = field.partition("=")
        inner = laid_out(value.get(key), zero) if type(zero) is dict else value.get(key, zero)
        shown[name or key[0].upper() + key[1:]] = inner
    return shown


def as_struct(value: Object, /, **zeros: Json) -> Object:
    """`laid_out`, for a struct that holds no other."""
    return laid_out(value, zeros)


def selector_in_order(selector: Object | None) -> Object | None:
    """A label selector keeps its public names."""
    if selector is None:
        return None
    parts = {
        "matchLabels": dict(sorted(selector.get("matchLabels", {}).items())),
        "matchExpressions": [dict(sorted(e.items())) for e in selector.get("matchExpressions", ())],
    }
    return {key: part for key, part in parts.items() if part}
