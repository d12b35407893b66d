"""The 2011 paper's experiments: four descriptors on randomly placed windows, under the G statistic.

The paper leaves its protocol open. Here a photo is described by the mean histogram of its windows, a
person by the mean over their enrolled photos, and a tested photo goes to the nearest person.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from tryon.lbp.distances import g_statistic
from tryon.lbp.histograms import grid_histograms, normalised, random_windows, window_histograms
from tryon.lbp.matching import nearest_neighbours, person_means
from tryon.lbp.operators import centre_symmetric_lbp, local_variance, multivariate_lbp, uniform_lbp
from tryon.lbp.uniform import uniform_bin_count
from tryon.progress import with_progress
from tryon_training.datasets.people import People, Split, split_photos
from tryon_training.threads import in_parallel

FACE_PX = 120
SIDES_PX = (10, 20, 30)
TESTED_WINDOWS = (10, 20, 30)
ENROLLED_WINDOWS = 10
DRAWS = 5
TILES = FACE_PX // SIDES_PX[-1]


class Sampling(NamedTuple):
    side_px: int
    tested_windows: int


BY_SIDE = tuple(Sampling(side, TESTED_WINDOWS[-1]) for side in SIDES_PX)
BY_COUNT = tuple(Sampling(SIDES_PX[-1], count) for count in TESTED_WINDOWS)


@dataclass(frozen=True)
class Descriptor:
    """Each has 8 points on a radius of 1."""

    bins: int
    operator: Callable[..., np.ndarray]
    votes: Callable[..., np.ndarray] | None = None
    in_colour: bool = False


DESCRIPTORS = {
    "LBP": Descriptor(uniform_bin_count(8), uniform_lbp),
    "MLBP": Descriptor(9 * 8 + 1, multivariate_lbp, in_colour=True),
    "CS-LBP": Descriptor(2**4, centre_symmetric_lbp),
    "LBPV": Descriptor(uniform_bin_count(8), uniform_lbp, votes=local_variance),
}


@dataclass(frozen=True)
class DescriptorRates:
    sampled: Mapping[Sampling, float]
    """Each the mean over `DRAWS` placings of the windows."""
    tiled: float
    """Not in the paper: the largest windows tile the face, and each is compared with its like."""


def study_windows(people: People, enrol: int, seed: int = 0) -> dict[str, DescriptorRates]:
    faces = [
        cv2.resize(picture, (FACE_PX, FACE_PX), interpolation=cv2.INTER_AREA) for picture in people.pictures
    ]
    split = split_photos(people.labels, enrol)
    rates = in_parallel(lambda each: _study(each, faces, people.labels, split, seed), DESCRIPTORS.values())
    return dict(zip(DESCRIPTORS, with_progress(rates, "Sampling windows", len(DESCRIPTORS)), strict=True))


def _study(
    descriptor: Descriptor, faces: Sequence[np.ndarray], labels: np.ndarray, split: Split, seed: int
) -> DescriptorRates:
    # With one seed, all the descriptors get the same windows.
    rng = np.random.default_rng(seed)
    samplings = list(dict.fromkeys(BY_SIDE + BY_COUNT))
    sampled, tiled = [], []
    for face, tested in zip(faces, np.isin(range(len(faces)), split.tested), strict=True):
        picture = face if descriptor.in_colour else cv2.cvtColor(face, cv2.COLOR_BGR2GRAY)
        codes = descriptor.operator(picture, padded=True)
        votes = descriptor.votes(picture, padded=True) if descriptor.votes else None
        tiled.append(grid_histograms(codes, descriptor.bins, TILES, votes))
        for side, count in samplings:
            windows = random_windows(codes.shape, side, DRAWS * (count if tested else ENROLLED_WINDOWS), rng)
            each = window_histograms(codes, descriptor.bins, windows, votes)
            sampled.append(each.reshape(DRAWS, -1, descriptor.bins).mean(axis=1))
    histograms = np.reshape(sampled, (len(faces), len(samplings), DRAWS, descriptor.bins))
    rates = {
        sampling: sum(_rate(histograms[:, place, draw], labels, split) for draw in range(DRAWS)) / DRAWS
        for place, sampling in enumerate(samplings)
    }
    return DescriptorRates(rates, _rate(np.array(tiled), labels, split))


def _rate(histograms: np.ndarray, labels: np.ndarray, split: Split) -> float:
    models, people = person_means(histograms[split.enrolled], labels[split.enrolled])
    distances = g_statistic(normalised(histograms[split.tested]), normalised(models))
    return float(np.mean(nearest_neighbours(distances, people) == labels[split.tested]))
