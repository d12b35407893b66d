"""Carries a video's sound into its copy, in step with the pictures."""

from collections.abc import Iterator
from pathlib import Path

import av
import av.container

from tryon.errors import InputError

_PLAYS_IN_BROWSERS = ("aac", "mp3", "mp3float")
_SAMPLE_RATE = 48_000


class SoundTrack:
    """Sound that browsers play is copied untouched; any other becomes AAC."""

    def __init__(
        self, source: av.container.InputContainer, target: av.container.OutputContainer, start_time: float
    ) -> None:
        self._source, self._target, self._start_time = source, target, start_time
        self._reached = 0.0
        # An iPhone adds a spatial track, for which there is no decoder.
        stream = next((stream for stream in source.streams.audio if stream.codec_context), None)
        if stream is None:
            raise self._unreadable()
        if stream.codec_context.name in _PLAYS_IN_BROWSERS:
            self._packets = self._copied(stream, target.add_stream_from_template(stream))
        else:
            layout = "mono" if stream.channels == 1 else "stereo"
            self._packets = self._encoded(stream, target.add_stream("aac", rate=_SAMPLE_RATE, layout=layout))

    def copy_until(self, time: float) -> None:
        while self._reached <= time and (packet := self._next_packet()) is not None:
            if packet.pts is not None and packet.dts is not None and packet.time_base:
                shift = round(self._start_time / packet.time_base)
                packet.pts, packet.dts = packet.pts - shift, packet.dts - shift
                self._reached = float(packet.pts * packet.time_base)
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
        for samples in self._source.decode(stream):
            yield from encoder.encode(samples)
        yield from encoder.encode()

    def _unreadable(self) -> InputError:
        return InputError(Path(self._source.name), "its sound cannot be decoded", "Export it with AAC sound.")
