"""What ConfigMap and Secret share: their keys, their size limit and `immutable`."""

from collections.abc import Iterable

from ...json_types import Object
from ...objects.field_errors import Errors, forbidden, invalid_each
from .config_keys import config_key

MOST_BYTES = 1024 * 1024


def decoded_size(encoded: str) -> int:
    """How many bytes a padded base64 text stands for."""
    return len(encoded) // 4 * 3 - encoded.count("=", -2)


def validate_keys(path: str, keys: Iterable[str]) -> Errors:
    for key in keys:
        if problems := config_key(key):
            yield from invalid_each(f"{path}[{key}]", key, problems)


def validate_frozen(new: Object, old: Object, *fields: str) -> Errors:
    if old.get("immutable"):
        for key in ("immutable", *fields):
            if new.get(key) != old.get(key):
                yield forbidden(key, "field is immutable when `immutable` is set")
