"""The app's own aligned crops, from photos that each show one face."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from tryon.media.frame import Frame
from tryon.media.photo import read_photo
from tryon.tracking.options import TrackingOptions
from tryon.tracking.tracker import open_tracker
from tryon.wearers.crops import aligned_crop
from tryon_training.datasets.labels import Problems
from tryon_training.datasets.photos import load_each

_MOST_SIDE_PX = 640
_FOCAL_LENGTH_IN_SIDES = 4
"""Face sets are cut close from larger pictures, which leaves little perspective."""


def align_photos(paths: Sequence[Path], problems: Problems) -> dict[Path, np.ndarray]:
    """The crop of the largest face, for each photo in which the tracker finds one."""
    tracker = open_tracker(TrackingOptions())

    def align(path: Path) -> dict[Path, np.ndarray]:
        pixels = read_photo(path, _MOST_SIDE_PX).pixels
        # A face that fills its photo needs some room around it to be found.
        margin = max(pixels.shape) // 4
        pixels = cv2.copyMakeBorder(pixels, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
        tracked = tracker.track(
            Frame(pixels, focal_px=_FOCAL_LENGTH_IN_SIDES * max(pixels.shape), still=True)
        )
        return {path: aligned_crop(tracked, tracked.faces[0])} if tracked.faces else {}

    found = load_each(paths, align, "Aligning faces", problems, threaded=False)
    return {path: crop for each in found for path, crop in each.items()}
