"""Where time comes from."""

from typing import Protocol


class Clock(Protocol):
    """The time that a cluster writes into its objects."""

    def now(self) -> float:
        """Seconds since the Unix epoch. Safe from any thread."""
