"""ConfigMap."""

from ...json_types import Object
from ...objects.field_errors import Errors, invalid, too_long
from ..rules import Rules
from ..tables import AGE, NAME, Column, Table
from .config_data import MOST_BYTES, decoded_size, validate_frozen, validate_keys


def _validate(config_map: Object) -> Errors:
    texts = config_map.get("data", {})
    yield from validate_keys("data", texts)
    size = len("".join(texts.values()).encode())
    if binaries := config_map.get("binaryData"):
        for key in filter(binaries.__contains__, texts):
            yield invalid(f"data[{key}]", key, "duplicate of key present in binaryData")
        yield from validate_keys("binaryData", binaries)
        size += sum(map(decoded_size, binaries.values()))
    if size > MOST_BYTES:
        yield too_long("[]", MOST_BYTES)


def _validate_update(new: Object, old: Object) -> Errors:
    yield from validate_frozen(new, old, "data", "binaryData")
    yield from _validate(new)


def _entries(config_map: Object, _: float) -> int:
    return len(config_map.get("data", ())) + len(config_map.get("binaryData", ()))


V1 = Rules(
    as_sent=(("binaryData",),),
    validate=_validate,
    validate_update=_validate_update,
    table=Table((NAME, Column("Data", _entries), AGE)),
)
