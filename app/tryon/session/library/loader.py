"""Loads models in a second process.

On a thread, parsing and aligning would hold Python's lock again and again while a frame is being
drawn. Only models that are in the cache are read on a thread. The process ends when it has been idle
for a while, which gives its memory back.
"""

import os
import queue
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from pathlib import Path

from tryon.errors import InputError, TryonError
from tryon.files.printable import printable
from tryon.glasses.model import Glasses
from tryon.language import _, current_language, set_language
from tryon.session.heap import give_back_free_memory
from tryon.worker import WorkerFailed, WorkerProcess

IDLE_SECONDS = 6.0
_NICENESS = 5


class Loader:
    """One model at a time, in the order asked for."""

    def __init__(self) -> None:
        self._orders: queue.SimpleQueue[tuple[Future[Glasses], Path] | None] = queue.SimpleQueue()
        self._worker = WorkerProcess()
        self._closed = False
        self._needed_until = 0.0
        self._thread = threading.Thread(target=self._serve, name="loader", daemon=True)
        self._thread.start()

    def load(self, model: Path) -> Future[Glasses]:
        """Returns the pair to come. The future fails only with TryonError."""
        future: Future[Glasses] = Future()
        self._orders.put((future, model))
        return future

    def rest(self) -> None:
        """Ends the process once it is idle, without the usual wait, as its memory is needed."""
        self._orders.put(None)

    def close(self) -> None:
        """Abandons the models that are left."""
        self._closed = True
        self._orders.put(None)
        self._worker.kill()
        self._thread.join(2)

    def _serve(self) -> None:
        first = True
        with self._worker:
            while not self._closed:
                if not (order := self._next_order()) or self._closed:
                    self._worker.close()
                    continue
                future, model = order
                try:
                    future.set_result(self._load(model, urgent=first))
                except TryonError as error:
                    future.set_exception(error)
                first = False

    def _next_order(self) -> tuple[Future[Glasses], Path] | None:
        with suppress(queue.Empty):
            return self._orders.get(timeout=IDLE_SECONDS)
        self._worker.close()
        return self._orders.get()

    def _load(self, model: Path, urgent: bool) -> Glasses:
        try:
            # The first model is asked for while the window's thread is still importing what this would.
            if not urgent and (glasses := _cached(model)):
                if time.monotonic() > self._needed_until:
                    self._worker.close()
                return glasses
            self._needed_until = 0.0 if urgent else time.monotonic() + IDLE_SECONDS
            return self._worker.call(_load_in_worker, model, current_language(), urgent)
        except MemoryError as error:
            cause = _("there is too little memory to load it")
            raise InputError(model, cause, _("Try a lighter model.")) from error
        except (WorkerFailed, OSError) as error:
            cause = _("loading failed ({reason})").format(reason=printable(str(error), 120))
            raise InputError(model, cause, _("Choose the pair again, or export the model again.")) from error


def _cached(model: Path) -> Glasses | None:
    from tryon.glasses.loading import cached_glasses

    with suppress(Exception):  # Whatever is wrong, the worker meets it too, and reports it.
        return cached_glasses(model)
    return None


def _load_in_worker(model: Path, language: str, urgent: bool) -> Glasses:
    from tryon.glasses.loading import load_glasses

    if language != current_language():
        set_language(language)
    if urgent:
        return load_glasses(model)
    _lower_priority()  # The window waits for the first model; later ones give way to the video.
    glasses = load_glasses(model)
    give_back_free_memory()
    return glasses


@cache
def _lower_priority() -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
