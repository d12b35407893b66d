import struct

import av
import cv2
import numpy as np
import pytest

from clips import save_clip
from tryon.errors import InputError
from tryon.locations import DEMO_PORTRAIT
from tryon.media.frame import Frame
from tryon.media.video import VideoReader
from tryon.media.video_writing import write_video

PICTURE = cv2.GaussianBlur(cv2.resize(cv2.imread(str(DEMO_PORTRAIT)), (161, 121)), (0, 0), 2)


def frames_of(path):
    with VideoReader(path) as reader:
        return list(reader)


def copy(source, target):
    with VideoReader(source) as reader, write_video(target, reader.rate, reader) as writer:
        for frame in reader:
            writer.write(frame)
    return target


@pytest.mark.parametrize("rotation", [90, 180, -90])
def test_rotation_agrees_with_opencv(tmp_path, rotation):
    clip = save_clip(tmp_path / "a.mov", [PICTURE] * 2, rotation=rotation)
    expected = cv2.VideoCapture(str(clip)).read()[1]
    assert np.abs(expected.astype(int) - np.rot90(PICTURE, rotation // 90)).mean() < 3
    assert np.abs(frames_of(clip)[0].pixels.astype(int) - expected).mean() < 1


@pytest.mark.parametrize(
    ("name", "sound"), [("é a.MP4", "aac"), ("a.mov", "pcm_s16le"), ("a.mkv", "libopus")]
)
def test_a_copy_keeps_uneven_timing_and_sound_and_plays_in_a_browser(tmp_path, name, sound):
    times = [0, 0.033, 0.05, 0.2, 0.21, 0.6, 0.64, 1.0]
    source = save_clip(tmp_path / name, [PICTURE] * len(times), times, sound)
    result = copy(source, tmp_path / "out.mp4")
    frames = frames_of(result)
    assert [frame.time for frame in frames] == pytest.approx(times, abs=0.002)
    assert np.abs(frames[0].pixels[:121, :161].astype(int) - PICTURE).mean() < 4
    with av.open(str(result)) as container:
        video, audio = container.streams.video[0], container.streams.audio[0]
        assert (video.codec_context.name, video.codec_context.pix_fmt, audio.codec_context.name) == (
            "h264",
            "yuv420p",
            "aac",
        )
        samples = np.concatenate([block.to_ndarray()[0] for block in container.decode(audio)])
    assert len(samples) / 48_000 == pytest.approx(1.0, abs=0.06)
    assert np.abs(np.fft.rfft(samples, 48_000)).argmax() == 440
    content = result.read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")
    with av.open(str(source)) as before, av.open(str(result)) as after:
        assert "location" in map(str.lower, before.metadata)
        assert "location" not in map(str.lower, after.metadata)


def test_strong_colours_survive_writing_and_copying(tmp_path):
    colour = np.full((64, 64, 3), (30, 200, 60), np.uint8)
    with write_video(tmp_path / "a.mp4", 30) as writer:
        writer.write(Frame(colour))
    for clip in (tmp_path / "a.mp4", copy(tmp_path / "a.mp4", tmp_path / "b.mkv")):
        assert np.abs(frames_of(clip)[0].pixels.astype(int) - colour).max() <= 6


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", {}), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {}), ("a.wmv", {})],
)
def test_a_cut_off_video_is_refused_and_leaves_nothing(tmp_path, name, options):
    noise = np.random.default_rng(0).integers(0, 256, (60, 48, 64, 3), np.uint8)
    clip = save_clip(tmp_path / name, noise, options=options)
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size * 9 // 10])
    with pytest.raises(InputError, match="cut off"):
        copy(clip, tmp_path / "out.mp4")
    assert list(tmp_path.iterdir()) == [clip]


def test_a_playlist_cannot_pull_in_another_file(tmp_path):
    save_clip(tmp_path / "private.mp4", [PICTURE])
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile private.mp4\n")
    with pytest.raises(InputError, match="not a video"):
        frames_of(tmp_path / "list.mp4")


@pytest.mark.parametrize(
    ("matrix", "shown"),
    [
        ((-1, 0, 0, 1), PICTURE[:, ::-1]),
        ((1, 0, 0, -1), PICTURE[::-1]),
        ((0, 1, 1, 0), PICTURE.transpose(1, 0, 2)),
    ],
)
def test_a_front_cameras_mirroring_is_applied(tmp_path, matrix, shown):
    clip = save_clip(tmp_path / "a.mp4", [PICTURE])
    content = bytearray(clip.read_bytes())
    a, b, c, d = (value << 16 for value in matrix)
    struct.pack_into(">5i", content, content.index(b"tkhd") + 44, a, b, 0, c, d)
    clip.write_bytes(content)
    assert np.abs(frames_of(clip)[0].pixels.astype(int) - shown).mean() < 3


def test_an_old_avi_keeps_its_timing_and_sound(tmp_path):
    """With pictures stored out of order, MP3 too slow for MP4, and a title that is not UTF-8."""
    clip = tmp_path / "a.avi"
    with av.open(str(clip), "w") as container:
        container.metadata["title"] = "cafe"
        video = container.add_stream("libx264", rate=25, width=64, height=48)
        audio = container.add_stream("mp3", rate=11_025, layout="mono")
        for _ in range(12):
            container.mux(video.encode(av.VideoFrame.from_ndarray(PICTURE[:48, :64].copy(), format="bgr24")))
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 5000), np.int16), format="s16", layout="mono")
        silence.sample_rate = 11_025
        container.mux(video.encode() + audio.encode(silence) + audio.encode())
    clip.write_bytes(clip.read_bytes().replace(b"cafe", b"caf\xe9"))
    result = copy(clip, tmp_path / "out.mp4")
    assert np.diff([frame.time for frame in frames_of(result)]) == pytest.approx([0.04] * 11)
    with av.open(str(result)) as container:
        assert container.streams.audio[0].codec_context.name == "aac"


def test_joined_camcorder_files_play_on(tmp_path):
    clip = save_clip(tmp_path / "a.ts", [PICTURE] * 25, sound="ac3")
    clip.write_bytes(clip.read_bytes() * 2)
    result = copy(clip, tmp_path / "out.mp4")
    assert [frame.time for frame in frames_of(result)] == pytest.approx(np.arange(50) / 25, abs=0.002)
    with av.open(str(result)) as container:
        audio = container.streams.audio[0]
        assert audio.duration * audio.time_base == pytest.approx(2, abs=0.1)


def test_a_video_that_holds_its_last_picture_is_whole(tmp_path):
    clip = save_clip(tmp_path / "a.mkv", [PICTURE] * 2)
    content = bytearray(clip.read_bytes())
    struct.pack_into(">d", content, content.index(b"\x44\x89\x88") + 3, 5000)  # The duration, in ms.
    clip.write_bytes(content)
    assert len(frames_of(clip)) == 2
