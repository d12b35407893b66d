"""The surface of a face in head space, which hides glasses and gives them somewhere to sit."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from tryon.locations import ASSETS

HEAD_FILE = ASSETS / "head.npz"

# Vertices are numbered as in MediaPipe's face mesh. Pairs are (right, left).
BRIDGE = 168
NOSE_TIP = 1
FOREHEAD = 151
CHIN = 152
TEMPLES = (127, 356)
"""The edge of the face just before the top of each ear."""
OUTLINE = (
    10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377,
    152, 148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109,
)  # fmt: skip
"""The rim of the surface, from the top of the forehead down the wearer's left side."""


@dataclass(frozen=True, eq=False)
class HeadShape:
    vertices: np.ndarray
    """(468, 3) millimetres, from forehead to chin and from ear to ear; there is no skull."""
    triangles: np.ndarray
    """(n, 3), anticlockwise from outside, with eyes and mouth closed over."""
    pupils_mm: np.ndarray
    """(2, 3): right, then left."""

    @property
    def width_mm(self) -> float:
        right, left = self.vertices[list(TEMPLES), 0]
        return float(left - right)

    @property
    def pd_mm(self) -> float:
        return float(np.linalg.norm(self.pupils_mm[1] - self.pupils_mm[0]))

    def with_pd(self, pd_mm: float) -> "HeadShape":
        scale = pd_mm / self.pd_mm
        return HeadShape(self.vertices * scale, self.triangles, self.pupils_mm * scale)


@cache
def average_head() -> HeadShape:
    with np.load(HEAD_FILE) as stored:
        return HeadShape(stored["vertices"], stored["triangles"], stored["pupils"])
