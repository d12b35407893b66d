"""A camera as a source: it says what is wrong in plain words, and reconnects by itself."""

import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

import cv2
import numpy as np

from tryon.media.camera_list import CameraInfo, is_forbidden, list_cameras
from tryon.media.frame import Frame
from tryon.media.sources import Deliver, Source

RETRY_SECONDS = 1.5
PATIENCE_SECONDS = 3.0
"""A camera that gives nothing for this long is called slow."""
FAILED_READS = 5
"""Some cameras fail a read or two as they wake, or on a damaged picture."""
SLOW_RATE = 8.0

MISSING = "No camera was found. Plug one in, and it starts by itself."
UNPLUGGED = "The camera was unplugged. Plug it in again, and it starts by itself."
SILENT = "The camera is slow to answer. If it stays so, unplug it and plug it in again."
SLOW = "The camera is slow. More light or a lower resolution will help."
FORBIDDEN = "You may not use the camera. Join the “video” group, then log in again."
BUSY = "The camera is busy. Close the other program that uses it"
BUSY += "." if sys.platform == "linux" else ", or allow the camera in the system's privacy settings."

_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}
# A source waits for the one before it to let go of the same camera.
_in_use: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)


def open_capture(index: int, resolution: tuple[int, int]) -> "cv2.VideoCapture | None":
    # Windows' default, Media Foundation, can take 20 seconds to open.
    backend = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION, "linux": cv2.CAP_V4L2}
    capture = cv2.VideoCapture(index, backend.get(sys.platform, cv2.CAP_ANY))
    if not capture.isOpened():
        capture.release()
        return None
    # Uncompressed 720p fills USB 2 at 10 frames a second. V4L wants the format before the size,
    # and DirectShow forgets it unless it comes after.
    compressed = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    size = [(cv2.CAP_PROP_FRAME_WIDTH, resolution[0]), (cv2.CAP_PROP_FRAME_HEIGHT, resolution[1])]
    for setting in [*size, compressed] if sys.platform == "win32" else [compressed, *size]:
        capture.set(*setting)
    capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)
    return capture


def read_picture(capture: cv2.VideoCapture) -> np.ndarray | None:
    """The next picture in BGR, or None when the camera has stopped giving any."""
    for _ in range(FAILED_READS):
        with suppress(cv2.error):
            read, pixels = capture.read()
            if read and pixels is not None and pixels.size:
                return cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR) if pixels.ndim == 2 else pixels
    return None


def refusal(camera: CameraInfo) -> str:
    """Why a camera that is plugged in gives no picture."""
    return FORBIDDEN if is_forbidden(camera) else BUSY


class CameraSource(Source):
    """`wanted` is an index, or a name that the first camera stands in for while it is absent.

    `placeholder` gives a still to show if the first attempt fails.
    """

    def __init__(
        self,
        wanted: int | str | None,
        resolution: tuple[int, int] = (1280, 720),
        rotation: int = 0,
        placeholder: Callable[[], Frame] | None = None,
    ) -> None:
        super().__init__("Camera")
        self.wanted = wanted
        self.rotation = rotation
        """Degrees clockwise; it may be changed while the camera runs."""
        self._resolution = resolution
        self._placeholder = placeholder
        self._opened_early: cv2.VideoCapture | None = None
        self._started = self._heard = time.monotonic()
        self._interval = 0.0
        self._count = 0

    @property
    def trouble(self) -> str | None:
        if self._trouble:
            return self._trouble
        if time.monotonic() - self._heard > PATIENCE_SECONDS:
            return SILENT
        return SLOW if self._interval > 1 / SLOW_RATE else None

    def start(self, deliver: Deliver) -> None:
        if sys.platform == "darwin" and not _in_use:
            # macOS asks for permission only when the first opening is on the main thread.
            self._opened_early = open_capture(self._choose()[0].index, self._resolution)
        super().start(deliver)

    def _run(self, deliver: Deliver) -> None:
        while not self._closed.is_set():
            camera, listed = self._choose()
            self.name, count_before = camera.name, self._count
            with _in_use[camera.index]:
                self._stream(camera, deliver)
            if self._count > count_before or (self._count and not listed):
                self._trouble = UNPLUGGED
            else:
                self._trouble = refusal(camera) if listed else MISSING
            if self._placeholder and not self._count:
                deliver(self._placeholder())
                self._placeholder = None
            self._closed.wait(RETRY_SECONDS)

    def _choose(self) -> tuple[CameraInfo, bool]:
        """The camera to try, and whether the system lists it. Indices change on replugging."""
        cameras = list_cameras()
        for camera in cameras:
            if self.wanted in (camera.index, camera.name):
                return camera, True
        if isinstance(self.wanted, int):
            return CameraInfo(self.wanted, f"Camera {self.wanted}"), False
        return (cameras[0], True) if cameras else (CameraInfo(0, "Camera"), False)

    def _stream(self, camera: CameraInfo, deliver: Deliver) -> None:
        capture, self._opened_early = self._opened_early, None
        capture = capture or open_capture(camera.index, self._resolution)
        if capture is None:
            return
        try:
            self._interval = 0.0
            while not self._closed.is_set() and (pixels := read_picture(capture)) is not None:
                now = time.monotonic()
                self._interval += 0.1 * (min(now - self._heard, 2 / SLOW_RATE) - self._interval)
                self._heard, self._trouble = now, None
                if self.rotation:
                    pixels = cv2.rotate(pixels, _TURNS[self.rotation])
                deliver(Frame(pixels, self._count, now - self._started))
                self._count += 1
        finally:
            capture.release()
