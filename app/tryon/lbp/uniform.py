"""Uniform codes: those with at most two changes between 0 and 1 around the circle."""

from functools import cache

import numpy as np

MOST_POINTS_IN_A_TABLE = 16


def uniform_bin_count(points: int) -> int:
    """A bin for each uniform code, and one that the rest share: 59 for 8 points, 243 for 16."""
    return points * (points - 1) + 3


def uniform_bins(codes: np.ndarray, points: int) -> np.ndarray:
    """The bin of each code, numbered as scikit-image's `nri_uniform` is.

    No ones come first, then the runs of 1, 2, ... ones at each turn, all ones, and last the rest.
    """
    full = (1 << points) - 1
    runs = [(1 << ones) - 1 for ones in range(1, points)]
    turned = [(run >> turn | run << (points - turn)) & full for run in runs for turn in range(points)]
    uniform = np.array([0, *turned, full], np.uint32)
    order = np.argsort(uniform)
    nearest = order[np.searchsorted(uniform[order], codes)]
    return np.where(uniform[nearest] == codes, nearest, len(uniform)).astype(np.min_scalar_type(len(uniform)))


@cache
def uniform_table(points: int) -> np.ndarray:
    """The bin of every code, to look up."""
    return uniform_bins(np.arange(1 << points, dtype=np.uint32), points)
