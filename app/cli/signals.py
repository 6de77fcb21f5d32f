"""The signals that ask a command to stop."""

import signal
from collections.abc import Callable

_STOP_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


def on_stop_signals(act: Callable[[int], object]) -> None:
    for number in _STOP_SIGNALS:
        # nohup asks for a hang-up to be ignored.
        if number in (signal.SIGINT, signal.SIGTERM) or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: act(received))
