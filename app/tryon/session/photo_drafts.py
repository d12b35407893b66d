"""The slow steps behind the photo page. None of them runs on the thread that draws."""

import functools
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from tryon.glasses.catalogue.entry import Entry
from tryon.glasses.model import Glasses, MarkedSize
from tryon.glasses.photo.construction import Construction

if TYPE_CHECKING:
    from tryon.glasses.photo.pair import TracedPhotos

_SORTING_PX = 1280
_PICTURE_PX = (900, 420)
_OUTLINE_BGR = (60, 200, 0)


@dataclass(frozen=True, eq=False)
class DraftRequest:
    front: Path
    side: Path | None = None
    size: MarkedSize | None = None
    width_mm: float | None = None
    construction: Construction | None = None


@dataclass(frozen=True, eq=False)
class Draft:
    entry: Entry
    glasses: Glasses
    construction: Construction
    picture: bytes
    """A JPEG of the photo with the traced outline on it."""
    front: Path
    has_side_photo: bool


def shows_only_a_frame(path: Path, frame_seen: Callable[[], object]) -> bool:
    """Whether a photo has a frame and no face. `frame_seen` is called before faces are looked for."""
    from tryon.glasses.photo.recognising import shows_frame
    from tryon.media.photo import read_photo
    from tryon.tracking.options import TrackingOptions
    from tryon.tracking.search import FRAMES_TO_SEARCH
    from tryon.tracking.tracker import open_tracker

    frame = read_photo(path, _SORTING_PX)
    if not shows_frame(frame.pixels):
        return False
    frame_seen()
    # A photo's careful search would take every core from the mirror, and a wearer's face is large.
    tracker = open_tracker(TrackingOptions())
    return not any(tracker.track(replace(frame, still=False)).faces for _ in range(FRAMES_TO_SEARCH))


def prepare() -> None:
    """Imports what `make_draft` needs."""
    import tryon.glasses.builder.exporting
    import tryon.glasses.photo.pair  # noqa: F401


def make_draft(request: DraftRequest, folder: Path) -> Draft:
    """Builds the pair, and writes it to a new folder within `folder`."""
    from tryon.glasses.catalogue.copying import store_built
    from tryon.glasses.catalogue.folders import read_entry

    stamps = tuple(path.stat().st_mtime_ns for path in (request.front, request.side) if path)
    photos, pixels = _traced(request.front, request.side, stamps)
    pair = photos.pair(size=request.size, width_mm=request.width_mm, construction=request.construction)
    entry = read_entry(store_built(pair.glasses, Path(tempfile.mkdtemp(dir=folder))))
    picture = cv2.imencode(".jpg", outlined(pixels, pair.outlines))[1].tobytes()
    return Draft(entry, pair.glasses, pair.construction, picture, request.front, request.side is not None)


def keep_draft(glasses: Glasses, name: str) -> Entry:
    from tryon.glasses.catalogue.user import add_glasses

    return add_glasses(glasses, name)


def outlined(pixels: np.ndarray, outlines: tuple[np.ndarray, ...]) -> np.ndarray:
    """The part of a BGR photo round its (n, 2) `outlines`, with those drawn on it."""
    points = np.vstack(outlines)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = 0.93 * min(_PICTURE_PX / (high - low))
    shift = np.divide(_PICTURE_PX, 2) - scale * (low + high) / 2
    soft = cv2.blur(pixels, (2 * int(0.5 / scale) + 1,) * 2)
    matrix = np.column_stack([scale * np.eye(2), shift])
    picture = cv2.warpAffine(soft, matrix, _PICTURE_PX, borderValue=(255, 255, 255))
    loops = [np.rint(16 * (scale * loop + shift)).astype(np.int32) for loop in outlines]
    return cv2.polylines(picture, loops, True, _OUTLINE_BGR, 2, cv2.LINE_AA, 4)


@functools.lru_cache(maxsize=1)
def _traced(front: Path, side: Path | None, stamps: tuple[int, ...]) -> tuple["TracedPhotos", np.ndarray]:
    from tryon.glasses.photo.pair import MAX_SIDE_PX, TracedPhotos
    from tryon.media.photo import read_photo

    pixels = read_photo(front, MAX_SIDE_PX).pixels
    return TracedPhotos(front, side, pixels), pixels
