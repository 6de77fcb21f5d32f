"""Time and randomness from the operating system."""

import os
import time


class SystemClock:
    def now(self) -> float:
        return time.time()


class SystemEntropy:
    def take(self, count: int) -> bytes:
        return os.urandom(count)
