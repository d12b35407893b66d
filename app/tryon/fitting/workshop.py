"""A second process for slow work, such as loading models and drawing thumbnails.

On a thread, that work would hold Python's lock again and again while a frame is being drawn. The
process ends when it has been idle for a while, which gives its memory back.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from importlib import import_module
from typing import Any

from tryon.errors import TryonError

IDLE_SECONDS = 45.0
_NICENESS = 5

_Order = tuple[Future[Any], str, tuple[Any, ...]]


class Workshop:
    """Runs the functions of `fitting.jobs`, one at a time and in order.

    They are named rather than passed, so that the window never imports what they need.
    """

    def __init__(self) -> None:
        self._orders: queue.SimpleQueue[_Order | None] = queue.SimpleQueue()
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name="workshop", daemon=True)
        self._thread.start()

    def submit(self, job: str, *arguments: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._orders.put((future, job, arguments))
        return future

    def close(self) -> None:
        """Abandons the jobs that are left."""
        self._closed = True
        self._orders.put(None)
        if process := self._process:
            process.terminate()
        self._thread.join(5)

    def _serve(self) -> None:
        while True:
            try:
                order = self._orders.get(timeout=IDLE_SECONDS if self._process else None)
            except queue.Empty:
                self._dismiss()
                continue
            if order is None or self._closed:
                return self._dismiss()
            self._carry_out(*order)
            del order  # It may hold a recording, which must not outlive its customer.

    def _carry_out(self, future: Future[Any], job: str, arguments: tuple[Any, ...]) -> None:
        try:
            self._process = self._process or _start_process()
            assert self._process.stdin and self._process.stdout
            pickle.dump((job, arguments), self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()
            outcome = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._dismiss()
            outcome = TryonError("The work was cut short, perhaps for lack of memory.")
        if isinstance(outcome, TryonError):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)

    def _dismiss(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.terminate()


def _start_process() -> subprocess.Popen[bytes]:
    # One thread for each library: the other cores are the video's.
    environment = os.environ | {
        "OPENBLAS_NUM_THREADS": "1",
        "OPENCV_FOR_THREADS_NUM": "1",
        "LP_NUM_THREADS": "0",
    }
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
    )


def _work(run: Callable[[str, tuple[Any, ...]], Any]) -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's chatter must not mix with the answers.
    hurried = True  # The window waits for the first job; later ones give way to the video.
    while True:
        pickle.dump(run(*pickle.load(sys.stdin.buffer)), answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()
        if hurried and hasattr(os, "nice"):
            os.nice(_NICENESS)
        hurried = False


def _run_job(job: str, arguments: tuple[Any, ...]) -> Any:
    try:
        return getattr(import_module("tryon.fitting.jobs"), job)(*arguments)
    except TryonError as error:
        return error


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the window, which then ends this process.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Unwinding removes unfinished files.
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt, pickle.UnpicklingError):
        _work(_run_job)
    os._exit(0)
