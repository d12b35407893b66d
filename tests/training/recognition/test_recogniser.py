import cv2
import numpy as np
import pytest

from portrait import moved
from tryon.wearers.crops import CROP_SHAPE
from tryon.wearers.face_model import face_model
from tryon.wearers.gallery import Gallery
from tryon.wearers.histograms import describe
from tryon_training.datasets.labels import Problems
from tryon_training.datasets.people import label_people, list_people
from tryon_training.recogniser import trials
from tryon_training.recogniser.aligning import align_photos
from tryon_training.recogniser.conditions import Conditions, misaligned
from tryon_training.recogniser.fitting import fit, with_threshold
from tryon_training.recogniser.trials import PROTOCOLS, Protocol, Trials, hold_trials


def made_up_faces(people, photos, rng):
    faces = [cv2.resize(rng.integers(40, 220, (22, 20), np.uint8), CROP_SHAPE[::-1]) for _ in range(people)]
    crops = [Conditions(noise=4).applied(misaligned(face, rng), rng) for face in faces for _ in range(photos)]
    return crops, np.repeat(np.arange(people), photos)


def described(crops):
    return np.array(list(map(describe, crops)))


def test_rates_on_paper():
    own = np.array([[0.6, 0.0], [0.1, 0.6], [0.1, 0.9], [0.6, 0.6], [0.4, 0.4]])
    rivals = np.array([[0.1, 0.9], [0.2, 0.1], [0.6, 0.1], [0.7, 0.1], [0.1, 0.1]])
    visits = Trials(np.array([0.1, 0.5, 0.7, 0.2]), own, rivals)
    assert (visits.strangers_taken(0.5), visits.wearers_recognised(0.5)) == (2 / 4, 2 / 5)


def test_trials_score_as_the_apps_gallery_does():
    histograms, model = described(made_up_faces(3, 1, np.random.default_rng(0))[0]), face_model()
    # Each person's photos are all the same, so that it doesn't matter which are enrolled.
    visits = hold_trials(
        model.signatures(histograms).repeat(4, axis=0), np.arange(12) // 4, Protocol(2, 2), 2
    )
    for person, own in enumerate(histograms):
        others = Gallery(model, [(n, views[None]) for n, views in enumerate(histograms) if n != person])
        assert visits.strangers[person] == pytest.approx(others.nearest(own[None]).score, abs=1e-5)
        assert visits.own[person] == pytest.approx(
            Gallery(model, [(0, own[None])]).nearest(own[None]).score, 1e-4
        )


def test_a_trained_model_is_saved_and_serves_people_it_has_not_seen(tmp_path, monkeypatch):
    monkeypatch.setattr(trials, "SPLITS", 2)
    rng = np.random.default_rng(0)
    model = with_threshold(fit(made_up_faces(60, 1, rng)[0], rng, 16), *made_up_faces(10, 8, rng), rng)
    (tmp_path / "model.npz").write_bytes(model.to_bytes())
    model = face_model(tmp_path / "model.npz")
    np.testing.assert_allclose(model.directions @ model.directions.T, np.eye(16), atol=1e-3)
    crops, labels = made_up_faces(10, 8, rng)
    visits = hold_trials(model.signatures(described(crops)), labels, Protocol(5, 3), 1)
    assert visits.strangers_taken(model.threshold(1)) <= 0.01
    assert visits.wearers_recognised(model.threshold(1)) >= 0.9


def test_too_few_people_are_refused_and_nothing_is_written(tmp_path, command):
    for person in ("ann", "bo"):
        (tmp_path / person).mkdir()
        cv2.imwrite(str(tmp_path / person / "1.png"), moved()[0])
    output = tmp_path / "model.npz"
    result = command("tryon-train", "recogniser", "--data", tmp_path, "--people", tmp_path, "-o", output)
    assert (result.returncode, output.exists()) == (1, False)
    assert "too few faces were found" in result.stderr.splitlines()[-1]


def test_the_shipped_threshold_holds_on_orl(data):
    folder, model = data / "recognition" / "orl", face_model()
    found = align_photos(list_people(folder), Problems())
    signatures, labels = model.signatures(described(found.values())), label_people(folder, list(found))
    for size in (1, 39):
        visits = hold_trials(signatures, labels, PROTOCOLS[-1], size)
        assert visits.strangers_taken(model.threshold(size)) <= 0.01
        assert visits.wearers_recognised(model.threshold(size)) >= 0.8
