"""Scans a picture at every size and tilt of a search."""

import functools
import math
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tryon.detection.layout import rotation
from tryon.detection.scan.haar import HaarScanner
from tryon.detection.scan.resampling import resample, shrink
from tryon.detection.scan.scanner import WindowScanner
from tryon.detection.search import Search

# Below this, waking a thread costs about as much as it saves.
_PIXELS_PER_THREAD = 60_000


@dataclass(frozen=True, eq=False)
class Hits:
    """The windows that passed, before any grouping."""

    boxes: np.ndarray
    """(n, 4) x, y, width and height in whole pixels, before the turn about the centre."""
    rolls: np.ndarray
    """(n,) degrees clockwise."""
    stages_failed: np.ndarray
    """(n,) how many of the last stages each did not pass."""


@dataclass(frozen=True, eq=False)
class _Level:
    factor: float
    box: tuple[int, int]
    """The size of a window in the picture."""
    size: tuple[int, int]
    roll: float
    step: int
    to_picture: np.ndarray
    """The 2×3 map from a tilted level's pixels; for an upright one, only its scale."""


def scan_pyramid(scanner: WindowScanner, grey: np.ndarray, search: Search) -> Hits:
    """Upright and unpadded, this tries the windows of OpenCV's `detectMultiScale`, and skips none."""
    if grey.ndim != 2 or grey.dtype != np.uint8:
        raise ValueError("the picture must be grey, with one byte a pixel")
    if isinstance(scanner, HaarScanner) and search.rolls == (0,) and not (search.padding or search.coarse):
        boxes = scanner.scan_all_sizes(grey, search)
        return Hits(boxes.astype(np.int64), np.zeros(len(boxes)), np.zeros(len(boxes)))
    # Always the same kind of array, so that the kernels are compiled once.
    grey = np.ascontiguousarray(grey).view()
    grey.flags.writeable = False
    pad = round(search.padding * scanner.width)
    every_size = replace(search, min_size=0, max_size=math.inf)
    levels = [
        level
        for level in _levels((scanner.width, scanner.height), grey.shape, every_size, pad)
        if search.min_size <= min(level.box) and max(level.box) <= search.max_size
    ]
    needed = scanner.stages - int(search.skip_stages * scanner.stages)
    found = [np.empty((0, 3), np.int32)] * len(levels)
    waiting = iter(enumerate(levels))

    def work() -> None:
        for index, level in waiting:
            found[index] = scanner.scan(_pixels_of(grey, level, pad), level.step, needed)

    pixels = sum(level.size[0] * level.size[1] for level in levels)
    threads = min(search.threads or cv2.getNumThreads(), 1 + pixels // _PIXELS_PER_THREAD)
    helpers = [_helpers(os.getpid()).submit(work) for _ in range(threads - 1)]
    work()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return _in_picture(scanner, grey.shape, levels, found, pad)


@functools.cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """Kept for each process, because threads do not survive a fork."""
    return ThreadPoolExecutor(thread_name_prefix="scan")


@functools.lru_cache(maxsize=64)
def _levels(window: tuple[int, int], shape: tuple[int, ...], search: Search, pad: int) -> list[_Level]:
    if not search.scale_factor > 1:
        raise ValueError("the scale factor must be above 1")
    height, width = shape
    seen = max(1 - 2 * search.padding, 0.2)
    levels: list[_Level] = []
    exact = 1.0
    while True:
        box = round(window[0] * exact), round(window[1] * exact)
        if box[0] * seen > width or box[1] * seen > height:
            return levels
        factor = np.float32(exact)  # OpenCV rounds its sizes and boxes from single precision.
        size = max(round(width / factor), 1), max(round(height / factor), 1)
        step = 2 if factor < 2 or search.coarse else 1
        for roll in search.rolls:
            view_size, to_picture = _view(shape, size, float(factor), roll, pad)
            levels.append(_Level(float(factor), box, view_size, roll, step, to_picture))
        exact *= search.scale_factor


def _view(
    shape: tuple[int, ...], size: tuple[int, int], factor: float, roll: float, pad: int
) -> tuple[tuple[int, int], np.ndarray]:
    """The size of the level in which faces of this roll stand upright, and its map to the picture."""
    if not roll:
        return size, factor * np.eye(2, 3)
    turn = rotation(roll)
    width, height = (math.ceil(side) + 2 * pad for side in np.abs(turn.T) @ size)
    axes = turn * factor
    shift = (np.array(shape[::-1]) - 1) / 2 - axes @ ((width - 1) / 2, (height - 1) / 2)
    return (width, height), np.column_stack([axes, shift])


def _pixels_of(grey: np.ndarray, level: _Level, pad: int) -> np.ndarray:
    return resample(grey, level.to_picture, level.size) if level.roll else shrink(grey, *level.size, pad)


def _in_picture(
    scanner: WindowScanner, shape: tuple[int, ...], levels: list[_Level], found: list[np.ndarray], pad: int
) -> Hits:
    """From each level's rows of x, y and stages passed."""
    counts = [len(hits) for hits in found]
    if not any(counts):
        return Hits(np.empty((0, 4), np.int64), np.empty(0), np.empty(0))
    hits = np.concatenate(found)
    maps = np.repeat([level.to_picture for level in levels], counts, axis=0)
    rolls = np.repeat([float(level.roll) for level in levels], counts)
    factors = np.repeat([level.factor for level in levels], counts).astype(np.float32)[:, None]
    window = np.array([scanner.width, scanner.height], np.float32)
    sides, corners = np.rint(window * factors), (hits[:, :2] - pad).astype(np.float32) * factors
    kept = rolls == 0
    if not kept.all():
        centres = np.einsum("nij,nj->ni", maps[..., :2], hits[:, :2] + (window - 1) / 2) + maps[..., 2]
        corners = np.where(kept[:, None], corners, centres - (sides - 1) / 2)
        # A turned level's corners hold only smears of the border.
        inset = sides / 2 - (pad + 1) * factors
        kept |= ((centres >= inset) & (centres <= shape[::-1] - inset)).all(axis=1)
    boxes = np.hstack([np.rint(corners), sides]).astype(np.int64)
    return Hits(boxes[kept], rolls[kept], scanner.stages - hits[kept, 2])
