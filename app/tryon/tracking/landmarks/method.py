"""Starts the default tracker: the face network confirms or rejects each detection of the cascades."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from tryon.detection.result import Detection
from tryon.detection.search import PERMISSIVE, QUICK, Search
from tryon.geometry.camera import Camera
from tryon.geometry.pose import Pose
from tryon.media.frame import Frame
from tryon.tracking.following import Follower, Stopwatch
from tryon.tracking.landmarks import flow, head_pose, scheme
from tryon.tracking.landmarks.crops import roi_for
from tryon.tracking.landmarks.follower import HeadFollower
from tryon.tracking.landmarks.networks import FaceReading, Networks
from tryon.tracking.landmarks.still import PhotographedFace
from tryon.tracking.search import Sweep

_WORTH_ANOTHER_LOOK = -4.0
_LOOKS_TO_SETTLE = 4
_LARGE = 0.2
"""A share of a photo's shorter side. Nine tenths of a loose search go on smaller faces, so they come last."""
# The network mends a rough box, so a finer scan would find no more faces.
_FIRST_TRY = replace(PERMISSIVE, scale_factor=1.15, min_neighbors=0, coarse=True)
_LAST_RESORT = replace(
    _FIRST_TRY, scale_factor=1.1, rolls=(0.0, -22.0, 22.0, -45.0, 45.0), padding=0.35, skip_stages=0.65
)
_UPRIGHT = replace(_FIRST_TRY, scale_factor=1.2, rolls=(0.0,), least_score=0.02)
_TILTED = replace(_FIRST_TRY, scale_factor=1.25, rolls=(-25.0, 25.0), padding=0.2)
_PROFILES = replace(_UPRIGHT, padding=0.2, skip_stages=0.15, least_score=0.0)
_PROFILES_LOOSELY = replace(_FIRST_TRY, scale_factor=1.1, rolls=(0.0, -25.0, 25.0), skip_stages=0.45)


class LandmarkMethod:
    photo_rounds: tuple[tuple[Sweep, ...], ...] = (
        (
            Sweep(_UPRIGHT),
            Sweep(_TILTED, beside_others=0.5, least_score=0.1),
            Sweep(_PROFILES, in_profile=True, smallest=0.125, beside_others=0.5, least_score=0.6),
        ),
        *(
            (
                Sweep(_PROFILES_LOOSELY, in_profile=True, smallest=smallest, largest=largest),
                Sweep(_LAST_RESORT, smallest=smallest, largest=largest, beside_others=0.5),
            )
            for smallest, largest in ((_LARGE, math.inf), (0.0, _LARGE))
        ),
    )
    video_search = QUICK
    video_profile_search: Search | None = replace(QUICK, skip_stages=0.15)

    def __init__(self, folder: Path) -> None:
        self._networks = Networks(folder)
        self._skin = flow.skin_of(self._networks.head.average)
        self._warm_up()

    def might_be_face(self, frame: Frame, detection: Detection, watch: Stopwatch) -> bool:
        with watch.stage("Landmarks"):
            placement = head_pose.seed_placement(detection)
            reading = self._networks.read_face(roi_for(frame.pixels, placement), placement)
        return reading.presence >= _WORTH_ANOTHER_LOOK

    def start(self, frame: Frame, camera: Camera, detection: Detection, watch: Stopwatch) -> Follower | None:
        with watch.stage("Landmarks"):
            reading = self._settle(frame, camera, detection)
            if reading is None and detection.eyes is not None:
                reading = self._settle(frame, camera, replace(detection, eyes=None))
            if reading is None:
                return None
            if frame.still:
                photographed = PhotographedFace(self._networks, frame, camera, reading, detection)
                return photographed if photographed.reading.is_sure else None
            return HeadFollower(self._networks, self._skin, frame, camera, reading)

    def _settle(self, frame: Frame, camera: Camera, detection: Detection) -> FaceReading | None:
        """The reading once its crop, realigned by its own landmarks, stays put; None for a false alarm."""
        placement = head_pose.seed_placement(detection)
        for look in range(_LOOKS_TO_SETTLE):
            reading = self._networks.read_face(roi_for(frame.pixels, placement), placement)
            if reading.presence < _WORTH_ANOTHER_LOOK:
                return None
            pose, _ = head_pose.measure_pose(reading.points, self._networks.head.landmarks, camera)
            placement = head_pose.face_placement(pose, camera)
            if look and reading.placement.is_near(placement):
                return reading if reading.is_sure else None
        return None

    def _warm_up(self) -> None:
        camera, pose = Camera(96, 96, 300.0), Pose(np.eye(3), np.array([0.0, 0.0, -600.0]))
        blank = np.zeros((scheme.FACE_CROP_PX,) * 2, np.float32)
        view = flow.view_of(blank, head_pose.face_placement(pose, camera), camera)
        flow.align_pose(self._skin, view, pose, view, pose)
