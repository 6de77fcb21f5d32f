"""Where randomness comes from."""

from typing import Protocol


class Entropy(Protocol):
    """The source of UIDs, generated names, service addresses and node ports."""

    def take(self, count: int) -> bytes:
        """Exactly `count` fresh bytes. Safe from any thread."""
