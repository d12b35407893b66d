"""A pair as seated on one head: all that stays the same from frame to frame while the head moves."""

from collections.abc import Sequence

import numpy as np

from tryon.fit.seating import SIDES, Seating
from tryon.geometry.camera import Camera
from tryon.geometry.pose import Pose
from tryon.glasses.look import Look
from tryon.glasses.model import Role
from tryon.render import shadows
from tryon.render.draw_list import DrawList
from tryon.render.estimate.scene import SceneEstimate
from tryon.render.estimate.sensor import pixels_per_mm
from tryon.render.gl.meshes import GpuModel
from tryon.render.patch import GRID, Rectangle
from tryon.render.view_uniforms import NEAREST_MM
from tryon.tracking.face import Face

_BLUR_MM, _BLUR_PX = 1.0, 2
_PAST_EAR_MM = 4.0


class WornPair:
    def __init__(
        self, models: Sequence[GpuModel], shadow: shadows.Shadow, look: Look, seating: Seating, face: Face
    ) -> None:
        """`models` are the pair, and then the edges of any prescription lenses."""
        placements = {role: seating.placement(role) for role in Role}
        self.seating, self.shadow, self.shadow_uniforms = seating, shadow, shadow.uniforms(seating)
        self.calls = DrawList.of(models, look, placements, face.head)
        hulls = [
            (role, placements[role].apply(hull)) for model in models for role, hull in model.hulls.items()
        ]
        self._front = np.vstack([np.zeros(3), *(hull for role, hull in hulls if role not in SIDES)])
        self._whole = np.vstack([self._front, *(hull for role, hull in hulls if role in SIDES)])
        self._whole[:, 2] = np.maximum(self._whole[:, 2], seating.ears_mm[:, 2].min() - _PAST_EAR_MM)

    def rectangles(
        self, camera: Camera, face: Face, estimate: SceneEstimate
    ) -> tuple[Rectangle, Rectangle] | None:
        """The parts of the picture that the glasses can touch, and that they and their shadow can."""
        scale = pixels_per_mm(camera, face)
        margin = (
            max(_BLUR_MM * scale, 1.6 * estimate.sensor.softness_px)
            + _BLUR_PX
            + float(np.abs(estimate.streak_px).max()) / 2
        )
        shaded = self._front + shadows.reach(face.pose, estimate.light.direction)
        pixels = _projected(np.concatenate([self._whole, shaded]), face.pose, camera)
        box = Rectangle.around(pixels[: len(self._whole)], margin, camera, GRID)
        reach = Rectangle.around(pixels, margin + shadows.PENUMBRA_MM * scale, camera, GRID)
        return (box, reach) if box and reach else None


def _projected(points_mm: np.ndarray, pose: Pose, camera: Camera) -> np.ndarray:
    points = pose.to_camera(points_mm)
    points[:, 2] = np.minimum(points[:, 2], -NEAREST_MM)
    return camera.project(points)
