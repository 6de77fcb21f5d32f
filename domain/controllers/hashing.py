"""The hashes that name a pod template's ReplicaSets and revisions."""

import orjson

from ..json_types import Object
from ..objects.identity import SUFFIX_ALPHABET


def template_hash(template: Object, collisions: int | None = None) -> str:
    count = b"" if collisions is None else collisions.to_bytes(8, "little")
    return _digest(orjson.dumps(template, option=orjson.OPT_SORT_KEYS) + count)


def _digest(data: bytes) -> str:
    """32-bit FNV-1a, with a consonant or a digit for each decimal digit."""
    state = 0x811C9DC5
    for byte in data:
        state = (state ^ byte) * 0x01000193 & 0xFFFFFFFF
    return "".join(SUFFIX_ALPHABET[ord(digit) % len(SUFFIX_ALPHABET)] for digit in str(state))
