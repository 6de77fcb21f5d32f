"""One thread that carries all the streams of a site that can be polled.

With a thread for each, a write wakes dozens at once, and they spend the machine on queueing for
the interpreter. This thread never waits for a client: when there is anything to do but to send
at once, the stream goes back to its connection's own thread.
"""

import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from time import monotonic

from ...ports.kube_api import Polled

_BATCH = 64 * 1024
_LONGEST_ROUND_SECONDS = 5.0
_CHECKS_A_SECOND = 100


class _Feed:
    def __init__(
        self, stream: Polled, offer: Callable[[bytes], bool], check: Callable[[], object]
    ) -> None:
        self.stream, self.offer, self.check = stream, offer, check
        self.outcome: SimpleQueue[bool | BaseException] = SimpleQueue()


class FanOut:
    """Its thread starts with the first stream. Clients are checked at most once a `period`."""

    def __init__(self, period: float) -> None:
        self._period = period
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._closed = False
        self._feeds: set[_Feed] = set()
        self._woken: SimpleQueue[_Feed | None] = SimpleQueue()
        # Those with something to say before the next check, though nothing wakes them.
        self._due: dict[_Feed, float] = {}
        self._check_at = 0.0
        self._round = threading.Lock()

    def carry(
        self, stream: Polled, offer: Callable[[bytes], bool], check: Callable[[], object]
    ) -> bool:
        """Pass chunks to `offer` until the stream ends (True) or `offer` has had enough (False).

        Neither function may block. Raises what they, or the stream, raise.
        """
        feed = _Feed(stream, offer, check)
        with self._lock:
            if self._closed:
                return True
            if self._thread is None:
                thread = threading.Thread(target=self._run, name="kubeling-fan-out", daemon=True)
                thread.start()
                self._thread = thread
            self._feeds.add(feed)
        stream.on_wake(lambda: self._woken.put(feed))
        self._woken.put(feed)
        outcome = feed.outcome.get()
        stream.on_wake(None)
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    def give_way(self) -> None:
        """Wait for the sending that is under way, which a crowd of writers would else outrun."""
        if (round_ := self._round).locked() and round_.acquire(timeout=_LONGEST_ROUND_SECONDS):
            round_.release()

    def close(self, seconds: float) -> None:
        with self._lock:
            self._closed = True
        self._woken.put(None)
        if self._thread:
            self._thread.join(seconds)

    def _run(self) -> None:
        while not self._closed:
            woken, now = self._await_work(), monotonic()
            if checks := now >= self._check_at:
                self._check_at = now + max(self._period, len(self._feeds) / _CHECKS_A_SECOND)
                woken += self._feeds.copy()
            woken += [feed for feed, due in self._due.items() if due <= now]
            self._round = threading.Lock()  # A new one, so that nobody waits for two rounds.
            with self._round:
                for feed in dict.fromkeys(woken):
                    if feed in self._feeds:
                        self._visit(feed, checks)
        for feed in self._feeds.copy():
            self._hand_back(feed, True)

    def _await_work(self) -> list[_Feed | None]:
        until = min(self._due.values(), default=self._check_at)
        try:
            woken = [self._woken.get(timeout=max(until - monotonic(), 0) if self._feeds else None)]
        except Empty:
            return []
        return woken + [self._woken.get() for _ in range(self._woken.qsize())]

    def _visit(self, feed: _Feed, checks: bool) -> None:
        self._due.pop(feed, None)
        try:
            if checks:
                feed.check()
            batch = bytearray()
            while len(batch) < _BATCH and (chunk := feed.stream.poll()):
                batch += chunk
            if batch and not feed.offer(bytes(batch)):
                self._hand_back(feed, False)
            elif chunk == b"":
                self._hand_back(feed, True)
            elif chunk:  # There may be more, but the others come first.
                self._woken.put(feed)
            elif (due := feed.stream.due()) is not None and due < self._check_at:
                self._due[feed] = due
        except BaseException as error:
            self._hand_back(feed, error)

    def _hand_back(self, feed: _Feed, outcome: bool | BaseException) -> None:
        self._feeds.remove(feed)
        feed.outcome.put(outcome)
