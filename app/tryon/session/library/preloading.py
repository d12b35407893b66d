"""Tells the library what is worn, in view and likely to be next, and uploads the next pair ahead of time."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from tryon.errors import TryonError
from tryon.glasses.choice import Choice
from tryon.glasses.look import Look
from tryon.render.renderer import Renderer
from tryon.session.heap import give_back_free_memory
from tryon.session.part import SessionPart

if TYPE_CHECKING:
    from tryon.session.session import Session

_BROWSING_SECONDS = 0.3
_LOADS_BETWEEN_TRIMS = 4


class Preloader(SessionPart):
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._in_view: list[Choice] = []
        self._worn: Choice | None = None
        self._worn_at = self._browsed_at = -math.inf
        self._loads_at_trim = 0
        self._reported: TryonError | None = None
        self._adjacent: list[Look] = []
        self._unprepared: list[Look] = []

    def show(self, choices: Iterable[Choice]) -> None:
        """Says whose thumbnails are on the screen."""
        now, before, self._in_view = self._session.now, self._in_view, list(choices)
        if self._in_view != before and now > self._worn_at + _BROWSING_SECONDS:
            self._browsed_at = now

    @property
    def _browsing(self) -> bool:
        """Whether tiles are going by, other than to follow the worn pair. Loading ahead would be wasted."""
        return self._session.now < self._browsed_at + _BROWSING_SECONDS

    def update(self, now: float) -> object:
        session = self._session
        library, selection, live = session.library, session.selection, session.inputs.live
        if selection.choice != self._worn:
            self._worn, self._worn_at, self._browsed_at = selection.choice, now, -math.inf
        in_view = [choice for choice in self._in_view if choice.pair in library.entries]
        soon = [] if self._browsing else [*selection.likely_next(), *in_view]
        mirroring = session.inputs.moving and not (session.attracting or session.stock.showing)
        in_use = bool(mirroring and live and live.faces)
        library.watch(selection.choices, now)
        if session.inputs.loaded:  # Until then, it would only hold up the first picture.
            library.work(selection.choices, soon, in_view, in_use)
        failure = library.failures.get(selection.model(selection.choice))
        if failure and failure is not self._reported:
            session.notices.complain(failure)
        self._reported = failure
        # While the mirror is in use, the camera's next frame shows new thumbnails soon enough.
        return library.revision, in_use or [library.preview(choice) is None for choice in in_view]

    def use_spare_time(self, renderer: Renderer) -> bool:
        if self._session.library.draw_waiting_preview(renderer):
            return True
        if (loads := self._session.library.loads) >= self._loads_at_trim + _LOADS_BETWEEN_TRIMS:
            self._loads_at_trim = loads
            give_back_free_memory()  # Each model that comes and goes leaves megabytes of holes in it.
            return True
        if self._browsing:
            return False
        adjacent = self._session.selection.adjacent_looks()
        if adjacent != self._adjacent:  # The frame that shows a swap has enough to do.
            self._adjacent, self._unprepared = adjacent, adjacent[::-1]
        elif self._unprepared:
            if not renderer.upload(self._unprepared[-1]):
                renderer.prepare(self._unprepared.pop())
        else:
            return self._session.library.index.prepare()
        return True

    def clear(self) -> None:
        self.show(())
