"""The default tracker: the cascades seed a crop, and networks and flow then hold the head in 3D."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from tryon.detection.search import PERMISSIVE, QUICK
from tryon.detection.sighting import Sighting
from tryon.media.frame import Frame
from tryon.tracking import flow, head_pose, landmarks
from tryon.tracking.camera import Camera
from tryon.tracking.crops import Placement, excerpt_for
from tryon.tracking.excerpt import Excerpt
from tryon.tracking.face import Face, Pose
from tryon.tracking.following import Follower, Stopwatch
from tryon.tracking.networks import EyeReading, FaceReading, Networks
from tryon.tracking.options import KnownPd
from tryon.tracking.steadying import Steadier, difference, moved
from tryon.tracking.wearer_shape import SECONDS_TO_LEARN, WearerShape

# Log odds of a face. A new face must be sure; one that is already held may fade a long way first.
_WORTH_ANOTHER_LOOK = -4.0
_SURE = 3.0
_STILL_THERE = -1.0
_STILL_THERE_IF_ALIKE = -5.0
_ALIKE = 0.75
_MOST_ERROR_MM = 4.5

_LOOKS_TO_SETTLE = 4
_WELL_PLACED = 0.12
_HIDDEN_EYE_SINE = 0.68
_SHORTEST_FRAME_SECONDS = 0.002
_FIRST_FRAME_SECONDS = 1 / 30
# Across, down, zoom: averaging over slightly different crops takes out much of a network's noise.
_PHOTO_NUDGES = ((0.0, 0.0, 1.0), (0.025, -0.02, 0.95), (-0.025, -0.02, 1.05), (0.0, 0.03, 1.0))


class LandmarkMethod:
    photo_searches = (PERMISSIVE,)
    video_search = QUICK

    def __init__(self, folder: Path) -> None:
        self._networks = Networks(folder)
        self._skin = flow.skin_of(self._networks.head.average)
        self._warm_up()

    def start(self, frame: Frame, camera: Camera, sighting: Sighting, watch: Stopwatch) -> Follower | None:
        with watch.stage("Landmarks"):
            reading = self._settle(frame, camera, sighting)
            if reading is None and sighting.eyes is not None:
                reading = self._settle(frame, camera, replace(sighting, eyes=None))
            if reading is None:
                return None
            if frame.still:
                photographed = PhotographedFace(self._networks, frame, camera, reading, sighting)
                return photographed if _is_sure(photographed.reading) else None
            return HeadFollower(self._networks, self._skin, frame, camera, reading)

    def _settle(self, frame: Frame, camera: Camera, sighting: Sighting) -> FaceReading | None:
        """Aligns the crop by its own landmarks until it stays put. On a false alarm it wanders off."""
        placement = head_pose.seed_placement(sighting)
        for look in range(_LOOKS_TO_SETTLE):
            reading = self._networks.read_face(excerpt_for(frame.pixels, placement), placement)
            if reading.presence < _WORTH_ANOTHER_LOOK:
                return None
            pose, _ = head_pose.measure_pose(reading.points, self._networks.head.landmarks, camera)
            placement = head_pose.face_placement(pose, camera)
            if look and _is_well_placed(reading.placement, placement):
                return reading if _is_sure(reading) else None
        return None

    def _warm_up(self) -> None:
        camera, pose = Camera(96, 96, 300.0), Pose(np.eye(3), np.array([0.0, 0.0, -600.0]))
        blank = np.zeros((landmarks.FACE_CROP_PX,) * 2, np.float32)
        view = flow.view_of(blank, head_pose.face_placement(pose, camera), camera)
        flow.carry(self._skin, view, pose, view, pose)


class PhotographedFace:
    """A face in a photo, read several times over."""

    def __init__(
        self, networks: Networks, frame: Frame, camera: Camera, first: FaceReading, sighting: Sighting
    ) -> None:
        self._model, self._sighting = networks.head, sighting
        pose, _ = head_pose.measure_pose(first.points, networks.head.landmarks, camera)
        self.box = head_pose.face_box(pose, camera)
        placement = head_pose.face_placement(pose, camera)
        excerpt = excerpt_for(frame.pixels, placement, margin=1.1)
        nudges = [(*nudge, mirror) for nudge in _PHOTO_NUDGES for mirror in (False, True)]
        readings = [networks.read_face(excerpt, placement.nudged(*nudge)) for nudge in nudges]
        points = np.mean([reading.points for reading in readings], axis=0)
        presence, error_mm = np.mean([(reading.presence, reading.error_mm) for reading in readings], axis=0)
        self.reading = FaceReading(points, presence, error_mm, readings[0].crop, placement)

        right, left = head_pose.eye_placements(points, placement)
        nudges = [(3 * x, 3 * y, zoom, False) for x, y, zoom in _PHOTO_NUDGES]
        looks = [networks.read_eyes(excerpt, (right.nudged(*nudge), left.nudged(*nudge))) for nudge in nudges]
        self._eyes = EyeReading(
            *(np.mean(values, axis=0) for values in zip(*(vars(look).values() for look in looks)))
        )

    def follow(self, frame: Frame, camera: Camera, watch: Stopwatch) -> bool:
        return False

    def face(self, face_id: int, camera: Camera, known_pd: KnownPd | None) -> Face:
        points = self.reading.points
        shape, pose = _first_impression(WearerShape(self._model), points, camera, SECONDS_TO_LEARN)
        shape.learn_eyes(self._eyes, pose, camera, SECONDS_TO_LEARN)
        face = _face(face_id, shape, pose, points, self._eyes, camera, known_pd)
        return replace(face, sighting=self._sighting)


class HeadFollower:
    def __init__(
        self, networks: Networks, skin: flow.Skin, frame: Frame, camera: Camera, first: FaceReading
    ) -> None:
        self._networks, self._skin = networks, skin
        self._shape, pose = _first_impression(
            WearerShape(networks.head), first.points, camera, _FIRST_FRAME_SECONDS
        )
        self._steadier = Steadier(pose)
        self._placement = head_pose.face_placement(pose, camera)
        self._velocity = (0.0, 0.0)
        self._missed = False
        self._keep(
            frame, camera, excerpt_for(frame.pixels, first.placement), first, pose, _FIRST_FRAME_SECONDS
        )
        self._view = flow.view_of(first.crop, first.placement, camera)

    def follow(self, frame: Frame, camera: Camera, watch: Stopwatch) -> bool:
        seconds = max(frame.time - self._time, _SHORTEST_FRAME_SECONDS)
        with watch.stage("Landmarks"):
            excerpt, reading, measured, seen = self._look(frame, camera, seconds)
        likeness = 0.0
        if reading.presence > _STILL_THERE_IF_ALIKE:
            with watch.stage("Flow"):
                view, was = flow.view_of(reading.crop, reading.placement, camera), self._steadier.pose
                guess = moved(was, difference(self._measured, measured))
                carried, likeness = flow.carry(self._skin, self._view, was, view, guess)
        held = reading.presence > (_STILL_THERE_IF_ALIKE if likeness > _ALIKE else _STILL_THERE)
        self._missed = not (_is_sure(reading) if self._missed else held)
        if self._missed:
            self._velocity = (0.0, 0.0)
            return False
        with watch.stage("Pose"):
            self._steadier.update(carried, likeness, measured, reading.error_mm, seconds)
            self._shape.learn_face(seen, measured, min(seconds, 0.1))
            last, self._placement = self._placement, head_pose.face_placement(self._steadier.pose, camera)
            self._velocity = (self._placement.x - last.x) / seconds, (self._placement.y - last.y) / seconds
            self._view = view
        with watch.stage("Pupils"):
            self._keep(frame, camera, excerpt, reading, measured, min(seconds, 0.1))
        return True

    def face(self, face_id: int, camera: Camera, known_pd: KnownPd | None) -> Face:
        return _face(face_id, self._shape, self._steadier.shown, self._points, self._eyes, camera, known_pd)

    def _look(
        self, frame: Frame, camera: Camera, seconds: float
    ) -> tuple[Excerpt, FaceReading, Pose, np.ndarray]:
        """Looks where the face is heading, and once more if it has jumped."""
        last, ahead = self._placement, min(seconds, 0.1) * 0.8
        placement = Placement(
            last.x + self._velocity[0] * ahead, last.y + self._velocity[1] * ahead, last.half_side, last.roll
        )
        for _ in range(2):
            excerpt = excerpt_for(frame.pixels, placement, last_step=self._step)
            reading = self._networks.read_face(excerpt, placement)
            measured, seen = head_pose.measure_pose(reading.points, self._shape.landmarks, camera)
            placement = head_pose.face_placement(measured, camera)
            if reading.presence < _STILL_THERE_IF_ALIKE or _is_well_placed(reading.placement, placement):
                break
        return excerpt, reading, measured, seen

    def _keep(
        self,
        frame: Frame,
        camera: Camera,
        excerpt: Excerpt,
        reading: FaceReading,
        measured: Pose,
        seconds: float,
    ) -> None:
        self._step = excerpt.step
        self._time, self._measured, self._points = frame.time, measured, reading.points
        self._eyes = self._networks.read_eyes(
            excerpt, head_pose.eye_placements(reading.points, self._placement)
        )
        self._shape.learn_eyes(self._eyes, self._steadier.pose, camera, seconds)
        self.box = head_pose.face_box(self._steadier.shown, camera)


def _first_impression(
    shape: WearerShape, points: np.ndarray, camera: Camera, seconds: float
) -> tuple[WearerShape, Pose]:
    pose, seen = head_pose.measure_pose(points, shape.landmarks, camera)
    shape.learn_face(seen, pose, seconds)
    return shape, head_pose.measure_pose(points, shape.landmarks, camera)[0]


def _face(
    face_id: int,
    shape: WearerShape,
    pose: Pose,
    points: np.ndarray,
    eyes: EyeReading,
    camera: Camera,
    known_pd: KnownPd | None,
) -> Face:
    head, pd, scale = shape.at_true_size(known_pd)
    pupils = eyes.pupils
    turn = head_pose.apparent_rotation(pose)[2, 0]
    if abs(turn) > _HIDDEN_EYE_SINE:  # The nose hides the far eye, so only the face network can place it.
        far = int(turn < 0)
        pupils = pupils.copy()
        pupils[far] = points[landmarks.PUPILS][far, :2]
    true_pose = Pose(pose.rotation, pose.position_mm * scale)
    return Face(face_id, head_pose.face_box(pose, camera), pupils, true_pose, pd, head, points[:, :2])


def _is_sure(reading: FaceReading) -> bool:
    return reading.presence > _SURE and reading.error_mm < _MOST_ERROR_MM


def _is_well_placed(used: Placement, ideal: Placement) -> bool:
    misses = (ideal.x - used.x, ideal.y - used.y, ideal.half_side - used.half_side)
    return (
        max(map(abs, misses)) < _WELL_PLACED * used.half_side
        and abs(ideal.roll - used.roll) < 2 * _WELL_PLACED
    )
