"""From landmarks to a 6-DoF pose under the perspective camera, and from a pose to the next crops.

Lengths here are *head units*: millimetres, were the wearer's head of average size. `true_size`
turns them into real ones, which changes no pixel.
"""

import math

import numpy as np

from tryon.detection.layout import EYES_IN_BOX, FACE_SPANS, expected_eyes
from tryon.detection.sighting import Box, Sighting
from tryon.tracking import landmarks
from tryon.tracking.camera import Camera
from tryon.tracking.crops import Placement
from tryon.tracking.face import Pose
from tryon.tracking.rigid import fit_similarity
from tryon.tracking.true_size import AVERAGE_PD

_SPAN_MM = AVERAGE_PD.mm
_HIDDEN_EYE_SINE = 0.68
_BOX_CENTRE_MM = np.array([0.0, -3.0 - (0.5 - EYES_IN_BOX[0, 1]) * FACE_SPANS * _SPAN_MM, -16.0])


def measure_pose(points: np.ndarray, shape: np.ndarray, camera: Camera) -> tuple[Pose, np.ndarray]:
    """The pose of `shape` that best fits (n, 3) pixels and depths; and those points in its head space.

    The network's depths run along the line of sight to the face, so each point is put back on its
    own ray at that depth. The result is the face at some distance, and its size says which.
    """
    rays = camera.rays(points[:, :2])
    sight = landmarks.RIGIDITY @ rays
    length = math.hypot(*sight.tolist())
    depths = points[:, 2] - landmarks.RIGIDITY @ points[:, 2]
    lifted = rays * ((1 + depths / (camera.focal_px * length)) / (rays @ sight))[:, None]
    fit = fit_similarity(shape, lifted, landmarks.RIGIDITY)
    return Pose(fit.rotation, fit.shift / fit.scale), fit.undo(lifted)


def apparent_rotation(pose: Pose) -> np.ndarray:
    """The rotation as it looks along the line of sight."""
    return pose.sight_axes.T @ pose.rotation


def face_placement(pose: Pose, camera: Camera) -> Placement:
    x, y, px_per_mm = _seen(pose, landmarks.FACE_CROP_CENTRE_MM, camera)
    return Placement(
        x, y, px_per_mm * landmarks.FACE_CROP_MM / 2, -landmarks.roll_of(apparent_rotation(pose))
    )


def seed_placement(sighting: Sighting) -> Placement:
    """From the cascades' eyes or, where they found none, from the face box."""
    (right_x, right_y), (left_x, left_y) = (
        expected_eyes(sighting) if sighting.eyes is None else sighting.eyes
    ).tolist()
    across_x, across_y = (left_x - right_x) / _SPAN_MM, (left_y - right_y) / _SPAN_MM
    down = -landmarks.FACE_CROP_CENTRE_MM[1] - 3.0
    # Turned eyes lie closer together, which the box makes up for.
    px_per_mm = max(math.hypot(across_x, across_y), sighting.box[2] / FACE_SPANS / _SPAN_MM * 0.9)
    x, y = (right_x + left_x) / 2 - down * across_y, (right_y + left_y) / 2 + down * across_x
    return Placement(x, y, px_per_mm * landmarks.FACE_CROP_MM / 2, math.atan2(across_y, across_x))


def eye_placements(points: np.ndarray, face: Placement) -> tuple[Placement, Placement]:
    (right_x, right_y, _), (left_x, left_y, _) = points[landmarks.PUPILS].tolist()
    half_side = face.half_side * landmarks.EYE_CROP_MM / landmarks.FACE_CROP_MM
    return Placement(right_x, right_y, half_side, face.roll), Placement(
        left_x, left_y, half_side, face.roll, True
    )


def visible_pupils(pupils: np.ndarray, points: np.ndarray, pose: Pose) -> np.ndarray:
    """The eye network's pupils, but the face network's for an eye that the nose hides."""
    turn = apparent_rotation(pose)[2, 0]
    if abs(turn) < _HIDDEN_EYE_SINE:
        return pupils
    right, left = points[landmarks.PUPILS, :2]
    return np.array([pupils[0], left] if turn < 0 else [right, pupils[1]])


def face_box(pose: Pose, camera: Camera) -> Box:
    """The box that the face cascade aims to give."""
    x, y, px_per_mm = _seen(pose, _BOX_CENTRE_MM, camera)
    side = px_per_mm * FACE_SPANS * _SPAN_MM
    return x - (side - 1) / 2, y - (side - 1) / 2, side, side


def _seen(pose: Pose, point: np.ndarray, camera: Camera) -> tuple[float, float, float]:
    x, y, z = (pose.rotation @ point + pose.position_mm).tolist()
    scale = -camera.focal_px / z
    return (camera.width - 1) / 2 + x * scale, (camera.height - 1) / 2 - y * scale, scale
