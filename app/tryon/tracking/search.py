"""Searches for faces that nobody follows yet: all at once in a photo, a slice at a time in video."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tryon.detection.finder import FaceFinder
from tryon.detection.layout import box_centre
from tryon.detection.result import Detection
from tryon.detection.search import Search
from tryon.tracking.roi import Roi, overview, roi_around

SMALLEST_FACE_PX = 40

_PHOTO_SIDE_PX = 2400
_FACE_PX_FOR_EYES = 110
_SECONDS_BETWEEN_SLICES = 0.2


@dataclass(frozen=True)
class Sweep:
    """One pass of one cascade over a photo."""

    search: Search
    in_profile: bool = False
    smallest: float = 0.0
    largest: float = math.inf
    """The faces sought, as shares of the photo's shorter side."""
    beside_others: float = 0.0
    """The smallest, as a share of the largest face that earlier sweeps found."""
    least_score: float = 0.0
    """Once a face has been found, weaker detections than this are not worth the networks' time."""


@dataclass(frozen=True)
class _Slice:
    """Face sizes, as shares of the frame's shorter side, at one tilt. Slices cost about the same."""

    smallest: float
    largest: float
    roll: float = 0.0
    facing: int = 0


_NEAR = _Slice(0.164, 1.1)
_FAR, _FARTHEST = _Slice(0.114, 0.163), _Slice(0.095, 0.113)
_CLOCKWISE, _ANTICLOCKWISE = _Slice(0.22, 1.1, 28.0), _Slice(0.22, 1.1, -28.0)
_LEFT, _RIGHT = _Slice(0.19, 1.1, facing=-1), _Slice(0.19, 1.1, facing=1)
_HURRIED = ((_NEAR, _FAR, _FARTHEST), (_NEAR, _CLOCKWISE, _LEFT), (_NEAR, _ANTICLOCKWISE, _RIGHT))
_LEISURELY = (_NEAR, _FAR, _CLOCKWISE, _LEFT, _NEAR, _FARTHEST, _ANTICLOCKWISE, _RIGHT)
FRAMES_TO_SEARCH = len(_HURRIED)
"""So many frames of video cover every size, tilt and profile, while nobody is being followed."""


class SearchScheduler:
    def __init__(self, finder: FaceFinder, search: Search, profile_search: Search | None) -> None:
        self._finder, self._search, self._profile_search = finder, search, profile_search
        self.reset()

    def reset(self) -> None:
        self._turn = 0
        self._last_time = -math.inf

    def search(self, pixels: np.ndarray, time: float, someone_missing: bool) -> list[Detection]:
        """At the start and while someone is missing, three frames cover all slices; else 1.6 s does."""
        due: tuple[_Slice, ...] = ()
        if someone_missing or self._turn < FRAMES_TO_SEARCH:
            due = _HURRIED[self._turn % len(_HURRIED)]
        elif time - self._last_time >= _SECONDS_BETWEEN_SLICES:
            due = (_LEISURELY[self._turn % len(_LEISURELY)],)
        if due:
            self._turn, self._last_time = self._turn + 1, time
        return [found for part in due for found in self._search_slice(pixels, part)]

    def _search_slice(self, pixels: np.ndarray, part: _Slice) -> list[Detection]:
        side = min(pixels.shape[:2])
        smallest, largest = max(part.smallest * side, SMALLEST_FACE_PX), part.largest * side
        search = self._profile_search if part.facing else self._search
        if smallest >= largest or search is None:
            return []
        view = overview(pixels, smallest / self._finder.window)
        search = replace(search, min_size=0, max_size=largest / view.step, rolls=(part.roll,), threads=1)
        return _find(self._finder, view, search, part.facing)


def search_photo(
    finder: FaceFinder, pixels: np.ndarray, sweep: Sweep, largest_found: float
) -> list[Detection]:
    """Best first. The smallest face sought grows with the photo, so that time stays bounded."""
    view = overview(pixels, max(1.0, max(pixels.shape[:2]) / _PHOTO_SIDE_PX), smooth=True)
    side = min(view.grey.shape)
    search = replace(
        sweep.search,
        max_size=sweep.largest * side,
        least_score=max(sweep.search.least_score, sweep.least_score if largest_found else 0.0),
        min_size=max(
            min(SMALLEST_FACE_PX, side / 4),
            sweep.smallest * side,
            sweep.beside_others * largest_found / view.step,
        ),
    )
    found = [
        face
        for facing in ((-1, 1) if sweep.in_profile else (0,))
        for face in _find(finder, view, search, facing)
    ]
    return sorted(found, key=lambda face: -face.score)


def search_near(finder: FaceFinder, pixels: np.ndarray, last: Detection, search: Search) -> Detection | None:
    """The surest face of about the size and tilt of `last`, close to where that was."""
    width = last.box[2]
    view = roi_around(pixels, box_centre(last), width * 1.1, width / finder.window / 2)
    size = width / view.step
    search = replace(
        search, min_size=size / 1.35, max_size=size * 1.35, rolls=(last.roll_degrees,), threads=1
    )
    found = finder.find_faces(view.grey, search)
    return view.detection_to_frame(found[0]) if found else None


def with_eyes(finder: FaceFinder, pixels: np.ndarray, detection: Detection) -> Detection:
    if detection.facing:
        return detection
    width = detection.box[2]
    view = roi_around(pixels, box_centre(detection), width, width / _FACE_PX_FOR_EYES)
    return view.detection_to_frame(finder.find_eyes(view.grey, view.detection_from_frame(detection)))


def _find(finder: FaceFinder, view: Roi, search: Search, facing: int) -> list[Detection]:
    found = (
        finder.find_profiles(view.grey, search, facing) if facing else finder.find_faces(view.grey, search)
    )
    return [view.detection_to_frame(face) for face in found]
