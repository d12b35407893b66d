"""Turns an opened product photo into a pair that is worn at once, and can be corrected and kept.

The work is done in another process. Each draft is a GLB in a temporary folder, so the library treats it
as it does any model.
"""

import math
import re
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tryon.errors import InputError, TryonError
from tryon.glasses.catalogue.entry import Entry
from tryon.glasses.model import MarkedSize
from tryon.glasses.photo.construction import Construction
from tryon.language import _
from tryon.media.kinds import PHOTO_SUFFIXES
from tryon.session.messages import Tone
from tryon.session.part import SessionPart
from tryon.session.photo_drafts import (
    Draft,
    DraftRequest,
    keep_draft,
    make_draft,
    prepare,
    shows_only_a_frame,
)
from tryon.worker import WorkerFailed, WorkerProcess

if TYPE_CHECKING:
    from tryon.session.session import Session

_WIDTH = re.compile(r"(\d{1,3}(?:[.,]\d+)?)\s*(?:mm)?", re.IGNORECASE)
_NICENESS = 5


@dataclass(frozen=True)
class _Worn:
    request: DraftRequest
    draft: Draft
    pair: str
    """Its id in the library."""


class PhotoPairEditor(SessionPart):
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._worn: _Worn | None = None
        self._wanted: DraftRequest | None = None
        """The latest request, whose answer alone is used. None when nothing is being built."""
        self._worker = WorkerProcess(_NICENESS)
        self._caller = ThreadPoolExecutor(1, "photo pair")
        self._folder: Path | None = None
        self._opened = 0

    @property
    def draft(self) -> Draft | None:
        """The pair being edited."""
        return self._worn.draft if self._worn else None

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def open(self, path: Path) -> bool:
        """Takes every photo. One with a face, or with no frame, is passed on to replace the camera."""
        if path.suffix.lower() not in PHOTO_SUFFIXES:
            return False
        self._opened += 1
        session, number = self._session, self._opened

        def sorted_out(is_frame: bool) -> None:
            if number != self._opened:
                return
            if is_frame:
                session.notices.say(
                    _("Building a pair from {file}…").format(file=path.name), Tone.HINT, math.inf
                )
                self._build(DraftRequest(path))
            else:
                session.inputs.show_file(path, shown=session.back_to_mirror)

        start_worker = partial(self._caller.submit, self._worker.call, prepare)
        session.tasks.run(partial(shows_only_a_frame, path, start_worker), sorted_out)
        return True

    def set_size(self, text: str) -> None:
        """Takes a marking such as 52-18-140, or the front's width in millimetres."""
        from tryon.glasses.sidecar import parse_marked_size

        size: MarkedSize | None = None
        width = _WIDTH.fullmatch(text.strip())
        try:
            size = None if width else parse_marked_size(text)
        except ValueError:
            advice = _("Type the marking, such as 52-18-140, or the front's width in millimetres.")
            return self._session.notices.say(advice, Tone.TROUBLE)
        self._change(size=size, width_mm=float(width[1].replace(",", ".")) if width else None)

    def set_construction(self, construction: Construction) -> None:
        self._change(construction=construction)

    def set_side_photo(self, path: Path) -> None:
        self._change(side=path)

    def keep(self, name: str) -> None:
        """Adds the pair to the catalogue, and ends the editing."""
        if self._worn and not self.busy:
            worn = self._worn
            self._wanted = worn.request

            def kept(entry: Entry) -> None:
                self._wear(entry, worn.draft, instead_of=worn.pair)
                self._session.notices.say(_("{name} is now in the catalogue.").format(name=entry.name))
                if self._worn is worn:
                    self.finish()

            self._call(worn.request, kept, keep_draft, worn.draft.glasses, name)

    def finish(self) -> None:
        """Ends the editing. A pair that was not kept stays in the gallery until the window closes."""
        self._worn = self._wanted = None
        self._caller.submit(self._worker.close)

    def update(self, now: float) -> object:
        return id(self._worn), self.busy

    def close(self) -> None:
        self._worker.kill()
        self._caller.shutdown(cancel_futures=True)
        self._worker.close()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _change(self, **changes: Any) -> None:
        if self._worn:
            self._build(replace(self._wanted or self._worn.request, **changes))

    def _build(self, request: DraftRequest) -> None:
        self._folder = self._folder or Path(tempfile.mkdtemp(prefix="tryon-photos-"))
        self._wanted = request

        def built(draft: Draft) -> None:
            if request is self._wanted:
                earlier = (
                    self._worn.pair if self._worn and self._worn.request.front == request.front else None
                )
                self._session.notices.dismiss()
                self._worn, self._wanted = (
                    _Worn(request, draft, self._wear(draft.entry, draft, earlier)),
                    None,
                )

        self._call(request, built, make_draft, request, self._folder)

    def _call(self, request: DraftRequest, done: Callable[[Any], None], *call: Any) -> None:
        def in_worker() -> Any:
            try:
                return self._worker.call(*call)
            except (WorkerFailed, MemoryError) as error:
                cause = _("no pair could be built from it ({reason})").format(reason=error)
                raise InputError(request.front, cause, _("Try another photo of the frame.")) from error

        def failed(error: TryonError) -> None:
            self._session.notices.complain(error)
            if request is self._wanted:
                self._wanted = None
                if not self._worn:
                    self.finish()

        self._session.tasks.follow(self._caller.submit(in_worker), done, failed)

    def _wear(self, entry: Entry, draft: Draft, instead_of: str | None) -> str:
        session = self._session
        if instead_of:
            session.library.remove(instead_of)
        pair = session.library.add(entry, draft.glasses).id
        session.selection.wear(pair)
        session.selection.follow_catalogue()
        return pair
