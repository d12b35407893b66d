"""The paper's tracker: face cascade, eye cascade, eye pose, and no network."""

from dataclasses import replace

import numpy as np

from tryon.detection.finder import FaceFinder
from tryon.detection.layout import expected_eyes, face_around
from tryon.detection.result import Detection
from tryon.detection.search import CAREFUL, Search
from tryon.geometry.camera import Camera
from tryon.media.frame import Frame
from tryon.tracking.cascade.eye_pose import pose_from_eyes
from tryon.tracking.cascade.one_euro import OneEuroFilter
from tryon.tracking.face import Face
from tryon.tracking.following import Stopwatch
from tryon.tracking.head import HeadShape, average_head
from tryon.tracking.options import KnownSize
from tryon.tracking.search import Sweep, search_near, with_eyes
from tryon.tracking.size.pupil_distance import expected_pd

# A face seen a moment ago needs less proof than a new one.
_NEAR_SEARCH = replace(CAREFUL, min_neighbors=1, padding=0.2)


class CascadeMethod:
    photo_rounds: tuple[tuple[Sweep, ...], ...] = (
        (Sweep(replace(CAREFUL, rolls=(0.0,))),),
        (Sweep(replace(CAREFUL, rolls=(-25.0, 25.0))),),
    )
    video_search = CAREFUL
    video_profile_search: Search | None = None

    def __init__(self, finder: FaceFinder) -> None:
        self._finder = finder

    def might_be_face(self, frame: Frame, detection: Detection, watch: Stopwatch) -> bool:
        return True

    def start(self, frame: Frame, camera: Camera, detection: Detection, watch: Stopwatch) -> "EyeFollower":
        return EyeFollower(self._finder, frame, detection)


class EyeFollower:
    faces_camera = True

    def __init__(self, finder: FaceFinder, frame: Frame, detection: Detection) -> None:
        self._finder, self._detection = finder, detection
        self.box = detection.box
        self._eyes = expected_eyes(detection) if detection.eyes is None else detection.eyes
        self._middle = OneEuroFilter(self._eyes.mean(axis=0), frame.time, 0.8, 5.0)
        # Size and roll change more slowly than position, and their shake shows more.
        self._across = OneEuroFilter(self._eyes[1] - self._eyes[0], frame.time, 0.3, 1.5)
        self._head: HeadShape = average_head()

    def follow(self, frame: Frame, camera: Camera, watch: Stopwatch) -> bool:
        with watch.stage("Face cascade"):
            found = search_near(self._finder, frame.pixels, face_around(self._eyes), _NEAR_SEARCH)
        if found is None:
            return False
        with watch.stage("Eye cascade"):
            found = with_eyes(self._finder, frame.pixels, found)
        eyes = found.eyes
        if eyes is None:  # In a blink, the eyes go where the face box goes.
            eyes = self._eyes + (expected_eyes(found) - expected_eyes(self._detection)).mean(axis=0)
            eyes = 0.7 * eyes + 0.3 * expected_eyes(found)
        span = float(np.linalg.norm(self._across.value))
        middle = self._middle.update(eyes.mean(axis=0), frame.time, span)
        across = self._across.update(eyes[1] - eyes[0], frame.time, span)
        self._eyes = np.array([middle - across / 2, middle + across / 2])
        self._detection, self.box = found, found.box
        return True

    def face(self, face_id: int, camera: Camera, known: KnownSize) -> Face:
        pd = known.pd or expected_pd(known.age)
        if abs(self._head.pd_mm - pd.mm) > 1e-6:
            self._head = average_head().with_pd(pd.mm)
        pose = pose_from_eyes(self._eyes, self._head, camera)
        return Face(face_id, self.box, self._eyes, pose, pd, self._head, detection=self._detection)
