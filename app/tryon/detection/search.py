"""Where and how hard to look for faces. It imports nothing heavy, so that `--help` is instant."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Search:
    """The defaults are those of OpenCV's `detectMultiScale`."""

    min_size: float = 0
    max_size: float = math.inf
    """Bounds on a box's sides in pixels. Only the pyramid levels between them are made."""
    scale_factor: float = 1.1
    """The ratio of one level's boxes to the last's; above 1."""
    min_neighbors: int = 3
    """A face needs more windows than this."""
    rolls: tuple[float, ...] = (0.0,)
    """Tilts to scan at, in degrees clockwise."""
    padding: float = 0.0
    """The share of a box's width that may lie outside the picture."""
    skip_stages: float = 0.0
    """The share of the last stages that a window may fail, for a lower score."""
    coarse: bool = False
    """Step two pixels on every level, and not just on the largest."""
    threads: int | None = None
    """None for as many as OpenCV uses."""
    least_score: float = 0.0
    """A face with a lower `Detection.score` is not reported."""


CAREFUL = Search(min_size=40, min_neighbors=4, rolls=(0.0, -25.0, 25.0), padding=0.2)
"""For a photo, when nothing checks the result."""

PERMISSIVE = Search(min_size=32, min_neighbors=1, rolls=(0.0, -25.0, 25.0), padding=0.3, skip_stages=0.4)
"""For a photo, when a network vetoes the false alarms."""

QUICK = Search(
    min_size=48, scale_factor=1.2, min_neighbors=0, padding=0.2, skip_stages=0.35, coarse=True, threads=1
)
"""For a frame of video, when a network vetoes the false alarms."""
