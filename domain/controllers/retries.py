"""When to try again: a delay that doubles for each name, under a limit for all names together."""

from typing import NamedTuple


class Backoff(NamedTuple):
    first: float
    longest: float

    def after(self, failures: int) -> float:
        """The delay after so many failures in a row, from 1."""
        return min(self.first * 2.0 ** min(failures - 1, 64), self.longest)


class Bucket(NamedTuple):
    """Lets `burst` through at once, and then `rate` a second."""

    rate: float
    burst: int
    full_at: float = float("-inf")

    def take(self, now: float) -> tuple["Bucket", float]:
        """The bucket with one token fewer, and the time from which that token may be used."""
        full_at = max(self.full_at, now) + 1 / self.rate
        # Rounded, lest the sum of a whole burst come out a hair too large.
        delay = round(full_at - now - self.burst / self.rate, 6)
        return self._replace(full_at=full_at), now + max(delay, 0)


def is_passing(code: int) -> bool:
    """Whether a refusal is likely to end by itself, unlike one that needs something changed."""
    return code in (408, 409, 410, 429) or code >= 500
