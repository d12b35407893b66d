"""What hides a part of the face in an aligned crop. Each is a little different every time."""

import cv2
import numpy as np

from tryon.wearers.crops import CROP_SHAPE

_HEIGHT, _WIDTH = CROP_SHAPE
_LENS_CENTRE_PX = (20, 36)


def cut_off(crop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """By the frame's edge, whose pixels the crop then repeats."""
    top, bottom, left, right = rng.integers(0, (28, 20, 14, 14)) * (rng.random(4) < (0.8, 0.3, 0.5, 0.5))
    seen = crop[top : _HEIGHT - bottom, left : _WIDTH - right]
    return cv2.copyMakeBorder(seen, top, bottom, left, right, cv2.BORDER_REPLICATE)


def heavy_glasses(crop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _with_lenses(crop, rng, int(rng.integers(1, 4)))


def sunglasses(crop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _with_lenses(crop, rng, cv2.FILLED)


def hat(crop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _with_cloth(crop, rng, 0, int(rng.integers(8, 28)))


def mask(crop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _with_cloth(crop, rng, int(rng.integers(44, 70)), _HEIGHT)


def _with_lenses(crop: np.ndarray, rng: np.random.Generator, thickness: int) -> np.ndarray:
    x, y = (_LENS_CENTRE_PX + rng.integers(-1, 2, 2)).tolist()
    reach, shade = rng.integers((14, 9), (19, 15)).tolist(), rng.uniform(0.05, 0.4) * np.median(crop)
    covered = crop.copy()
    for centre in ((x, y), (_WIDTH - 1 - x, y)):
        cv2.ellipse(covered, centre, reach, 0, 0, 360, shade, thickness, cv2.LINE_AA)
    return covered


def _with_cloth(crop: np.ndarray, rng: np.random.Generator, top: int, bottom: int) -> np.ndarray:
    folds = rng.normal(rng.uniform(10, 220), rng.uniform(0, 30), rng.integers(1, (14, 6)))
    covered = crop.copy()
    covered[top:bottom] = cv2.resize(folds, (_WIDTH, bottom - top), interpolation=cv2.INTER_CUBIC).clip(
        0, 255
    )
    return covered
