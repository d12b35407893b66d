import cv2
import numpy as np
import pytest

from clips import save_clip
from tryon.errors import InputError
from tryon.media.sources import Newest, open_file, read_still
from window_driver import wait_for


def test_only_the_newest_item_is_kept():
    newest = Newest()
    for item in range(5):
        newest.put(item)
    assert (newest.take(wait=True), newest.take()) == (4, None)
    newest.close()
    assert newest.take(wait=True) is None


@pytest.mark.parametrize(
    ("size", "shown"), [((300, 400), (768, 1024)), ((900, 1200),) * 2, ((3000, 4000), (1920, 2560))]
)
def test_photos_are_brought_to_a_size_fit_for_the_window(tmp_path, size, shown):
    cv2.imwrite(str(tmp_path / "a.jpg"), np.zeros((*size, 3), np.uint8))
    assert read_still(tmp_path / "a.jpg").pixels.shape[:2] == shown


def test_a_video_loops_and_is_shrunk(tmp_path):
    source = open_file(save_clip(tmp_path / "a.MP4", [np.zeros((96, 3840, 3), np.uint8)] * 3))
    frames = []
    source.start(frames.append)
    wait_for(lambda: len(frames) >= 5)
    source.close(wait_seconds=60)
    assert [frame.index for frame in frames[:5]] == [0, 1, 2, 0, 1]
    assert frames[0].pixels.shape == (32, 1280, 3)


def test_a_video_that_vanishes_says_so(tmp_path):
    path = save_clip(tmp_path / "a.mp4", [np.zeros((16, 16, 3), np.uint8)] * 2)
    source = open_file(path)
    path.unlink()
    source.start(lambda _: None)
    assert wait_for(lambda: source.trouble).startswith("a.mp4: no such file")


@pytest.mark.parametrize("name", ["a.jpg", "a.mp4"])
def test_a_bad_file_is_refused_on_opening(tmp_path, name):
    (tmp_path / name).write_text("words")
    with pytest.raises(InputError, match=name):
        open_file(tmp_path / name)
