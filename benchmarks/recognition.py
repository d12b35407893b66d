"""LBP operators against scikit-image, the 2012 paper on ORL, and the app's recogniser against LBPH."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from skimage.feature import local_binary_pattern

from measuring import Row, data_folder, median_seconds, print_rows
from tryon.lbp.distances import chi_squared
from tryon.lbp.operators import basic_lbp, circular_lbp, local_variance, uniform_lbp
from tryon.locations import DEMO_PORTRAIT
from tryon.media.photo import read_grey
from tryon.wearers.face_model import face_model
from tryon.wearers.gallery import Gallery
from tryon.wearers.histograms import describe
from tryon_training.datasets.labels import Problems
from tryon_training.datasets.people import label_people, list_people, read_people, split_photos
from tryon_training.evaluation.recognition.fusion import study_fusion
from tryon_training.recogniser.aligning import align_photos
from tryon_training.recogniser.trials import PROTOCOLS, SPLITS, hold_trials

ENROL = 5
SETS = {"orl": "ORL", "yale_b": "Yale B", "gatech": "Georgia Tech"}
CHOSEN_ON = "gatech"
OPERATORS = {
    "3×3 LBP": (basic_lbp, (8, 1, "default")),
    "LBP(8,1)": (circular_lbp, (8, 1, "default")),
    "uniform LBP(8,2)": (partial(uniform_lbp, points=8, radius=2), (8, 2, "nri_uniform")),
    "uniform LBP(16,4)": (partial(uniform_lbp, points=16, radius=4), (16, 4, "nri_uniform")),
    "uniform LBP(24,3)": (partial(uniform_lbp, points=24, radius=3), (24, 3, "nri_uniform")),
    "VAR(8,1)": (local_variance, (8, 1, "var")),
}


def rows() -> Iterator[Row]:
    yield from operator_rows()
    yield gallery_row()
    folder = data_folder() / "recognition"
    study = study_fusion(read_people(folder / "orl", Problems()), ENROL)
    best = study.rates.fused[study.rates.best_pair]
    yield Row("ORL, the pair picked on the test photos", f"{best:.1%}", "paper 99%", "≥ 99%", best >= 0.99)
    yield Row("ORL, the pair picked on other splits", f"{study.rate_from_other_splits:.1%}", "", "", None)
    for name in SETS:
        yield from recogniser_rows(folder / name)


def operator_rows() -> Iterator[Row]:
    portrait = read_grey(DEMO_PORTRAIT)
    for size in ((92, 112), (640, 480)):
        grey = cv2.resize(portrait, size, interpolation=cv2.INTER_AREA)
        for name, (operator, settings) in OPERATORS.items():
            jobs = partial(operator, grey, padded=True), partial(local_binary_pattern, grey, *settings)
            ours, theirs = median_seconds(*jobs, repeats=5)
            yield _speed_row(f"{name}, {size[0]}×{size[1]}", ours, "scikit-image", theirs)


def gallery_row() -> Row:
    models = np.random.default_rng(0).poisson(2, (10_000, 16, 59)).astype(np.float32)
    small, large = median_seconds(*(partial(chi_squared, models[:1], models[:n]) for n in (1000, 10_000)))
    growth = large / small
    return Row(
        "A χ² query against ten times the gallery", f"{growth:.1f}× the time", "", "linear", growth < 20
    )


def recogniser_rows(folder: Path) -> Iterator[Row]:
    """Photos in which the tracker finds no face are left out for both recognisers."""
    paths = list_people(folder)
    found = align_photos(paths, Problems())
    crops, labels = list(found.values()), label_people(folder, list(found))
    judged = folder.name != CHOSEN_ON
    name = SETS[folder.name] + ("" if judged else " (chosen on)")

    (ours, theirs), seconds = _errors_and_seconds(crops, labels)
    what = f"{name}, {len(crops)} of {len(paths)} faces found: errors"
    yield Row(what, f"{ours:.2%}", f"LBPH {theirs:.2%}", "≤ half", ours <= theirs / 2 if judged else None)
    yield _speed_row(f"{name}: a query, from crop to name", seconds[0], "LBPH", seconds[1])

    model = face_model()
    signatures = model.signatures(np.array(list(map(describe, crops))))
    for size in (1, labels.max()):
        trials = [hold_trials(signatures, labels, protocol, size) for protocol in PROTOCOLS]
        threshold = model.threshold(size)
        taken = max(each.strangers_taken(threshold) for each in trials)
        what = f"{name}, {size} enrolled: strangers taken for someone, at worst"
        yield Row(what, f"{taken:.2%}", "", "≤ 1%", taken <= 0.01 if judged else None)
        photos = ", ".join(f"{enrolled}+{shown}" for enrolled, shown in PROTOCOLS)
        recognised = ", ".join(f"{each.wearers_recognised(threshold):.0%}" for each in trials)
        yield Row(
            f"{name}, {size} enrolled: wearers recognised from {photos} photos", recognised, "", "", None
        )


def _errors_and_seconds(crops: list[np.ndarray], labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ours, then LBPH's: the share of queries named wrongly, and the median time of one."""
    rng = np.random.default_rng(0)
    histograms = np.array(list(map(describe, crops)))
    wrong, seconds = [], []
    for _ in range(SPLITS):
        split = split_photos(labels, ENROL, rng)
        owners = labels[split.enrolled]
        gallery = Gallery(face_model(), [(p, histograms[split.enrolled[owners == p]]) for p in set(owners)])
        lbph = cv2.face.LBPHFaceRecognizer.create()
        lbph.train([crops[photo] for photo in split.enrolled], owners)
        for photo in split.tested:
            start = time.perf_counter()
            ours = gallery.nearest(describe(crops[photo])[None]).owner
            between = time.perf_counter()
            theirs = lbph.predict(crops[photo])[0]
            seconds.append((between - start, time.perf_counter() - between))
            wrong.append((ours != labels[photo], theirs != labels[photo]))
    return np.mean(wrong, axis=0), np.median(seconds, axis=0)


def _speed_row(what: str, ours: float, peer: str, theirs: float) -> Row:
    result = f"{1000 * ours:.2f} ms, {theirs / ours:.1f}× as fast"
    return Row(what, result, f"{peer} {1000 * theirs:.2f} ms", "≥ 2×", theirs / ours >= 2)


if __name__ == "__main__":
    print_rows(rows())
