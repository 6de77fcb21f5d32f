"""What a server needs to be closed once, by whichever thread comes first."""

import threading
from contextlib import ExitStack
from typing import Self


class Holder:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._resources = ExitStack()

    def close(self) -> None:
        """Stop listening, end every stream and hang up. Safe from any thread, any number of times.

        A thread that is stuck in foreign code is not waited for; it ends when that code does.
        """
        with self._lock:
            resources = self._resources.pop_all()
        resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
