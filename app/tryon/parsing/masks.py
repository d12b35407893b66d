"""From the network's planes to what they mean: the ears, what covers a new pair, and the wearer's own.

`chances` are the planes of `network.MASKS` as uint8, and points are in their pixels.
"""

import cv2
import numpy as np

from tryon.parsing.band import BAND_SIZE, BAND_WIDTH_MM, MASK_SIZE
from tryon.parsing.network import CORRECTION, EARS, FINE, HAIR, HEADWEAR, LENSES, OBJECTS, BandReading
from tryon.parsing.result import Ear, OwnPair

_MM = MASK_SIZE[0] / BAND_WIDTH_MM
"""One millimetre, in pixels of a mask."""
_HALF, _FAINT = 128, 40
_LEAST_EAR_AREA = 110 * _MM**2
_FARTHEST_EAR = 38 * _MM
_OUTLINE_STEPS = 3
_LEAST_OBJECT_AREA = 250 * _MM**2
_SURE_OF_OBJECT = ((0.25, 0.5), (_HALF, 254))
"""Sines of the head's turn, and the chance that an object's core must pass. The broad, smooth cheek of a
turned head looks like a hand."""
_LEAST_HEADWEAR_AREA = 900 * _MM**2
_UPPER_EAR = np.array([(-9, -18), (9, 6)]) * _MM
"""Corners of the part that hair must cover, from the middle of the ear."""
_HAIR_OVER_EAR = (0.3, 0.5)
_BARE_EAR_HEIGHT = (34 * _MM, 46 * _MM)
"""From an ear that is mostly hidden to one that shows whole."""
_LEANINGS = np.array([0, 0, 0, 0, 0.8], np.float32).reshape(-1, 1, 1)
"""Added to the log odds, since real hands are fainter than the pasted ones that it learnt from."""
_SHADOW_REACH = 9
_EYE_OPENING = (15 * _MM, 6.5 * _MM)
"""Half its width and height."""
_EYES_DOUBT = 5.0
"""Log odds. With less, more of a glare on an eye goes, but more of the eye is redrawn."""


def chances_of(odds: np.ndarray) -> np.ndarray:
    """The masks' log odds as chances from 0 to 255."""
    return (np.tanh((odds + _LEANINGS) * 0.5) * 127.5 + 128).astype(np.uint8)


