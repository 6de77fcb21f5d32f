"""Which block a namespace is to get."""

from . import bitmap
from .settings import Settings

EXHAUSTED = "uid range exceeded"


def choose(settings: Settings, *, taken: int, held: int, reserved: int | None) -> int | None:
    """The namespace's reservation, or else the lowest free block. None if there is neither.

    `held` marks what known namespaces touch. One of them may have been restored onto the reserved
    block since it was reserved.
    """
    if reserved is not None and not held >> reserved & 1:
        return reserved
    lowest = bitmap.lowest_free(taken | held)
    return lowest if lowest < settings.capacity else None
