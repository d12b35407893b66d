"""Measures a face in a photo, as the mean of several readings."""

from dataclasses import astuple, replace

import numpy as np

from tryon.detection.result import Detection
from tryon.geometry.camera import Camera
from tryon.media.frame import Frame
from tryon.tracking.face import Face
from tryon.tracking.following import Stopwatch
from tryon.tracking.landmarks import head_pose
from tryon.tracking.landmarks.crops import roi_for
from tryon.tracking.landmarks.networks import EyeReading, FaceReading, Networks
from tryon.tracking.options import KnownSize
from tryon.tracking.size.wearer_shape import SECONDS_TO_LEARN, WearerShape

# Across, down and zoom: averaging over slightly different crops takes out much of the eye network's noise.
_EYE_NUDGES = ((0.0, 0.0, 1.0), (0.075, -0.06, 0.95), (-0.075, -0.06, 1.05), (0.0, 0.09, 1.0))


class PhotographedFace:
    def __init__(
        self, networks: Networks, frame: Frame, camera: Camera, first: FaceReading, detection: Detection
    ) -> None:
        self._model, self._frame, self._detection = networks.head, frame, detection
        pose, _ = head_pose.measure_pose(first.points, networks.head.landmarks, camera)
        self.box, self.faces_camera = head_pose.face_box(pose, camera), head_pose.faces_camera(pose)
        placement = head_pose.face_placement(pose, camera)
        roi = roi_for(frame.pixels, placement, margin=1.1)
        readings = [networks.read_face(roi, replace(placement, mirrored=mirror)) for mirror in (False, True)]
        points = np.mean([reading.points for reading in readings], axis=0)
        presence, error_mm = np.mean([(reading.presence, reading.error_mm) for reading in readings], axis=0)
        self.reading = FaceReading(points, presence, error_mm, readings[0].crop, readings[0].placement)

        right, left = head_pose.eye_placements(points, placement)
        looks = [networks.read_eyes(roi, (right.nudged(*by), left.nudged(*by))) for by in _EYE_NUDGES]
        self._eyes = EyeReading(
            *(np.mean(values, axis=0) for values in zip(*map(astuple, looks), strict=True))
        )

    def follow(self, frame: Frame, camera: Camera, watch: Stopwatch) -> bool:
        return False

    def face(self, face_id: int, camera: Camera, known: KnownSize) -> Face:
        points, shape = self.reading.points, WearerShape(self._model)
        pose = shape.first_impression(points, camera, SECONDS_TO_LEARN)
        shape.learn_eyes(self._eyes, pose, camera, SECONDS_TO_LEARN, self._frame)
        true_pose, pd, head = shape.at_true_size(pose, known)
        pupils = head_pose.visible_pupils(self._eyes.pupils, points, pose)
        box = head_pose.face_box(pose, camera)
        return Face(face_id, box, pupils, true_pose, pd, head, points[:, :2], self._detection)
