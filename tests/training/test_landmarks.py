import itertools
import json
import math
import operator
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import portrait
from tryon.detection.finder import FaceFinder
from tryon.errors import InputError
from tryon.locations import ASSETS, DEMO_PORTRAIT
from tryon.tracking.head import average_head, head_model
from tryon.tracking.landmarks import scheme
from tryon_training.boosting.data import Sources, load_training_data
from tryon_training.boosting.recipe import Recipe
from tryon_training.boosting.windows import passing
from tryon_training.datasets.labels import read_eyes
from tryon_training.datasets.positives import cut_positives
from tryon_training.datasets.variation import Augment
from tryon_training.landmarks.average_head import average_heads
from tryon_training.landmarks.geometry import (
    FLIP,
    AverageHead,
    fit_head,
    turned,
    with_true_turn,
    yaw_and_pitch,
)
from tryon_training.landmarks.keying import key_hand
from tryon_training.landmarks.labelling import read_labels
from tryon_training.landmarks.mesh import MIRROR
from tryon_training.landmarks.student import Student
from tryon_training.landmarks.turning import turn_head
from tryon_training.replay import replayed

RELEASED = Path(__file__).parents[1] / "released"
HEAD = AverageHead.of(average_head())


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """PyTorch's threads spin while they wait, which is slow beside other tests."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="module")
def labelled(data, command, tmp_path_factory):
    """A folder of photos, one with its own .eye file and one broken, and what `label` made of it."""
    folder = tmp_path_factory.mktemp("my phötos")
    for photo in sorted((data / "faces/mtfl").glob("*.jpg"))[:24]:
        shutil.copyfile(photo, folder / photo.name)
    shutil.copyfile(DEMO_PORTRAIT, folder / "demo.JPG")
    cv2.imwrite(str(folder / "wall.png"), np.full((99, 99), 128, np.uint8))
    (folder / "lfw_00001.eye").write_text("1 2 3 4")
    (folder / "broken.jpg").write_text("not a photo")
    result = command("tryon-train", "label", folder, "--teacher", data / "peers/face_landmarker.task")
    (folder / "broken.jpg").unlink()
    return folder, result


@pytest.fixture(scope="module")
def demo_points(labelled):
    return read_labels(labelled[0] / "landmarks.npz").points["demo.JPG"].astype(float)


def test_labelling_writes_eye_files_only_where_there_are_none(labelled):
    folder, result = labelled
    assert result.returncode == 1
    assert "broken.jpg: this is not a photo" in result.stderr
    assert portrait.eye_error(read_eyes(folder / "demo.eye"), portrait.PUPILS) < 0.03
    assert (folder / "lfw_00001.eye").read_text() == "1 2 3 4"
    assert not (folder / "wall.eye").exists()


def test_a_synthetic_turn_moves_picture_and_points_alike(demo_points):
    points = with_true_turn(demo_points * FLIP, HEAD)
    tip = (points * FLIP)[1, :2]
    marked = cv2.circle(
        np.zeros((512, 512), np.uint8), (tip * 16).round().astype(int).tolist(), 24, 255, -1, shift=4
    )
    picture, moved, _ = turn_head(marked, points, np.radians([0, 35.0, 0]), HEAD)
    moments = cv2.moments(picture)
    assert (moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]) == pytest.approx(
        (moved * FLIP)[1, :2], abs=1
    )
    before, after = (yaw_and_pitch(fit_head(face, HEAD).rotation)[0] for face in (points, moved))
    assert math.degrees(after - before) == pytest.approx(35, abs=1)


@pytest.mark.parametrize("degrees", [-85, 85])
def test_a_side_view_is_rebuilt_at_its_true_size_however_deep_the_teacher_draws_it(degrees):
    true = 2 * turned(HEAD.points, np.radians([0, degrees, 0]))
    stretched = HEAD.points.copy()
    stretched[:, 2] += 0.8 * np.minimum(stretched[:, 2] + 50, 0)
    rebuilt = with_true_turn(2 * turned(stretched, np.radians([0, degrees, 0])), HEAD)
    assert fit_head(rebuilt, HEAD).scale == pytest.approx(2, rel=0.04)
    assert np.linalg.norm((rebuilt - true)[[168, 4], :2], axis=1).max() < 2


def test_the_head_model_is_built_from_labels_alone(labelled, monkeypatch, tmp_path):
    labels = read_labels(labelled[0] / "landmarks.npz")
    taught = [
        p * FLIP
        for name, p in labels.points.items()
        if name not in labels.by_student and np.isfinite(p).all()
    ]
    shipped = head_model()
    monkeypatch.setattr("tryon.tracking.head.open_arrays", None)
    head_model.cache_clear()
    built = average_heads(taught)
    assert np.linalg.norm(built.average.vertices - shipped.average.vertices, axis=1).mean() < 2
    assert (built.mirror == shipped.mirror).all()


def test_the_teachers_twins_are_mirror_images_on_its_canonical_face(data):
    lines = (data / "peers/canonical_face_model.obj").read_text().splitlines()
    vertices = np.array([line.split()[1:] for line in lines if line.startswith("v ")], float)
    assert vertices[MIRROR[: len(vertices)]] * (-1, 1, 1) == pytest.approx(vertices, abs=1e-3)


def test_labels_that_the_release_wrote_are_read_whole():
    labels = read_labels(RELEASED / "labels/landmarks.npz")
    points = labels.of(DEMO_PORTRAIT.parent, DEMO_PORTRAIT)
    assert portrait.eye_error(points[list(scheme.PUPIL_VERTICES), :2], portrait.PUPILS) < 0.03
    assert not labels.by_student


def test_a_profile_that_the_teacher_misses_is_labelled_on_its_outline(data):
    pixels = cv2.imread(str(data / "faces/london/001_neutral_left_profile.jpg"))
    points = Student(None).label(pixels)
    assert math.degrees(yaw_and_pitch(fit_head(points * FLIP, HEAD).rotation)[0]) == pytest.approx(
        -85, abs=12
    )
    for x, y, _ in points[[6, 195, 4]]:
        skin = np.ptp(pixels[round(y)], axis=1) > 25
        assert x == pytest.approx(skin.argmax(), abs=3)


def test_a_hand_is_keyed_out_of_black_or_white_and_a_blank_photo_is_not():
    for backdrop in (0, 255):
        pixels = np.full((200, 300, 3), backdrop, np.uint8)
        assert key_hand(pixels) is None
        grey, opacity = key_hand(cv2.circle(pixels, (90, 100), 60, (90, 120, 170), -1))
        assert opacity.mean() / 255 == pytest.approx(math.pi / 4 / 1.05**2, abs=0.03)
        assert np.median(grey[opacity == 255]) == pytest.approx(128, abs=1)


def test_enlarging_and_orthogonalising_match_pytorchs_own():
    torch = pytest.importorskip("torch")

    from tryon_training import muon
    from tryon_training.landmarks import augmentation

    matrix = torch.randn(1, 1, 12, 12, generator=torch.manual_seed(0))
    expected = torch.nn.functional.interpolate(matrix, 96, mode="bilinear")
    assert torch.allclose(augmentation._enlarged(matrix, 96), expected, atol=1e-5)
    left, _, right = torch.linalg.svd(matrix[0, 0, :5], full_matrices=False)
    spreads = left.T @ muon.orthogonalised(matrix[0, 0, :5]) @ right.T
    assert torch.allclose(spreads, torch.eye(5), atol=0.35)


def test_training_crops_match_the_trackers_and_export_keeps_the_answers(demo_points):
    import torch

    from tryon.tracking.landmarks.crops import CropPlacement, cut, roi_for
    from tryon_training.landmarks import batches, networks, tiles

    faces = tiles.stack_faces(tiles.face_tiles(portrait.PIXELS, demo_points * FLIP, HEAD, None, 0, None))
    placement = CropPlacement(90.0, 100.0, 55.0, 0.3, mirrored=True)
    store = batches.TileStore(faces, torch.device("cpu"))
    crops = store.cut(torch.tensor([0]), torch.tensor([[90.0, 100.0, 55.0, 0.3, -1.0]]), scheme.FACE_CROP_PX)[
        0
    ]
    tracked = cut(roi_for(np.dstack([faces.pixels[0]] * 3), placement), placement, scheme.FACE_CROP_PX)
    assert np.abs(crops[0].numpy() * 255 - tracked).mean() < 0.5

    torch.manual_seed(0)
    network = networks.face_network(head_model().landmarks)
    network(torch.randn(8, 1, 96, 96))  # Gives the batch norms something to fold in.
    exported = cv2.dnn.readNetFromONNX(np.frombuffer(networks.to_onnx(network), np.uint8))
    exported.setInput(crops[None].numpy() * 40)
    with torch.no_grad():
        expected = (network(crops[None] * 40) - network.output.bias).numpy()
        assert exported.forward() - network.output.bias.numpy() == pytest.approx(
            expected, abs=0.03 * float(np.abs(expected).max())
        )


def test_a_network_started_from_a_file_answers_as_opencv_does_and_a_wrong_file_is_refused(tmp_path):
    torch = pytest.importorskip("torch")

    from tryon_training.landmarks import networks

    grey = cv2.cvtColor(portrait.PIXELS, cv2.COLOR_BGR2GRAY).astype(np.float32)
    crops = np.array([grey[y : y + 32, x : x + 32] for y in range(70, 110, 5) for x in range(180, 240, 8)])
    crops = (crops[:, None] - crops.mean()) / crops.std()
    shipped = cv2.dnn.readNetFromONNX(np.fromfile(ASSETS / scheme.EYE_NETWORK, np.uint8))
    shipped.setInput(crops)
    expected, network = shipped.forward(), networks.eye_network()
    networks.start_from(network, ASSETS / scheme.EYE_NETWORK, torch.tensor(crops))
    for training in (False, True):
        with torch.no_grad():
            miss = network.train(training)(torch.tensor(crops)).numpy() - expected
        assert (np.abs(miss).mean(axis=0) < 0.05 * expected.std(axis=0)).all()
    (tmp_path / "text.onnx").write_text("not a network")
    for wrong in (ASSETS / scheme.FACE_NETWORK, tmp_path / "text.onnx"):
        with pytest.raises(InputError, match="not a network of Try-on's shape"):
            networks.start_from(network, wrong, torch.tensor(crops))


def test_replayed_batches_come_as_often_as_asked_and_far_apart():
    stream = replayed(itertools.count(1).__next__, operator.neg, uses=3)
    drawn = list(itertools.islice(stream, 600))
    for batch in range(1, 100):
        places = [place for place, each in enumerate(drawn) if abs(each) == batch]
        assert [drawn[place] for place in places] == [batch, -batch, batch]
        assert min(np.diff(places)) > 20


def test_the_optimiser_fits_a_tiny_set_and_resumes_after_a_stop(data, tmp_path, monkeypatch):
    import torch

    from tryon_training.landmarks import fitting, networks

    torch.manual_seed(0)
    crops, targets, steps = torch.randn(16, 1, 32, 32), torch.rand(16, 4), []

    def loss(network):
        steps.append(None)
        if len(steps) == 41:
            raise KeyboardInterrupt
        error = (network(crops) - targets).abs().mean()
        return error, error.detach()

    monkeypatch.setattr(fitting, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    job = fitting.Schedule(100 * 256, 256), tmp_path / "eye.checkpoint", "tiny"
    with pytest.raises(KeyboardInterrupt):
        fitting.fit(networks.eye_network(), loss, *job)
    monkeypatch.undo()
    resumed = networks.eye_network()
    fitting.fit(resumed, loss, *job)
    assert len(steps) == 101
    assert loss(resumed)[1] < 0.02


def test_retrained_networks_load_in_the_app(labelled, data, command, tmp_path):
    for scene in sorted((data / "backgrounds").iterdir())[:4]:
        shutil.copyfile(scene, tmp_path / scene.name)
    options = ["--data", labelled[0], "--backgrounds", tmp_path, "-o", tmp_path / "out", "--crops", 512]
    (tmp_path / "hands").mkdir()
    shutil.copyfile(min((data / "hands/11k").iterdir()), tmp_path / "hands/one.jpg")
    options += ["--hands", tmp_path / "hands"]
    result = command("tryon-train", "landmarks", *options)
    assert result.returncode == 0, result.stderr
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["eye.onnx", "face.onnx", "head.npz"]
    tracked = command("tryon", "track", DEMO_PORTRAIT, "--networks", tmp_path / "out")
    # Four steps teach nothing, so a face here would mean that the shipped networks had been used.
    assert json.loads(tracked.stdout)["faces"] == []


def test_the_profile_trainers_samples_face_left_as_the_shipped_cascade_expects(labelled, tmp_path):
    cv2.imwrite(str(tmp_path / "room.png"), portrait.PIXELS[200:])
    sources = Sources(labelled[0], tmp_path, landmarks=labelled[0] / "landmarks.npz")
    photos = load_training_data(sources, Recipe("profile"), tmp_path / "p.xml").photos
    windows = cut_positives(photos, np.arange(len(photos.marks)), 24, Augment(), np.random.default_rng(0))
    left, right = (
        passing(FaceFinder().profile_scanner, each.copy()) for each in (windows, windows[..., ::-1])
    )
    assert len(windows) > 30 and left.mean() > 0.7 and right.mean() < 0.1


def test_without_pytorch_the_remedy_is_named(tmp_path):
    probe = "import sys; sys.modules['torch'] = None; from tryon_training.cli.main import main; main()"
    arguments = [sys.executable, "-c", probe, "landmarks", "--data", tmp_path, "--backgrounds", tmp_path]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert '".[networks]"' in result.stderr
