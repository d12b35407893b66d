"""Makes small videos as phones and cameras save them."""

from fractions import Fraction

import av
import numpy as np

MILLISECOND = Fraction(1, 1000)


def save_clip(path, pictures, times=None, sound=None, rotation=0, options=None):
    """Saves BGR pictures without loss of colour resolution; `sound` names a codec for a 440 Hz tone."""
    times = times or [index / 25 for index in range(len(pictures))]
    with av.open(str(path), "w", options=options or {}) as container:
        container.metadata["location"] = "+48.8584+002.2945/"
        video = container.add_stream("libx264", rate=25, options={"crf": "8", "preset": "ultrafast"})
        video.codec_context.height, video.codec_context.width = pictures[0].shape[:2]
        video.codec_context.pix_fmt = "yuv444p"
        video.codec_context.time_base = MILLISECOND
        if rotation:
            video.set_display_rotation(rotation)
        if sound:
            audio = container.add_stream(sound, rate=48_000, layout="mono")
            tone = 9000 * np.sin(2 * np.pi * 440 * np.arange(round(times[-1] * 48_000)) / 48_000)
            samples = av.AudioFrame.from_ndarray(tone.astype(np.int16)[None], format="s16", layout="mono")
            samples.sample_rate, samples.pts = 48_000, 0
            container.mux(audio.encode(samples) + audio.encode())
        for pixels, time in zip(pictures, times, strict=True):
            picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="bgr24")
            picture.pts, picture.time_base = round(time * 1000), MILLISECOND
            container.mux(video.encode(picture))
        container.mux(video.encode())
    return path
