"""Cuts the small, upright squares that are the networks' input."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tryon.tracking.landmarks.scheme import FACE_CROP_PX
from tryon.tracking.roi import Roi, roi_around

_ROI_PX_PER_CROP_PX = 1.2
_NEAR = 0.12
_SHARPEST_PIXEL = 0.42
"""The blur, in its own pixels, that keeps a shrunken picture free of aliasing."""


@dataclass(frozen=True)
class CropPlacement:
    """Where a crop lies in the frame."""

    x: float
    y: float
    half_side: float
    roll: float
    """Radians clockwise."""
    mirrored: bool = False

    def to_frame(self, side: int = 0) -> np.ndarray:
        """The 2×3 map from a crop's pixels, or with no `side` from -1 to 1 across it."""
        scale = self.half_side * 2 / side if side else self.half_side
        cos, sin = scale * math.cos(self.roll), scale * math.sin(self.roll)
        mirror, middle = -1 if self.mirrored else 1, (side - 1) / 2 if side else 0
        return np.array(
            [
                [cos * mirror, -sin, self.x - (cos * mirror - sin) * middle],
                [sin * mirror, cos, self.y - (sin * mirror + cos) * middle],
            ]
        )

    def is_near(self, ideal: "CropPlacement") -> bool:
        """Whether the network reads this crop about as well as the ideal one."""
        misses = (ideal.x - self.x, ideal.y - self.y, ideal.half_side - self.half_side)
        turn = math.remainder(ideal.roll - self.roll, math.tau)
        return max(map(abs, misses)) < _NEAR * self.half_side and abs(turn) < 2 * _NEAR

    def nudged(self, across: float, down: float, zoom: float) -> "CropPlacement":
        x, y = self.x + across * self.half_side, self.y + down * self.half_side
        return CropPlacement(x, y, self.half_side * zoom, self.roll, self.mirrored)


def roi_for(pixels: np.ndarray, face: CropPlacement, margin: float = 1.0, last_step: float = 0.0) -> Roi:
    """Enough of the frame for a face's crop, in enough detail for the crops of its eyes."""
    reach = face.half_side * (abs(math.cos(face.roll)) + abs(math.sin(face.roll))) * margin + 2
    most_step = face.half_side * 2 / FACE_CROP_PX / _ROI_PX_PER_CROP_PX
    if 0.9 * last_step < most_step < 2.2 * last_step:  # Flickering between two steps would shake the pose.
        most_step = last_step
    return roi_around(pixels, np.array([face.x, face.y]), reach, most_step)


def cut(roi: Roi, placement: CropPlacement, side: int) -> np.ndarray:
    """(side, side) float32 grey levels."""
    to_roi = placement.to_frame(side)
    to_roi[:, 2] -= roi.origin
    to_roi /= roi.step
    grey = roi.grey
    shrink = placement.half_side * 2 / side / roi.step
    if shrink > 1.5:
        grey = cv2.GaussianBlur(grey, (3, 3), _SHARPEST_PIXEL * math.sqrt(shrink**2 - 2))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(grey, to_roi, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return crop.astype(np.float32)
