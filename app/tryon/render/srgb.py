"""Tables between the sRGB bytes of a picture and linear light."""

import numpy as np

from tryon.glasses.surface import linear_from_srgb

TO_LINEAR = linear_from_srgb(np.arange(256) / 255).astype(np.float32)

LINEAR_STEPS = 8191
TO_SRGB = np.interp(np.arange(LINEAR_STEPS + 1) / LINEAR_STEPS, TO_LINEAR, np.arange(256)).astype(np.float32)
"""Indexed by linear light × LINEAR_STEPS; not yet rounded."""

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
"""Of linear red, green and blue."""


def to_srgb(linear: np.ndarray) -> np.ndarray:
    return np.rint(TO_SRGB[np.rint(np.clip(linear, 0, 1) * LINEAR_STEPS).astype(int)]).astype(np.uint8)
