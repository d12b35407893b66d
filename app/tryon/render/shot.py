"""One view of one head: where it is, how it is lit, and which rectangle of the picture is wanted."""

import math
from dataclasses import dataclass

import numpy as np

from tryon.render.lighting import Light
from tryon.tracking.camera import Camera
from tryon.tracking.face import Pose

NEAREST_MM = 20.0
"""Whatever is nearer to the camera than this is not drawn."""
_REACH_MM = 400.0
"""No part of a head or its glasses lies farther than this from the bridge."""


@dataclass(frozen=True)
class Rectangle:
    """Whole pixels of a picture."""

    x: int
    y: int
    width: int
    height: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)

    def within(self, outer: "Rectangle") -> "Rectangle":
        """The same pixels, counted from the corner of `outer`."""
        return Rectangle(self.x - outer.x, self.y - outer.y, self.width, self.height)

    @classmethod
    def around(cls, pixels: np.ndarray, margin: float, camera: Camera) -> "Rectangle | None":
        """The part of the picture within `margin` of the points' bounds, if any."""
        size = camera.width, camera.height
        left, top = np.clip(np.floor(pixels.min(axis=0) - margin), 0, size).astype(int).tolist()
        right, bottom = np.clip(np.ceil(pixels.max(axis=0) + margin) + 1, 0, size).astype(int).tolist()
        return cls(left, top, right - left, bottom - top) if right > left and bottom > top else None


@dataclass(frozen=True, eq=False)
class Shot:
    camera: Camera
    pose: Pose
    rectangle: Rectangle
    light: Light
    fade_mm: tuple[float, float] = (-2 * _REACH_MM, -3 * _REACH_MM)
    """The depths in head space where the sides begin to vanish and are gone."""

    def uniforms(self) -> np.ndarray:
        """The block that shot.glsl declares."""
        head_to_camera = np.eye(4)
        head_to_camera[:3, :3], head_to_camera[:3, 3] = self.pose.rotation, self.pose.position_mm
        light = self.light
        x, y, z = light.direction
        level = math.hypot(x, z)
        return np.concatenate(
            [
                (self._projection() @ head_to_camera).ravel(),
                head_to_camera.ravel(),
                (*light.direction, light.share, *light.colour, self.fade_mm[0], *light.skin, self.fade_mm[1]),
                (z / level, 0, -x / level, 0, -x * y / level, level, -z * y / level, 0),
            ],
            dtype=np.float32,
        )

    def _projection(self) -> np.ndarray:
        """Fills clip space with the rectangle, top row first, so that it reads back upright."""
        box, focal = self.rectangle, self.camera.focal_px
        middle = np.array([box.x + (box.width - 1) / 2, box.y + (box.height - 1) / 2])
        shift_x, shift_y = 2 * (middle - self.camera.centre) / (box.width, box.height)
        distance = -self.pose.position_mm[2]
        near, far = max(distance - _REACH_MM, NEAREST_MM), distance + _REACH_MM
        return np.array(
            [
                [2 * focal / box.width, 0, shift_x, 0],
                [0, -2 * focal / box.height, shift_y, 0],
                [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)],
                [0, 0, -1, 0],
            ]
        )