def find_ears(chances: np.ndarray, expected: np.ndarray) -> tuple[Ear | None, Ear | None]:
    """The largest patch of ear near each of the (2, 2) places where one is expected."""
    odds = chances[EARS]
    ears: list[Ear | None] = [None, None]
    outlines = cv2.findContours((odds > _HALF).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    for outline in sorted(outlines, key=cv2.contourArea):
        x, y, width, height = cv2.boundingRect(outline)
        distances = np.hypot(*(expected - (x + width / 2, y + height / 2)).T)
        if width * height > _LEAST_EAR_AREA and distances.min() < _FARTHEST_EAR:
            left, top = max(x - 1, 0), max(y - 1, 0)
            ears[distances.argmin()] = _traced(odds[top : y + height + 1, left : x + width + 1], left, top)
    return ears[0], ears[1]


def _traced(patch: np.ndarray, x: int, y: int) -> Ear:
    fine = cv2.resize(patch, None, None, _OUTLINE_STEPS, _OUTLINE_STEPS) > _HALF
    outlines = cv2.findContours(fine.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    outline = (max(outlines, key=cv2.contourArea)[:, 0] + 0.5) / _OUTLINE_STEPS + (x - 0.5, y - 0.5)
    return Ear(outline, float(patch[patch > _HALF].mean()) / 255)


def over_front(chances: np.ndarray, turn: float = 0.0) -> np.ndarray | None:
    """Hands and objects. `turn` is the sine of the head's yaw."""
    return _reaching_in(chances[OBJECTS], _LEAST_OBJECT_AREA, int(np.interp(abs(turn), *_SURE_OF_OBJECT)))


def over_sides(
    chances: np.ndarray,
    objects: np.ndarray | None,
    ears: tuple[Ear | None, Ear | None],
    expected_ears: np.ndarray,
    middle: float,
) -> np.ndarray | None:
    """`objects`, headwear, and the hair to each side of the column `middle` if it covers that ear."""
    worn = _reaching_in(chances[HEADWEAR], _LEAST_HEADWEAR_AREA)
    hair = chances[HAIR] if worn is None else cv2.add(chances[HAIR], worn)
    covering = [_covers_ear(hair, ear, expected) for ear, expected in zip(ears, expected_ears, strict=True)]
    layers = [layer for layer in (objects, worn) if layer is not None]
    if any(covering):
        layers.append((hair * np.where(np.arange(MASK_SIZE[0]) < middle, *covering)).astype(np.uint8))
    return np.maximum.reduce(layers) if layers else None


def _covers_ear(hair: np.ndarray, ear: Ear | None, expected: np.ndarray) -> float:
    """0 to 1. A side lies on short hair at the temple, and goes under hair only where that hides the ear."""
    (left, top), (right, bottom) = (
        np.clip(expected + _UPPER_EAR, 0, np.subtract(MASK_SIZE, 1)).astype(int).tolist()
    )
    share = hair[top : bottom + 1, left : right + 1].mean() / 255
    bare = np.interp(ear.bottom[1] - ear.top[1], _BARE_EAR_HEIGHT, (0, 1)) if ear else 0.0
    return float(np.interp(share, _HAIR_OVER_EAR, (0, 1)) * (1 - bare))


def _reaching_in(chance: np.ndarray, least_area: float, sure: int = _HALF) -> np.ndarray | None:
    """The patches that come in from beyond the band. One that floats on the face is a brow or a shadow."""
    if cv2.countNonZero(likely := (chance > sure).view(np.uint8)) < least_area:
        return None
    _, patches = cv2.connectedComponents((chance > _FAINT).view(np.uint8))
    kept = np.bincount(patches.ravel(), likely.ravel()) >= least_area
    kept &= (
        np.bincount(
            np.concatenate([patches[0], patches[-1], patches[:, 0], patches[:, -1]]), minlength=len(kept)
        )
        > 0
    )
    return chance * kept.take(np.asarray(patches, np.intp)) if kept.any() else None


def own_pair(reading: BandReading, chances: np.ndarray, pupils: np.ndarray) -> OwnPair:
    """The network's fill, rims and correction as images. Over an eye, a rim must be very sure."""
    # Each plane of FINE holds one pixel of every 2×2.
    fine = reading.planes[FINE].reshape(4, 2, 2, *MASK_SIZE[::-1])
    levels = np.empty_like(fine)
    levels[:3] = fine[:3] * reading.contrast + (reading.mean + 0.5).reshape(3, 1, 1, 1, 1)
    levels[3] = np.tanh((fine[3] - _EYES_DOUBT * _eyes(pupils)) * 0.5) * 150 + 128
    planes = levels.clip(0, 255).astype(np.uint8)
    fill = np.empty((*BAND_SIZE[::-1], 4), np.uint8)
    for row in range(2):
        for column in range(2):
            fill[row::2, column::2] = cv2.merge(list(planes[:, row, column]))

    # Nothing is changed far from the pair, or at the band's edge, where it would leave a seam.
    pair = (np.maximum(planes[3].max(axis=(0, 1)), chances[LENSES]) > _HALF).astype(np.float32)
    near = cv2.blur(cv2.dilate(pair, np.ones((_SHADOW_REACH,) * 2, np.uint8)), (5, 5))
    near[[0, -1]] = near[:, [0, -1]] = 0
    fill[..., 3] *= cv2.resize(near, BAND_SIZE, interpolation=cv2.INTER_NEAREST) > 0.01
    correction = reading.planes[CORRECTION] * (near * reading.contrast) + 128.5
    return OwnPair(
        rims=fill[..., 3].copy(),
        lenses=chances[LENSES].copy(),
        fill=cv2.cvtColor(fill, cv2.COLOR_BGRA2BGR),
        correction=cv2.merge(list(correction.clip(0, 255).astype(np.uint8))),
    )


def _eyes(pupils: np.ndarray) -> np.ndarray:
    """A soft float32 mask of the eyes' openings."""
    across, down = (
        np.square((np.arange(size) - pupils[:, axis, None]) / half, dtype=np.float32)
        for axis, (size, half) in enumerate(zip(MASK_SIZE, _EYE_OPENING, strict=True))
    )
    return (2 - 1.5 * (across[:, None] + down[:, :, None]).min(axis=0)).clip(0, 1)
