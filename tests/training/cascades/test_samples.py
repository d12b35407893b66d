import cv2
import numpy as np
import pytest

from tryon_training.datasets.holdout import is_held_out
from tryon_training.datasets.labels import LabelledPhoto, Problems
from tryon_training.datasets.photos import load_marked
from tryon_training.datasets.positives import cut_positives
from tryon_training.datasets.scenes import Staging, held_out_scenes, paste_face
from tryon_training.datasets.sheets import SheetMaker
from tryon_training.datasets.variation import Augment, Nearby

EYES = np.array([[300.0, 320.0], [460.0, 380.0]])


@pytest.fixture(scope="module")
def dots():
    """A bright spot on each eye, the right one brighter."""
    y, x = np.indices((800, 800))
    spots = [
        peak * np.exp(-((x - ex) ** 2 + (y - ey) ** 2) / 400)
        for peak, (ex, ey) in zip((250, 150), EYES, strict=True)
    ]
    return sum(spots).astype(np.uint8)


def marked(tmp_path, pixels, target, **labels):
    cv2.imwrite(str(tmp_path / "a.png"), pixels)
    return load_marked([LabelledPhoto(tmp_path / "a.png", **labels)], target, 24, 2.5, Problems())


def centre_of_light(pixels):
    moments = cv2.moments(pixels.astype(np.float32))
    return moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]


def cut(photos, count=1, **augment):
    return cut_positives(photos, np.zeros(count, int), 24, Augment(**augment), np.random.default_rng(0))


def test_a_face_is_cut_upright_with_its_eyes_where_the_app_expects_them(tmp_path, dots):
    (window,) = cut(marked(tmp_path, dots, "face", eyes=EYES))
    assert centre_of_light(window[:, :12]) == pytest.approx((5.5, 7.18), abs=0.1)
    assert centre_of_light(window[:, 12:]) == pytest.approx((5.5, 7.18), abs=0.1)
    assert window[:, :12].max() > window[:, 12:].max()


def test_a_box_is_cut_exactly(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (60, 60), np.uint8)
    (window,) = cut(marked(tmp_path, pixels, "face", boxes=np.array([[7.0, 11, 24, 24]])))
    assert np.array_equal(window, pixels[11:35, 7:31])


@pytest.mark.parametrize("name", Augment.__struct_fields__)
def test_each_kind_of_augmentation_varies_the_windows(tmp_path, name):
    pixels = np.random.default_rng(0).integers(0, 256, (120, 120), np.uint8)
    photos = marked(tmp_path, pixels, "face", boxes=np.array([[30.0, 30, 48, 48]]))
    assert np.ptp(cut(photos, 20), axis=0).max() == 0
    assert np.ptp(cut(photos, 20, **{name: True if name == "mirror" else 0.4}), axis=0).max() > 0


def test_negatives_from_a_labelled_photo_keep_off_both_eyes(tmp_path, dots):
    nearby = Nearby(share=1, smallest=0.8, largest=1.25, reach=2.5, offset=0.2)
    maker = SheetMaker(
        [], marked(tmp_path, dots, "eye", eyes=EYES), 24, Augment(mirror=True, roll=20), nearby
    )
    for seed in range(10):
        sheet = maker.make(np.random.default_rng(seed))
        centres = sheet.pixels[12:-11, 12:-11]
        x, y = sheet.negatives_among(np.argwhere(centres >= 0)[:, ::-1]).T
        assert centres.max() > 200 and centres[y, x].max() < 80
        assert len(x) > 0.9 * centres.size


@pytest.mark.parametrize("roll", [None, 30])
def test_a_pasted_face_has_its_eyes_where_it_says(dots, roll):
    room, staging = np.zeros((300, 400, 3), np.uint8), Staging(spans=(80, 80), roll=roll, noise=0)
    pixels, eyes = paste_face(
        cv2.cvtColor(dots, cv2.COLOR_GRAY2BGR), EYES, room, staging, np.random.default_rng(1)
    )
    for eye in eyes:
        assert centre_of_light(cv2.getRectSubPix(pixels[..., 0], (61, 61), eye.tolist())) == pytest.approx(
            (30, 30), abs=0.2
        )
    across = eyes[1] - eyes[0]
    assert np.hypot(*across) == pytest.approx(80)
    assert abs(np.degrees(np.arctan2(across[1], across[0]))) == pytest.approx(roll or 20.56, abs=0.01)


def test_scenes_take_only_held_out_photos(sources):
    scenes = list(
        held_out_scenes(sources.labelled, sources.labelled, Staging(size=(320, 240), spans=(30, 40)))
    )
    assert (
        {scene.source for scene in scenes}
        == set(filter(is_held_out, sources.labelled.glob("*.png")))
        != set()
    )
    assert scenes[0].grey.shape == (240, 320)
