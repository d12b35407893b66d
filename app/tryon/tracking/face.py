"""What a tracker knows about the faces in one frame. Left and right are the wearer's."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from tryon.detection.sighting import Box, Sighting
from tryon.media.frame import Frame
from tryon.tracking.camera import Camera
from tryon.tracking.head import HeadShape

PdSource = Literal["typed", "card", "iris", "default"]


@dataclass(frozen=True, eq=False)
class Pose:
    """Head space to camera space.

    Head space is in millimetres: +x to the wearer's left, +y up, +z out of the face, with its
    origin on the skin of the nose between the eyes. Facing the camera, the rotation is the identity.
    """

    rotation: np.ndarray
    position_mm: np.ndarray

    @cached_property
    def distance_mm(self) -> float:
        return math.hypot(*self.position_mm.tolist())

    @cached_property
    def sight_axes(self) -> np.ndarray:
        """The rotation that a head in this place would have if it looked straight at the camera."""
        x, y, z = (self.position_mm / -self.distance_mm).tolist()
        k = 1 / (1 + z)
        return np.array([[1 - k * x * x, -k * x * y, x], [-k * x * y, 1 - k * y * y, y], [-x, -y, z]])

    def to_camera(self, points_mm: np.ndarray) -> np.ndarray:
        return points_mm @ self.rotation.T + self.position_mm


@dataclass(frozen=True)
class PupilDistance:
    """The distance between the pupils when looking far away, which gives everything its size."""

    mm: float
    source: PdSource
    uncertainty_mm: float
    """One standard deviation."""


@dataclass(frozen=True, eq=False)
class Face:
    id: int
    box: Box
    pupils: np.ndarray
    """(2, 2) pixels: right, then left."""
    pose: Pose
    pd: PupilDistance
    head: HeadShape
    """This wearer's head at true size. The same object is handed on for as long as it doesn't change."""
    landmarks: np.ndarray | None = None
    """(n, 2) pixels, from the landmark tracker."""
    sighting: Sighting | None = None
    """What the cascades saw, on the frames where they looked."""


@dataclass(frozen=True, eq=False)
class TrackedFrame:
    frame: Frame
    camera: Camera
    faces: tuple[Face, ...]
    """Largest first."""
    stage_ms: Mapping[str, float] = field(default_factory=dict)
    """The time that each stage took on this frame, by a name fit to show."""
