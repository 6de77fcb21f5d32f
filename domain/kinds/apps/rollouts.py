"""The limits of a rolling update, each a number of pods or a percentage."""

from ..checks import percent


def is_zero(limit: int | str) -> bool:
    """A limit that cannot be read counts as zero, unless it is a number in quotes."""
    if isinstance(limit, int):
        return limit == 0
    digits = limit[1:] if limit.startswith(("+", "-")) else limit
    return not (percent(limit) or percent(f"{digits}%"))
