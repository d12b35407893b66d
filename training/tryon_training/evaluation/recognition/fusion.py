"""The 2012 paper's experiments: LBP(P, R) on a grid under two metrics, alone and fused in pairs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from tryon.lbp.distances import chi_squared, log_likelihood
from tryon.lbp.histograms import grid_histograms, normalised
from tryon.lbp.matching import fuse, min_max, nearest_neighbours
from tryon.lbp.operators import uniform_lbp
from tryon.lbp.uniform import uniform_bin_count
from tryon.progress import with_progress
from tryon_training.datasets.people import People, Split, split_photos
from tryon_training.threads import in_parallel

GRIDS = range(1, 9)
OTHER_SPLITS = 10

_MOST_PHOTOS_IN_OTHER_SPLITS = 800
"""Those splits compare every photo with every other, so in a larger set they take only some people."""
_EMPTY_BIN_PIXELS = 0.5


class Metric(StrEnum):
    LOG_LIKELIHOOD = "log-likelihood"
    CHI_SQUARED = "chi-squared"


class Circle(NamedTuple):
    points: int
    radius: int

    def __str__(self) -> str:
        return f"({self.points},{self.radius})"


CIRCLES = tuple(Circle(points, radius) for points in (8, 16) for radius in (1, 2, 3, 4))


class Matcher(NamedTuple):
    circle: Circle
    grid: int
    metric: Metric

    def __str__(self) -> str:
        return f"LBP{self.circle} on {self.grid}×{self.grid} by {self.metric}"


Pair = tuple[Matcher, Matcher]


@dataclass(frozen=True)
class Rates:
    """Shares of the tested photos that were named rightly."""

    single: Mapping[Matcher, float]
    """On every grid."""
    grids: Mapping[Circle, int]
    """The best for both metrics together; of equals, the coarsest."""
    fused: Mapping[Pair, float]
    """Every pair of matchers, each on its best grid."""

    @property
    def best_pair(self) -> Pair:
        return max(self.fused, key=self.fused.__getitem__)

    def matcher(self, circle: Circle, metric: Metric) -> Matcher:
        return Matcher(circle, self.grids[circle], metric)

    def of_pair(self, first: Matcher, second: Matcher) -> float:
        return self.fused[(first, second) if (first, second) in self.fused else (second, first)]


@dataclass(frozen=True)
class FusionStudy:
    rates: Rates
    mistaken: Mapping[Matcher, Sequence[str]]
    """The photos that each matcher, on its best grid, takes for someone else."""
    pair_from_other_splits: Pair
    rate_from_other_splits: float
    """That pair's rate on the split under study, which had no say in the pair or in its grids."""


def study_fusion(people: People, enrol: int, seed: int = 0) -> FusionStudy:
    greys = [cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in people.pictures]
    labels, split = people.labels, split_photos(people.labels, enrol)
    rates, scores = _try_everything(greys, labels, [split], "Matching")
    mistaken = {
        matcher: [people.names[photo] for photo in split.tested[~_are_right(table, labels, split)]]
        for matcher, (table,) in scores.items()
    }
    others = _other_splits(labels, enrol, np.random.default_rng(seed))
    pair = _try_everything(greys, labels, others, "Matching on other splits")[0].best_pair
    fused = fuse(*(_distances(_codes(greys, m.circle), m.circle, m.grid, split)[m.metric] for m in pair))
    return FusionStudy(rates, mistaken, pair, _rate([fused], labels, [split]))


def _other_splits(labels: np.ndarray, enrol: int, rng: np.random.Generator) -> list[Split]:
    counts = np.bincount(labels)
    # Those with photos to test come first, so that the splits are never without any.
    order = rng.permutation(len(counts))
    order = order[np.argsort(counts[order] <= enrol, kind="stable")]
    taken = max(2, np.count_nonzero(np.cumsum(counts[order]) <= _MOST_PHOTOS_IN_OTHER_SPLITS))
    pool = np.flatnonzero(np.isin(labels, order[:taken]))
    splits = [split_photos(labels[pool], enrol, rng) for _ in range(OTHER_SPLITS)]
    return [Split(pool[split.enrolled], pool[split.tested]) for split in splits]


def _try_everything(
    greys: Sequence[np.ndarray], labels: np.ndarray, splits: Sequence[Split], label: str
) -> tuple[Rates, dict[Matcher, list[np.ndarray]]]:
    """The mean rates over `splits`; and for each matcher on its best grid, each split's min-max scores."""
    single: dict[Matcher, float] = {}
    scores: dict[Matcher, list[np.ndarray]] = {}
    sweeps = in_parallel(lambda circle: _sweep_grids(greys, labels, splits, circle), CIRCLES)
    for rates, best in with_progress(sweeps, label, len(CIRCLES)):
        single |= rates
        scores |= best
    fused = {
        (first, second): _rate(list(map(np.add, scores[first], scores[second])), labels, splits)
        for first, second in combinations(scores, 2)
    }
    return Rates(single, {matcher.circle: matcher.grid for matcher in scores}, fused), scores


def _sweep_grids(
    greys: Sequence[np.ndarray], labels: np.ndarray, splits: Sequence[Split], circle: Circle
) -> tuple[dict[Matcher, float], dict[Matcher, list[np.ndarray]]]:
    # One table of distances serves all the splits.
    whole = Split(
        np.unique(np.concatenate([split.enrolled for split in splits])),
        np.unique(np.concatenate([split.tested for split in splits])),
    )
    parts = [
        np.ix_(np.searchsorted(whole.tested, split.tested), np.searchsorted(whole.enrolled, split.enrolled))
        for split in splits
    ]
    codes = _codes(greys, circle)
    rates: dict[Matcher, float] = {}
    best: dict[Matcher, list[np.ndarray]] = {}
    for grid in GRIDS:
        tables = {
            Matcher(circle, grid, metric): [distances[part] for part in parts]
            for metric, distances in _distances(codes, circle, grid, whole).items()
        }
        rates |= {matcher: _rate(own, labels, splits) for matcher, own in tables.items()}
        gain = math.fsum([*(rates[matcher] for matcher in tables), *(-rates[matcher] for matcher in best)])
        if not best or gain > 1e-9:
            best = tables
    return rates, {matcher: list(map(min_max, own)) for matcher, own in best.items()}


def _codes(greys: Sequence[np.ndarray], circle: Circle) -> np.ndarray:
    return np.stack([uniform_lbp(grey, *circle) for grey in greys])


def _distances(codes: np.ndarray, circle: Circle, grid: int, split: Split) -> dict[Metric, np.ndarray]:
    bins = uniform_bin_count(circle.points)
    samples, models = (
        normalised(grid_histograms(codes[photos], bins, grid)) for photos in (split.tested, split.enrolled)
    )
    floor = _EMPTY_BIN_PIXELS * grid**2 / codes[0].size
    return {
        Metric.LOG_LIKELIHOOD: log_likelihood(samples, models, floor),
        Metric.CHI_SQUARED: chi_squared(samples, models),
    }


def _are_right(distances: np.ndarray, labels: np.ndarray, split: Split) -> np.ndarray:
    return nearest_neighbours(distances, labels[split.enrolled]) == labels[split.tested]


def _rate(tables: Sequence[np.ndarray], labels: np.ndarray, splits: Sequence[Split]) -> float:
    right = [_are_right(table, labels, split) for table, split in zip(tables, splits, strict=True)]
    return float(np.concatenate(right).mean())
