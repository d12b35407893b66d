"""Carries a video's sound into its copy, in step with the pictures."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import av.container

from tryon.errors import InputError
from tryon.media.timeline import Timeline

_LOWEST_MP3_RATE = 16_000  # MP4 has no place for MP3 below this.
_AAC_FRAME_SAMPLES = 1024
_SAMPLE_RATE = 48_000


class SoundTrack:
    """Sound that browsers play is copied untouched; any other becomes AAC."""

    def __init__(
        self, source: av.container.InputContainer, target: av.container.OutputContainer, start_time: float
    ) -> None:
        self._source, self._target = source, target
        self._reached = 0.0
        # An iPhone adds a spatial track, for which there is no decoder.
        stream = next((stream for stream in source.streams.audio if stream.codec_context), None)
        if stream is None:
            raise self._unreadable()
        codec = stream.codec_context
        if codec.name == "aac" or (codec.name.startswith("mp3") and codec.sample_rate >= _LOWEST_MP3_RATE):
            self._packets = self._copied(stream, target.add_stream_from_template(stream))
        else:
            layout = "mono" if codec.layout.nb_channels == 1 else "stereo"
            self._packets = self._encoded(stream, target.add_stream("aac", rate=_SAMPLE_RATE, layout=layout))
        self._timeline = Timeline(start_time, _AAC_FRAME_SAMPLES / max(codec.sample_rate, _SAMPLE_RATE))

    def copy_until(self, time: float) -> None:
        while self._reached <= time and (packet := self._next_packet()) is not None:
            if packet.size and packet.time_base:
                stamp = None if packet.pts is None else float(packet.pts * packet.time_base)
                self._reached = self._timeline.place(stamp)
                packet.pts = packet.dts = round(self._reached / packet.time_base)
                self._target.mux(packet)

    def _next_packet(self) -> av.Packet | None:
        try:
            return next(self._packets, None)
        except av.FFmpegError as error:
            raise self._unreadable() from error

    def _copied(self, stream: av.AudioStream, copy: av.AudioStream) -> Iterator[av.Packet]:
        for packet in self._source.demux(stream):
            packet.stream = copy
            yield packet

    def _encoded(self, stream: av.AudioStream, encoder: av.AudioStream) -> Iterator[av.Packet]:
        for packet in self._source.demux(stream):
            with suppress(av.InvalidDataError):  # A recorded stream may begin or end inside a packet.
                for samples in stream.decode(packet):
                    yield from encoder.encode(samples)
        yield from encoder.encode()

    def _unreadable(self) -> InputError:
        return InputError(Path(self._source.name), "its sound cannot be decoded", "Export it with AAC sound.")
