"""What a prescription does to the eyes behind the lenses, as others see them."""

import cv2
import numpy as np

from tryon.glasses.seating import Seating
from tryon.render.passes import Layer
from tryon.render.shot import Shot
from tryon.tracking.head import HeadShape

_CORNEA_TO_PUPIL_MM = 3.0
"""The iris appears this far behind the front of the eye."""


def magnification(dioptres: float, eye_mm: float, camera_mm: float) -> float:
    """How many times its size an eye looks, `eye_mm` behind a thin lens that is `camera_mm` away."""
    return 1 / (1 - dioptres / 1000 * eye_mm * camera_mm / (eye_mm + camera_mm))


def refract(
    behind: np.ndarray,
    layer: Layer,
    shot: Shot,
    seating: Seating,
    head: HeadShape,
    sphere_dioptres: tuple[float, float],
) -> np.ndarray:
    """Scales what each lens shows of the shot's rectangle, about that lens's optical centre."""
    box = shot.rectangle
    eye_mm = seating.vertex_distance_mm + _CORNEA_TO_PUPIL_MM
    # Lenses are ground with their optical centres before the pupils.
    centres = shot.pose.to_camera(head.pupils_mm + np.array([0, 0, seating.vertex_distance_mm]))
    seen = behind
    for dioptres, centre, marked in zip(sphere_dioptres, centres, (layer.added, layer.passed), strict=True):
        if dioptres == 0:
            continue
        shows = 1 - marked[..., 3].astype(np.float32) / np.iinfo(marked.dtype).max
        x, y, width, height = cv2.boundingRect((shows > 0).view(np.uint8))
        if width == 0:
            continue
        shrink = 1 / magnification(dioptres, eye_mm, float(np.linalg.norm(centre)))
        fixed = shot.camera.project(centre) - (box.x, box.y)
        to_source = np.column_stack([shrink * np.eye(2), fixed + shrink * ((x, y) - fixed)])
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        scaled = cv2.warpAffine(behind, to_source, (width, height), None, flags, cv2.BORDER_REFLECT)
        area = np.s_[y : y + height, x : x + width]
        seen = seen.copy()
        seen[area] = cv2.blendLinear(scaled, seen[area], shows[area], 1 - shows[area])
    return seen
