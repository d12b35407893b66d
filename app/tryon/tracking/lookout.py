"""Searches for faces that nobody follows yet: all at once in a photo, a slice at a time in video."""

import itertools
import math
from dataclasses import replace

import numpy as np

from tryon.detection.finder import FaceFinder
from tryon.detection.layout import box_centre
from tryon.detection.search import Search
from tryon.detection.sighting import Sighting
from tryon.tracking.excerpt import excerpt_around, overview

SMALLEST_FACE_PX = 40

# Shares of the frame's shorter side. Small faces cost most to seek, so their bands are narrow.
_VIDEO_BANDS = (0.09, 0.11, 0.14, 0.2, 1.1)
_VIDEO_ROLLS = (-30.0, 30.0)
_SECONDS_BETWEEN_SLICES = 0.12
_PHOTO_SIDE_PX = 2400
_FACE_PX_FOR_EYES = 110


class Lookout:
    def __init__(self, finder: FaceFinder, search: Search) -> None:
        self._finder, self._search = finder, replace(search, min_size=0, threads=1)
        bands = list(itertools.pairwise(_VIDEO_BANDS))
        self._near = (bands[-1], 0.0)
        self._far = [(band, 0.0) for band in reversed(bands[:-1])]
        self._tilted = [(bands[-1], roll) for roll in _VIDEO_ROLLS]
        self.reset()

    def reset(self) -> None:
        self._turn = 0
        self._last_time = -math.inf

    def search(self, pixels: np.ndarray, time: float, nobody_there: bool) -> list[Sighting]:
        """With nobody there, three frames cover every slice; otherwise about a second does."""
        slices = [self._near, *self._tilted, *self._far]
        if nobody_there:
            rest = slices[1:]
            due = [self._near, *rest[self._turn % 3 :: 3]]
        elif abs(time - self._last_time) >= _SECONDS_BETWEEN_SLICES:
            due = [slices[self._turn % len(slices)]]
        else:
            return []
        self._turn, self._last_time = self._turn + 1, time
        return [found for band, roll in due for found in self._search_slice(pixels, band, roll)]

    def _search_slice(self, pixels: np.ndarray, band: tuple[float, float], roll: float) -> list[Sighting]:
        side = min(pixels.shape[:2])
        smallest, largest = max(band[0] * side, SMALLEST_FACE_PX), band[1] * side
        if smallest >= largest:
            return []
        view = overview(pixels, smallest / self._finder.window)
        search = replace(
            self._search, max_size=largest / view.step * self._search.scale_factor, rolls=(roll,)
        )
        return [view.sighting_to_frame(found) for found in self._finder.find_faces(view.grey, search)]


def search_photo(finder: FaceFinder, pixels: np.ndarray, search: Search) -> list[Sighting]:
    """Best first. The smallest face sought grows with the photo, so that time stays bounded."""
    view = overview(pixels, max(1.0, max(pixels.shape[:2]) / _PHOTO_SIDE_PX), smooth=True)
    search = replace(search, min_size=min(SMALLEST_FACE_PX, min(view.grey.shape) / 4))
    return [view.sighting_to_frame(found) for found in finder.find_faces(view.grey, search)]


def search_near(finder: FaceFinder, pixels: np.ndarray, last: Sighting, search: Search) -> Sighting | None:
    """The surest face of about the size and tilt of `last`, close to where that was."""
    width = last.box[2]
    view = excerpt_around(pixels, box_centre(last), width * 1.1, width / finder.window / 2)
    size = width / view.step
    search = replace(
        search, min_size=size / 1.35, max_size=size * 1.35, rolls=(last.roll_degrees,), threads=1
    )
    found = finder.find_faces(view.grey, search)
    return view.sighting_to_frame(found[0]) if found else None


def with_eyes(finder: FaceFinder, pixels: np.ndarray, sighting: Sighting) -> Sighting:
    width = sighting.box[2]
    view = excerpt_around(pixels, box_centre(sighting), width, width / _FACE_PX_FOR_EYES)
    return view.sighting_to_frame(finder.find_eyes(view.grey, view.sighting_from_frame(sighting)))
