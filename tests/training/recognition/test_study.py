import json
import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest
from skimage.feature import local_binary_pattern

from tryon_training.datasets.labels import Problems
from tryon_training.datasets.people import read_people
from tryon_training.evaluation.recognition import fusion
from tryon_training.evaluation.recognition.fusion import Circle, Matcher, Metric, study_fusion


def test_a_planted_impostor_is_the_one_mistake(make_set, command):
    folder = make_set()
    shutil.copy(folder / "person 1/1.png", folder / "person 2/4.png")
    result = command("tryon-train", "recognition", folder, "--enrol", 2, "--json")
    record = json.loads(result.stdout)
    assert result.returncode == 0
    assert (record["people"], record["enrolled"], record["tested"]) == (4, 8, 8)
    assert record["accuracy"] == max(pair["accuracy"] for pair in record["fused"]) == 7 / 8
    assert [matcher["mistaken"] for matcher in record["single"]] == [["person 2/4.png"]] * 16
    assert record["descriptors"]["CS-LBP"]["tiled"] == 7 / 8


def test_tables_and_plots_come_out_despite_a_broken_photo(make_set, command, tmp_path):
    folder = make_set()
    (folder / "person 3/4.png").write_bytes(b"not a photo")
    result = command("tryon-train", "recognition", folder, "--enrol", 2, "--plots", tmp_path / "plots")
    assert result.returncode == 1
    assert "4.png: this is not a photo" in result.stderr.splitlines()[0]
    assert [line[:7] for line in result.stdout.splitlines() if line.startswith("Table")] == [
        f"Table {number}" for number in (1, 2, 3, 4, 1, 2)
    ]
    assert [cv2.imread(str(plot)).std() > 5 for plot in (tmp_path / "plots").iterdir()] == [True] * 3


def test_only_plots_need_matplotlib(make_set, tmp_path):
    script = "import sys; sys.modules['matplotlib'] = None; from tryon_training.cli.main import main; main()"
    arguments = [sys.executable, "-c", script, "recognition", make_set(people=2), "--enrol", "1"]
    assert subprocess.run(arguments, capture_output=True).returncode == 0
    refused = subprocess.run([*arguments, "--plots", tmp_path], capture_output=True, text=True)
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
    assert "pip install" in refused.stderr


@pytest.mark.parametrize(
    ("name", "enrol", "cause"), [("set", 4, "none is left"), ("gone", 1, "not a folder")]
)
def test_bad_input_is_one_line(make_set, command, name, enrol, cause):
    result = command("tryon-train", "recognition", make_set().with_name(name), "--enrol", enrol)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr


def test_a_rate_agrees_with_scikit_image_and_opencv(make_set):
    people = read_people(make_set(people=8, photos=6, noise=120), Problems())
    histograms = []
    for picture in people.pictures:
        codes = local_binary_pattern(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), 8, 1, "nri_uniform")[
            1:-1, 1:-1
        ]
        cells = [cell for half in np.vsplit(codes.astype(int), 2) for cell in np.hsplit(half, 2)]
        histograms.append(np.float32([np.bincount(cell.ravel(), minlength=59) for cell in cells]).ravel())
    right = [
        np.argmin([cv2.compareHist(sample, model, cv2.HISTCMP_CHISQR_ALT) for model in histograms[::6]])
        == n // 6
        for n, sample in enumerate(histograms)
        if n % 6
    ]
    assert 0.1 < np.mean(right) < 0.9
    assert study_fusion(people, 1).rates.single[Matcher(Circle(8, 1), 2, Metric.CHI_SQUARED)] == np.mean(
        right
    )


def test_in_a_large_set_the_other_splits_take_only_some_people(make_set, monkeypatch):
    monkeypatch.setattr(fusion, "_MOST_PHOTOS_IN_OTHER_SPLITS", 9)
    folder = make_set(people=5)
    for photo in folder.glob("person [123]/[234].png"):
        photo.unlink()
    study = study_fusion(read_people(folder, Problems()), 2)
    assert study.rates.fused[study.rates.best_pair] == 1
    assert study.rate_from_other_splits >= 0.5


def test_orl_gives_the_papers_rate_and_its_very_mistakes(data, command):
    result = command("tryon-train", "recognition", data / "recognition" / "orl", "--enrol", 5, "--json")
    record = json.loads(result.stdout)
    assert record["accuracy"] >= 0.99
    mistaken = [each["mistaken"] for each in record["single"] if (each["points"], each["radius"]) == (8, 4)]
    assert mistaken == [[f"s{name}.pgm" for name in ("5/10", "9/7", "10/10", "28/8", "40/9")]] * 2
    for rates in record["descriptors"].values():
        small, medium, large = (each["accuracy"] for each in rates["sampled"][:3])
        assert small < medium < large < rates["tiled"]
