"""Reads a video a frame at a time, upright and with its own timing."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import av.container
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from tryon.errors import InputError
from tryon.files import require_file
from tryon.media.frame import Frame, fitted_size

MAX_SIDE = 8192

# Playlists are left out: they name other files and addresses.
_CONTAINERS = "mov,matroska,avi,mpeg,mpegts,asf,ogg,flv"
_USUAL_RATE = Fraction(30)
_MISSING_END_SECONDS = 0.5
_TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}


def open_container(path: Path) -> av.container.InputContainer:
    require_file(path, "a video")
    try:
        # An absolute path cannot be mistaken for a protocol.
        return av.open(
            str(path.absolute()), options={"format_whitelist": _CONTAINERS}, metadata_errors="ignore"
        )
    except av.FFmpegError as error:
        raise InputError(
            path, "this is not a video, or is cut off", "Copy or export it again as MP4."
        ) from error


class VideoReader:
    """Iterates once over the frames of a video file, scaled down to `max_side` where they are larger."""

    def __init__(self, path: Path, max_side: int | None = None) -> None:
        self.path = path
        self._max_side = max_side or MAX_SIDE
        self._container = open_container(path)
        try:
            self.stream = self._checked_stream()
        except InputError:
            self.close()
            raise
        self.stream.thread_type = "AUTO"
        self.rate: Fraction = self.stream.average_rate or self.stream.guessed_rate or _USUAL_RATE
        self.start_time = float((self.stream.start_time or 0) * (self.stream.time_base or 0))
        self._converter = VideoReformatter()

    @property
    def frame_count(self) -> int | None:
        """As the file states it, for showing progress."""
        seconds = (self._container.duration or 0) / av.time_base
        return self.stream.frames or round(seconds * self.rate) or None

    def __iter__(self) -> Iterator[Frame]:
        index = 0
        try:
            for picture in self._pictures():
                time = index / self.rate if picture.pts is None else picture.time - self.start_time
                yield Frame(self._upright(picture), index, float(time))
                index += 1
        except av.FFmpegError as error:
            raise self._damaged() from error
        if index == 0:
            raise self._damaged()

    def close(self) -> None:
        self._container.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _checked_stream(self) -> av.VideoStream:
        stream = self._container.streams.best("video")
        if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
            raise InputError(self.path, "it holds no pictures that can be decoded", "Export it as H.264 MP4.")
        if max(stream.width, stream.height) > MAX_SIDE:
            raise InputError(self.path, f"it is over {MAX_SIDE} pixels on a side", "Scale it down.")
        entries = stream.index_entries
        if len(entries) and entries[-1].pos + entries[-1].size > self.path.stat().st_size:
            raise self._damaged()
        return stream

    def _pictures(self) -> Iterator[av.VideoFrame]:
        reached = 0.0
        for packet in self._container.demux():
            if packet.pts is not None and packet.time_base:
                reached = max(reached, float((packet.pts + (packet.duration or 0)) * packet.time_base))
            if packet.stream is self.stream:
                yield from self.stream.decode(packet)
        # Matroska keeps its index at the end, so only the stated length shows that a part is missing.
        if reached < (self._container.duration or 0) / av.time_base - _MISSING_END_SECONDS - 1 / self.rate:
            raise self._damaged()

    def _upright(self, picture: av.VideoFrame) -> np.ndarray:
        width = round(picture.width * (self.stream.sample_aspect_ratio or 1))
        size = fitted_size((width, picture.height), self._max_side)
        pixels = self._converter.reformat(picture, *size, format="bgr24", threads=1).to_ndarray()
        turn = _TURNS.get(round(picture.rotation) % 360)
        return np.ascontiguousarray(pixels) if turn is None else cv2.rotate(pixels, turn)

    def _damaged(self) -> InputError:
        return InputError(self.path, "the video is damaged or cut off", "Copy or export it again.")
