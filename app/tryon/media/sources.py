"""What the window shows: a photo, or a video played in a loop. Cameras are in `camera`."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import cv2

from tryon.errors import InputError
from tryon.media.frame import Frame
from tryon.media.kinds import is_video

if TYPE_CHECKING:
    from tryon.media.video import VideoReader

MOVING_SIDE = 1280
"""Larger videos are shrunk to this many pixels on the longer side."""
STILL_SIDES = (1024, 2560)
"""Photos are brought into this range: a small one is enlarged so that the glasses on it are crisp."""
_DECODING_THREADS = 2
"""Each holds frames of its own, which at 4K soon adds up."""

Item = TypeVar("Item")
Deliver = Callable[[Frame], None]


class Newest(Generic[Item]):
    """Hands items from one thread to another. An item not taken in time is dropped for the next."""

    def __init__(self) -> None:
        self._item: Item | None = None
        self._arrived = threading.Condition()
        self._closed = False

    def put(self, item: Item) -> None:
        with self._arrived:
            self._item = item
            self._arrived.notify()

    def take(self, wait: bool = False) -> Item | None:
        """None when there is nothing new or, if waiting, once closed."""
        with self._arrived:
            self._arrived.wait_for(lambda: not wait or self._closed or self._item is not None)
            item, self._item = self._item, None
            return None if self._closed else item

    def close(self) -> None:
        with self._arrived:
            self._closed = True
            self._arrived.notify()


class Source:
    """Delivers frames from a thread of its own, from `start` until `close`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.paused = False
        """Only a video heeds it."""
        self._trouble: str | None = None
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None

    @property
    def trouble(self) -> str | None:
        """Why no frames are coming, in words for the user."""
        return self._trouble

    def start(self, deliver: Deliver) -> None:
        self._thread = threading.Thread(target=self._run, args=(deliver,), name="source", daemon=True)
        self._thread.start()

    def close(self, wait_seconds: float = 0.0) -> None:
        """A driver can hang in a read, so the wait has a limit."""
        self._closed.set()
        if self._thread:
            self._thread.join(wait_seconds)

    def _run(self, deliver: Deliver) -> None:
        raise NotImplementedError


class PhotoSource(Source):
    def __init__(self, path: Path) -> None:
        super().__init__(path.name)
        self._frame = read_still(path)

    def _run(self, deliver: Deliver) -> None:
        deliver(self._frame)


class VideoSource(Source):
    def __init__(self, path: Path) -> None:
        super().__init__(path.name)
        self._path = path
        with self._open() as reader:
            next(iter(reader))

    def _open(self) -> "VideoReader":
        from tryon.media.video import VideoReader

        reader = VideoReader(self._path, max_side=MOVING_SIDE)
        reader.stream.codec_context.thread_count = _DECODING_THREADS
        return reader

    def _run(self, deliver: Deliver) -> None:
        try:
            while not self._closed.is_set():
                self._play(deliver)
        except InputError as error:
            self._trouble = f"{self.name}: {error.cause}. {error.remedy}"

    def _play(self, deliver: Deliver) -> None:
        with self._open() as reader:
            due, previous = time.monotonic(), 0.0
            for frame in reader:
                # A late frame puts the rest back, so that a hitch is not followed by a rush.
                due, previous = max(due + frame.time - previous, time.monotonic()), frame.time
                self._closed.wait(due - time.monotonic())
                while self.paused and not self._closed.wait(0.1):
                    due = time.monotonic()
                if self._closed.is_set():
                    return
                deliver(frame)
            self._closed.wait(float(1 / reader.rate))


def open_file(path: Path) -> Source:
    """Raises InputError unless the file gives at least one frame."""
    return VideoSource(path) if is_video(path) else PhotoSource(path)


def read_still(path: Path) -> Frame:
    from tryon.media.photo import read_photo

    frame = read_photo(path, max_side=STILL_SIDES[1])
    scale = STILL_SIDES[0] / max(frame.pixels.shape)
    if scale <= 1:
        return frame
    pixels = cv2.resize(frame.pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    return replace(frame, pixels=pixels, focal_px=frame.focal_px and frame.focal_px * scale)
