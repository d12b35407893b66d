"""Ctrl-C, a polite kill and a closed terminal all unwind the program, which removes unfinished files."""

import signal
import sys
import threading
from typing import Any

_RETRY_SECONDS = 0.1


class Stopping:
    def __init__(self) -> None:
        self.asked = False
        """From then on, any failure is the interruption's doing."""
        self._finished = False
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, self._interrupt)
        sys.unraisablehook = self._unraisable

    def finish(self) -> None:
        """There is nothing left to unwind, so the next interruption passes, and one more kills."""
        self._finished = True

    def _interrupt(self, number: int, _: object) -> None:
        if self._finished:
            signal.signal(number, signal.SIG_DFL)
            return
        self.asked = True
        raise KeyboardInterrupt

    def _unraisable(self, event: Any) -> None:
        """Python swallows an interruption inside a callback from C, of which numba's compiler makes many."""
        if isinstance(event.exc_value, KeyboardInterrupt):
            again = threading.Timer(_RETRY_SECONDS, signal.raise_signal, [signal.SIGTERM])
            again.daemon = True
            again.start()
        elif not self.asked:
            sys.__unraisablehook__(event)
