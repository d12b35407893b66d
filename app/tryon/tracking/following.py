"""The protocols that a tracking method implements, and the stopwatch that it reports to."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from tryon.detection.result import Box, Detection
from tryon.detection.search import Search
from tryon.geometry.camera import Camera
from tryon.media.frame import Frame
from tryon.tracking.face import Face
from tryon.tracking.options import KnownSize
from tryon.tracking.search import Sweep


class Stopwatch:
    """Adds up the time of each stage of one frame."""

    def __init__(self) -> None:
        self.stage_ms: dict[str, float] = defaultdict(float)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.stage_ms[name] += (time.perf_counter() - start) * 1000


class Follower(Protocol):
    """Follows one face from frame to frame."""

    box: Box

    @property
    def faces_camera(self) -> bool:
        """Whether the head is turned less than 45° from the camera."""

    def follow(self, frame: Frame, camera: Camera, watch: Stopwatch) -> bool:
        """False when the face is not there. It may be asked again on later frames."""

    def face(self, face_id: int, camera: Camera, known: KnownSize) -> Face: ...


class Method(Protocol):
    photo_rounds: tuple[tuple[Sweep, ...], ...]
    """Tried in turn until one gives a face."""
    video_search: Search
    video_profile_search: Search | None

    def might_be_face(self, frame: Frame, detection: Detection, watch: Stopwatch) -> bool:
        """A quick look, which turns most false alarms away."""

    def start(self, frame: Frame, camera: Camera, detection: Detection, watch: Stopwatch) -> Follower | None:
        """None when there is no face at the detection after all."""
