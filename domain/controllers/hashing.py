"""The hashes that name a pod template's ReplicaSets and revisions.

They equal Kubernetes' own, so that objects moved from a real cluster start no rollout.
"""

from ..json_types import Object
from ..objects.identity import SUFFIX_ALPHABET

_OFFSET, _PRIME, _MASK = 0x811C9DC5, 0x01000193, 0xFFFFFFFF


def template_hash(template: Object, collisions: int | None = None) -> str:
    """For a Deployment or a DaemonSet: FNV-1a of the template as Go dumps it."""
    from .go_dump import dump

    count = b"" if collisions is None else collisions.to_bytes(8, "little")
    state = _OFFSET
    for byte in dump(template, "v1.PodTemplateSpec").encode() + count:
        state = (state ^ byte) * _PRIME & _MASK
    return _spelled(state)


def revision_hash(data: bytes, collisions: int) -> str:
    """For a StatefulSet: FNV-1 of a revision's JSON."""
    state = _OFFSET
    for byte in data + str(collisions).encode():
        state = state * _PRIME & _MASK ^ byte
    return _spelled(state)


def _spelled(number: int) -> str:
    return "".join(SUFFIX_ALPHABET[ord(digit) % len(SUFFIX_ALPHABET)] for digit in str(number))
