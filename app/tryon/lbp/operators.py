"""LBP and its variants, as Meena and Suruliandi (2011) define them.

Each takes a uint8 picture and gives a value for every pixel whose neighbours all lie inside it: the
result is smaller by ceil(radius) on each side. With `padded`, the picture's edge is repeated outwards
and the result has the picture's own size. A neighbour equal to the centre counts as 1.
"""

import math
from functools import cache, lru_cache

import cv2
import numpy as np

from tryon.lbp.circle import ONE, Differences, neighbour, pixel, sum_of_passes, variance
from tryon.lbp.uniform import MOST_POINTS_IN_A_TABLE, uniform_bins, uniform_table

MOST_POINTS = 32
CS_THRESHOLD = 2.55
"""A hundredth of the range of grey levels."""

_BITS = np.uint32(1) << np.arange(MOST_POINTS, dtype=np.uint32)
_BYTES = np.arange(256, dtype=np.uint8)


def basic_lbp(grey: np.ndarray, *, padded: bool = False) -> np.ndarray:
    """The 3×3 code as uint8, its bits running clockwise from the top left (128) to the left (1)."""
    return sum_of_passes(_bands(grey, 1, 1, padded), _square(), 0, _BITS[:8], _BYTES)


def circular_lbp(grey: np.ndarray, points: int = 8, radius: float = 1, *, padded: bool = False) -> np.ndarray:
    """LBP(P, R) as uint32. Bit 0 is the neighbour to the right, and the rest follow anticlockwise."""
    ring = _ring(points, radius)
    return sum_of_passes(_bands(grey, 1, ring.reach, padded), ring, 0, _BITS[:points], None)


def uniform_lbp(grey: np.ndarray, points: int = 8, radius: float = 1, *, padded: bool = False) -> np.ndarray:
    """The uniform bin of LBP(P, R), below `uniform_bin_count(points)`; uint8 for up to 16 points."""
    if points > MOST_POINTS_IN_A_TABLE:
        return uniform_bins(circular_lbp(grey, points, radius, padded=padded), points)
    ring = _ring(points, radius)
    return sum_of_passes(_bands(grey, 1, ring.reach, padded), ring, 0, _BITS[:points], uniform_table(points))


def multivariate_lbp(
    colour: np.ndarray, points: int = 8, radius: float = 1, *, padded: bool = False
) -> np.ndarray:
    """MLBP of a (height, width, 3) picture, from 0 to 9P, as uint32.

    It counts the neighbours at or above the centre, for each of the nine pairs of a neighbour's band
    and the centre's band. The order of the bands does not matter.
    """
    rings = _rings_across_bands(points, radius)
    return sum_of_passes(
        _bands(colour, 3, rings.reach, padded), rings, 0, np.ones(9 * points, np.uint32), None
    )


def centre_symmetric_lbp(
    grey: np.ndarray,
    points: int = 8,
    radius: float = 1,
    threshold: float = CS_THRESHOLD,
    *,
    padded: bool = False,
) -> np.ndarray:
    """CS-LBP, below 2^(P/2), as uint32.

    Bit i is set where neighbour i exceeds the one opposite by at least `threshold` grey levels.
    """
    if points % 2 or not -256 <= threshold <= 256:
        raise ValueError("CS-LBP needs an even number of points, and a threshold from -256 to 256")
    opposites = _opposites(points, radius)
    bands = _bands(grey, 1, opposites.reach, padded)
    return sum_of_passes(bands, opposites, math.ceil(threshold * ONE), _BITS[: points // 2], None)


def local_variance(
    grey: np.ndarray, points: int = 8, radius: float = 1, *, padded: bool = False
) -> np.ndarray:
    """VAR(P, R): the variance of the P neighbours, as float32. It is each pixel's vote in LBPV."""
    ring = _ring(points, radius)
    return variance(_bands(grey, 1, ring.reach, padded), ring)


def _bands(picture: np.ndarray, count: int, reach: int, padded: bool) -> np.ndarray:
    """(bands, height, width), checked so that the compiled loops stay within it."""
    if picture.dtype != np.uint8:
        raise ValueError(f"the picture must be uint8, not {picture.dtype}")
    if picture.ndim < 2 or picture.shape[2:] != ((count,) if count > 1 else ()):
        wanted = "(height, width, 3)" if count > 1 else "(height, width)"
        raise ValueError(f"the picture's shape must be {wanted}, not {picture.shape}")
    least = 1 if padded else 2 * reach + 1
    if min(picture.shape[:2]) < least:
        raise ValueError(f"the picture must be at least {least} pixels on each side, not {picture.shape[:2]}")
    if padded:
        picture = cv2.copyMakeBorder(picture, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    return np.moveaxis(picture, 2, 0) if count > 1 else picture[None]


def _check_circle(points: int, radius: float) -> None:
    if not 2 <= points <= MOST_POINTS or not 0.5 <= radius < math.inf:
        raise ValueError(f"give 2 to {MOST_POINTS} points, on a radius of at least half a pixel")


@cache
def _square() -> Differences:
    anticlockwise_from_left = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
    return Differences.between((pixel(*place), pixel()) for place in anticlockwise_from_left)


@lru_cache
def _ring(points: int, radius: float) -> Differences:
    _check_circle(points, radius)
    return Differences.between((neighbour(index, points, radius), pixel()) for index in range(points))


@lru_cache
def _rings_across_bands(points: int, radius: float) -> Differences:
    _check_circle(points, radius)
    return Differences.between(
        (neighbour(index, points, radius, band), pixel(band=centre))
        for band in range(3)
        for centre in range(3)
        for index in range(points)
    )


@lru_cache
def _opposites(points: int, radius: float) -> Differences:
    _check_circle(points, radius)
    half = points // 2
    return Differences.between(
        (neighbour(index, points, radius), neighbour(index + half, points, radius)) for index in range(half)
    )
