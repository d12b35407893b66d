"""One picture from a camera, a video or a photo."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: np.ndarray
    """(height, width, 3) uint8 in OpenCV's order, BGR; upright and never mirrored."""
    index: int = 0
    time: float = 0.0
    """Seconds from the start of the source."""
    focal_px: float | None = None
    """The focal length, where the file states it."""
    still: bool = False
    """True for a photo: it stands alone, and gets the most careful search."""


def fitted_size(size: tuple[int, int], max_side: int) -> tuple[int, int]:
    """`size`, scaled down where its longer side is over `max_side`."""
    scale = min(1.0, max_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))
