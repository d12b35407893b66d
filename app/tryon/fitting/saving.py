"""Saves what is on show, in the background, and says where it went."""

from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from tryon.fitting import exports
from tryon.fitting.errands import Errands
from tryon.fitting.messages import Notices, Tone
from tryon.fitting.recording import Recording
from tryon.fitting.selection import Choice, Selection
from tryon.fitting.workshop import Workshop
from tryon.tracking.face import TrackedFrame
from tryon.tracking.options import KnownPd


class Saver:
    def __init__(self, workshop: Workshop, errands: Errands, notices: Notices) -> None:
        self._workshop, self._errands, self._notices = workshop, errands, notices
        self._pictures: list[Future[Path]] = []
        self._video: Future[Path] | None = None

    @property
    def saving_video(self) -> bool:
        return self._video is not None and not self._video.done()

    def save_picture(self, tracked: TrackedFrame, pictures: list[np.ndarray], selection: Selection) -> None:
        """A snapshot of one pair, or a sheet of several."""
        if len(pictures) == 1:
            job = partial(exports.save_snapshot, pictures[0], selection.choice.name)
        else:
            captions = [caption(selection, choice) for choice in selection.choices]
            job = partial(exports.save_sheet, tracked, pictures, captions)
        self._pictures = [future for future in self._pictures if not future.done()]
        self._pictures.append(self._errands.run(job, self._saved))

    def save_video(self, recording: Recording, selection: Selection, pd: KnownPd | None) -> None:
        looks = [look for look in selection.looks() if look]
        if looks and not self.saving_video:
            self._notices.say("Saving the video…", Tone.HINT)
            self._video = self._workshop.submit("save_video", recording, looks, pd)
            self._errands.follow(self._video, self._saved)

    def finish(self) -> None:
        """Quitting waits for what the user asked to save."""
        wait([*self._pictures, *filter(None, [self._video])])

    def _saved(self, path: Path) -> None:
        with suppress(ValueError, RuntimeError):
            path = path.relative_to(Path.home())
        self._notices.say(f"Saved as {path}")


def caption(selection: Selection, choice: Choice) -> exports.Caption:
    """A choice in the words by which a shop would know it."""
    entry = selection.shelf.entries[choice.name]
    colourway = choice.colourway or next(iter(entry.colourways), None)
    lenses = choice.lens_style and f"{choice.lens_style} lenses"
    details = (choice.size or entry.marked, colourway, lenses, entry.product_code, entry.price)
    verdict = selection.verdict(choice)
    fit = "" if verdict is None else verdict.label + (" (size assumed)" if verdict.assumed else "")
    return exports.Caption(entry.name, " · ".join(str(detail) for detail in details if detail), fit)
