"""Writes H.264 video that plays in a browser, with each frame at its own time."""

import math
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import tryon.media.pyav  # noqa: F401

# isort: split
import av
import av.container
import cv2
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from tryon.errors import InputError
from tryon.files.atomic import atomic_path
from tryon.media.frame import Frame
from tryon.media.kinds import WRITABLE_VIDEO_SUFFIXES
from tryon.media.sound import SoundTrack
from tryon.media.video import VideoReader, open_container

ENCODER_SETTINGS = {"preset": "faster", "crf": "20"}
LEAN_SETTINGS = {**ENCODER_SETTINGS, "tune": "zerolatency"}
"""Holds no frames back, which takes a fraction of the memory and gives a larger file."""
LARGE_SETTINGS = {"preset": "superfast", "crf": "23", "bf": "1"}
"""Above 1080p: a fraction of the time and memory, for as true a picture in a somewhat larger file."""

_LARGE_PIXELS = 1920 * 1200
_MOST_LARGE_THREADS = 6
_TICK = Fraction(1, 90_000)
# Numbers from ITU-T H.273.
_BT709, _UNSPECIFIED, _SMPTE170M, _BT2020 = 1, 2, 6, 9
_MATRICES = {_BT709: Colorspace.ITU709, _BT2020: Colorspace.BT2020}


class VideoWriter:
    def __init__(
        self,
        container: av.container.OutputContainer,
        rate: Fraction,
        original: VideoReader | None,
        lean: bool,
    ) -> None:
        self._container = container
        settings = LEAN_SETTINGS if lean else ENCODER_SETTINGS
        self._stream = container.add_stream("libx264", rate=rate, options=dict(settings))
        self._codec = self._stream.codec_context
        self._stream.time_base = self._codec.time_base = _TICK
        self._codec.pix_fmt = "yuv420p"
        self._codec.thread_type = "SLICE" if lean else "AUTO"
        self._tag_colours(original)
        self._converter = VideoReformatter()
        self._last_tick = -1
        self.sound: SoundTrack | None = None

    def write(self, frame: Frame) -> None:
        height, width = frame.pixels.shape[:2]
        # Browsers need 4:2:0, which needs even sides.
        even = frame.pixels
        if height % 2 or width % 2:
            even = cv2.copyMakeBorder(even, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        if self._last_tick < 0:
            self._codec.height, self._codec.width = even.shape[:2]
            if height * width > _LARGE_PIXELS:
                self._codec.options.update(LARGE_SETTINGS)
                self._codec.thread_count = min((os.cpu_count() or 1) + 1, _MOST_LARGE_THREADS)
        picture = self._converter.reformat(
            av.VideoFrame.from_numpy_buffer(even, format="bgr24"),
            self._codec.width,
            self._codec.height,
            "yuv420p",
            dst_colorspace=_MATRICES.get(self._codec.colorspace, Colorspace.ITU601),
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )
        self._last_tick = max(round(frame.time / _TICK), self._last_tick + 1)
        picture.pts, picture.time_base = self._last_tick, _TICK
        self._container.mux(self._stream.encode(picture))
        if self.sound:
            self.sound.copy_until(frame.time)

    def finish(self) -> None:
        self._container.mux(self._stream.encode())
        if self.sound:
            self.sound.copy_until(math.inf)

    def _tag_colours(self, original: VideoReader | None) -> None:
        """The original's tags are kept, so that a player shows both alike, unless it was converted."""
        codec = self._codec
        codec.color_range = ColorRange.MPEG
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        if original and not original.converts_colour:
            source = original.stream.codec_context
            codec.color_primaries, codec.color_trc = source.color_primaries, source.color_trc
            kept = source.colorspace in (*_MATRICES, _UNSPECIFIED)
            codec.colorspace = source.colorspace if kept else _SMPTE170M


@contextmanager
def write_video(
    path: Path, rate: float | Fraction, original: VideoReader | None = None, *, lean: bool = False
) -> Iterator[VideoWriter]:
    """The file appears only once it is whole. It takes its sound from `original`, and no metadata."""
    if path.suffix.lower() not in WRITABLE_VIDEO_SUFFIXES:
        raise InputError(
            path, "a video cannot be saved in this format", "End the name in .mp4, .mov or .mkv."
        )
    muxer = {".mkv": "matroska", ".mov": "mov"}.get(path.suffix.lower(), "mp4")
    options = {} if muxer == "matroska" else {"movflags": "+faststart"}
    with atomic_path(path) as draft, ExitStack() as cleanup:
        container = av.open(str(draft.absolute()), "w", format=muxer, options=options)
        cleanup.callback(_abandon, container)
        writer = VideoWriter(container, Fraction(rate).limit_denominator(1001), original, lean)
        if original:
            source = cleanup.enter_context(open_container(original.path))
            if source.streams.audio:
                writer.sound = SoundTrack(source, container, original.start_time)
        yield writer
        writer.finish()
        container.close()


def _abandon(container: av.container.OutputContainer) -> None:
    with suppress(av.FFmpegError):  # The failure that led here is the one to report.
        container.close()
