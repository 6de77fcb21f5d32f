"""How often a write starts again when another has changed its object first."""

from collections.abc import Iterator

from .plane import Plane

MOST_TRIES = 100


def _losers(plane: Plane) -> set[object]:
    return set()


def tries(plane: Plane) -> Iterator[None]:
    """One item for each try.

    The bound is for a hook that changes the object every time. Of many rivals only one can win
    each race, so a loss counts for that much less, and a crowd alone makes no write fail.
    """
    yield
    losers, this, spent = plane.part(_losers), object(), 1.0
    losers.add(this)
    try:
        while spent < MOST_TRIES:
            yield
            spent += 1 / len(losers)
    finally:
        losers.discard(this)
