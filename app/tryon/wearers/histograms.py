"""All that is stored of a face: LBP histograms of its aligned crops.

Any change to them, or to the crop, needs a new `store.VERSION` and a newly trained face model.
"""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from tryon.lbp.histograms import grid_windows, window_histograms
from tryon.lbp.operators import uniform_lbp
from tryon.lbp.uniform import uniform_bin_count
from tryon.wearers.crops import CROP_SHAPE

RADII = (2, 4)
_GRID = (9, 4)
"""Over half the face. A cell and its mirror image hold 200 pixels together, so a count fits a byte."""
_CELLS = grid_windows((CROP_SHAPE[0], CROP_SHAPE[1] // 2), _GRID)
SHAPE = (len(RADII), len(_CELLS), uniform_bin_count(8))
LENGTH = math.prod(SHAPE)

_GAMMA = ((np.arange(256) + 4) ** 0.2).astype(np.float32)
_FINE_BLUR_PX, _COARSE_BLUR_PX = 0.8, 2.2


def describe(crop: np.ndarray) -> np.ndarray:
    """(`LENGTH`,) uint8 counts, which are `SHAPE` flattened.

    The face's two halves are counted together, so that light from one side, or a turn, matters less.
    """
    if crop.shape != CROP_SHAPE or crop.dtype != np.uint8:
        raise ValueError(f"an aligned crop is {CROP_SHAPE} uint8, not {crop.shape} {crop.dtype}")
    even = _evenly_lit(crop)
    codes = np.stack([uniform_lbp(side, 8, r, padded=True) for r in RADII for side in (even, even[:, ::-1])])
    counts = window_histograms(codes, SHAPE[-1], _CELLS)
    return (counts[0::2] + counts[1::2]).astype(np.uint8).ravel()


def to_bytes(views: Sequence[np.ndarray]) -> bytes:
    return np.array(views, np.uint8).tobytes()


def from_bytes(stored: bytes) -> np.ndarray:
    """(views, `LENGTH`). Raises ValueError for what `to_bytes` cannot have written."""
    if not stored:
        raise ValueError("there are no histograms")
    return np.frombuffer(stored, np.uint8).reshape(-1, LENGTH)


def _evenly_lit(crop: np.ndarray) -> np.ndarray:
    """Lifts the shadows, takes out the slow shading and the finest noise, and evens the contrast."""
    lifted = cv2.LUT(crop, _GAMMA)
    detail = cv2.GaussianBlur(lifted, (0, 0), _FINE_BLUR_PX) - cv2.GaussianBlur(
        lifted, (0, 0), _COARSE_BLUR_PX
    )
    return (128 + 127 * np.tanh(detail / (4 * np.abs(detail).mean() + 1e-4))).astype(np.uint8)
