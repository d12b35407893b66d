"""Where the room's frames come from, and the changes between cameras and files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tryon.fitting.errands import Errands
from tryon.fitting.feed import Feed
from tryon.fitting.opening import Launch
from tryon.fitting.settings import SettingsFile
from tryon.locations import DEMO_PORTRAIT
from tryon.media.camera import CameraSource
from tryon.media.camera_list import CameraInfo, list_cameras
from tryon.media.sources import Source, VideoSource, open_file, read_still
from tryon.tracking.face import TrackedFrame
from tryon.tracking.tracker import open_tracker

RESOLUTIONS = ((640, 480), (1280, 720), (1920, 1080))


class Inputs:
    def __init__(
        self, launch: Launch, settings: SettingsFile, errands: Errands, wake: Callable[[], None]
    ) -> None:
        self._settings, self._errands, self._kiosk = settings, errands, launch.kiosk
        self.cameras: list[CameraInfo] = []
        self._camera: int | str | None = (
            launch.source if isinstance(launch.source, int) else settings.current.camera
        )
        self._requests = 0
        source = open_file(launch.source) if isinstance(launch.source, Path) else self._camera_source()
        self.feed = Feed(open_tracker(launch.tracking), source, wake)

    @property
    def source(self) -> Source:
        return self.feed.source

    @property
    def paused(self) -> bool | None:
        """None for a source that cannot be paused."""
        return self.source.paused if isinstance(self.source, VideoSource) else None

    @paused.setter
    def paused(self, paused: bool) -> None:
        if isinstance(self.source, VideoSource):
            self.source.paused = paused

    def from_camera(self, tracked: TrackedFrame | None) -> bool:
        """False, too, for the portrait that stands in for a missing camera."""
        return isinstance(self.source, CameraSource) and tracked is not None and not tracked.frame.still

    def title(self, tracked: TrackedFrame | None) -> str:
        standing_in = isinstance(self.source, CameraSource) and tracked is not None and tracked.frame.still
        return "Demo portrait: Eileen Collins, by NASA" if standing_in else self.source.name

    def show_file(self, path: Path) -> None:
        """What is on show stays until the file has been read, and for good if it cannot be."""
        self._requests += 1
        request = self._requests

        def opened(source: Source) -> None:
            if request == self._requests:
                self.feed.show(source)

        self._errands.run(partial(open_file, path), opened)

    def show_camera(self, name: str | None = None) -> None:
        if name:
            self._camera = name
            self._settings.change(camera=name)
        self._requests += 1
        self.feed.show(self._camera_source())

    def set_resolution(self, resolution: tuple[int, int]) -> None:
        self._settings.change(resolution=resolution)
        if isinstance(self.source, CameraSource):
            self.show_camera()

    def set_rotation(self, degrees: int) -> None:
        self._settings.change(rotation=degrees)
        if isinstance(self.source, CameraSource):
            self.source.rotation = degrees
            self.feed.forget_faces()

    def look_for_cameras(self) -> None:
        self._errands.run(list_cameras, partial(setattr, self, "cameras"))

    def close(self) -> None:
        self.feed.close()

    def _camera_source(self) -> CameraSource:
        stored = self._settings.current
        placeholder = None if self._kiosk else partial(read_still, DEMO_PORTRAIT)
        return CameraSource(self._camera, stored.resolution, stored.rotation, placeholder)
