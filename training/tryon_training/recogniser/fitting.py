"""Learns the face model from unlabelled portraits, and sets its threshold on a set of known people."""

import logging
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tryon.errors import InputError
from tryon.progress import with_progress
from tryon.wearers.face_model import FaceModel, deviations, roots
from tryon.wearers.histograms import describe
from tryon_training.datasets.labels import Problems, list_photos
from tryon_training.datasets.people import label_people, list_people
from tryon_training.recogniser.aligning import align_photos
from tryon_training.recogniser.conditions import TRYING, Conditions, misaligned
from tryon_training.recogniser.trials import PROTOCOLS, hold_trials

log = logging.getLogger(__name__)

DIRECTIONS = 128
PORTRAIT_RANGE = (100, 4000)
STRANGER_RATE = 0.002
"""A fifth of what is promised, since the threshold has to hold for other people in other light."""

_VARIANTS = 3
_PHOTOS_A_PERSON = max(map(sum, PROTOCOLS))
_LEAST_PEOPLE = 10


def train_face_model(portraits: Path, people: Path, problems: Problems, seed: int = 0) -> FaceModel:
    rng = np.random.default_rng(seed)
    fewest, most = PORTRAIT_RANGE
    paths, known = list_photos(portraits), align_photos(list_people(people), problems)
    labels = label_people(people, list(known))
    if np.count_nonzero(np.bincount(labels) >= _PHOTOS_A_PERSON) < _LEAST_PEOPLE:
        remedy = f"Give at least {_LEAST_PEOPLE} people with {_PHOTOS_A_PERSON} photos each."
        raise InputError(people, "too few faces were found to set a threshold", remedy)
    crops = align_photos([paths[index] for index in rng.permutation(len(paths))[:most]], problems)
    if len(crops) < fewest:
        raise InputError(
            portraits, f"only {len(crops)} faces were found", f"Give at least {fewest} portraits."
        )
    log.info("Learning from %d faces.", len(crops))
    return with_threshold(fit(crops.values(), rng), list(known.values()), labels, rng)


def fit(crops: Iterable[np.ndarray], rng: np.random.Generator, directions: int = DIRECTIONS) -> FaceModel:
    """Damps the strongest directions of variation to the strength of the last of them."""
    histograms: list[np.ndarray] = []
    for crop in crops:
        variants = (Conditions.random(rng).applied(misaligned(crop, rng), rng) for _ in range(_VARIANTS))
        histograms += map(describe, (crop, *variants))
    mean = roots(np.array(histograms[:: 1 + _VARIANTS])).mean(axis=0)
    spreads, axes = _principal_axes(deviations(np.array(histograms), mean), directions, rng)
    return FaceModel(mean, axes, 1 - spreads[-1] / spreads)


def with_threshold(
    model: FaceModel, crops: Sequence[np.ndarray], labels: np.ndarray, rng: np.random.Generator
) -> FaceModel:
    """Lets in `STRANGER_RATE` under the worst conditions and protocol, with one enrolled and with many."""
    sizes = (1, int(labels.max()))
    scores = []
    for conditions in with_progress(TRYING.values(), "Setting the threshold", len(TRYING)):
        signatures = model.signatures(np.array([describe(conditions.applied(crop, rng)) for crop in crops]))
        for protocol in PROTOCOLS:
            trials = [hold_trials(signatures, labels, protocol, size) for size in sizes]
            scores.append([np.quantile(each.strangers, 1 - STRANGER_RATE) for each in trials])
    for_one, for_many = np.max(scores, axis=0).tolist()
    log.info("The threshold is %.3f with one enrolled, and %.3f with %d.", for_one, for_many, sizes[1])
    growth = max(for_many - for_one, 0.0) / math.log(sizes[1])
    return replace(model, threshold_for_one=for_one, threshold_growth=growth)


def _principal_axes(
    samples: np.ndarray, count: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The spread along each, and the axes. Power iteration finds them far sooner than a whole SVD."""
    basis = rng.standard_normal((samples.shape[1], count * 5 // 4), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(samples.T @ (samples @ basis))[0]
    _, spreads, turn = np.linalg.svd(samples @ basis, full_matrices=False)
    return spreads[:count], turn[:count] @ basis.T
