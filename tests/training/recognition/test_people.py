import cv2
import numpy as np
import pytest

from tryon.errors import InputError
from tryon_training.datasets import people as reading
from tryon_training.datasets.labels import Problems
from tryon_training.datasets.people import read_people, split_photos


def test_people_and_photos_come_in_natural_order_without_the_clutter(tmp_path):
    names = ["s2/Img2.PNG", "s2/img10.png", "S10/é 1.png", "S10/later/1.png"]
    clutter = ["overview.png", "s2/._img1.png", "s2/notes.txt", ".thumbnails/1.png"]
    for name, side in zip(names + clutter, (40, 50, 50, 900, 9, 9, 9, 9), strict=True):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(cv2.imencode(".png", np.zeros((side, side), np.uint8))[1])
    people = read_people(tmp_path, Problems())
    assert (people.names, people.labels.tolist()) == (names, [0, 0, 1, 1])
    assert {picture.shape for picture in people.pictures} == {(50, 50, 3)}


def test_a_set_too_small_or_too_large_is_refused(make_set, monkeypatch):
    folder = make_set(people=2)
    for wrong in (folder / "person 1", make_set(people=1, name="alone")):
        with pytest.raises(InputError, match="fewer than two people"):
            read_people(wrong, Problems())
    monkeypatch.setattr(reading, "MAX_PHOTOS", 7)
    with pytest.raises(InputError, match="over 7 photos"):
        read_people(folder, Problems())


def test_the_first_photos_are_enrolled_or_as_many_at_random():
    labels = np.repeat([0, 1, 2], [9, 1, 3])
    first, shuffled = split_photos(labels, 2), split_photos(labels, 2, np.random.default_rng(0))
    assert first.enrolled.tolist() == [0, 1, 9, 10, 11] != shuffled.enrolled.tolist()
    assert labels[shuffled.enrolled].tolist() == [0, 0, 1, 2, 2]
    assert sorted([*shuffled.enrolled, *shuffled.tested]) == list(range(13))
