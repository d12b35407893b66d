"""Simulated visits by wearers and by strangers, scored as the app scores them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tryon.wearers.face_model import scores, template
from tryon_training.datasets.people import split_photos

SPLITS = 10


class Protocol(NamedTuple):
    enrolled_photos: int
    visit_photos: int
    """A visit has a try after each further photo, and the first match ends it."""


PROTOCOLS = (Protocol(1, 1), Protocol(5, 1), Protocol(5, 3))


@dataclass(frozen=True, eq=False)
class Trials:
    strangers: np.ndarray
    """(visits,): the best score that a stranger reaches in any try, against anyone in the gallery."""
    own: np.ndarray
    """(visits, tries): a wearer's score against themselves."""
    rivals: np.ndarray
    """(visits, tries): their best score against anyone else in the gallery."""

    def strangers_taken(self, threshold: float) -> float:
        return float(np.mean(self.strangers >= threshold))

    def wearers_recognised(self, threshold: float) -> float:
        first_match = (np.maximum(self.own, self.rivals) >= threshold).argmax(axis=1)
        right = (self.own >= threshold) & (self.own > self.rivals)
        return float(right[np.arange(len(right)), first_match].mean())


def hold_trials(signatures: np.ndarray, labels: np.ndarray, protocol: Protocol, size: int) -> Trials:
    """Each visitor meets galleries of `size` other people, and one of that size which holds them."""
    rng = np.random.default_rng(0)
    strangers, own, rivals = [], [], []
    for _ in range(SPLITS):
        for person, visit in _visits(signatures, labels, protocol, rng):
            others = rng.permutation(np.delete(np.arange(visit.shape[1]), person))
            galleries = others[: len(others) // size * size].reshape(-1, size)
            strangers.append(visit[:, galleries].max(axis=(0, 2)))
            own.append(visit[:, person])
            rivals.append(visit[:, others[: size - 1]].max(axis=1, initial=-np.inf))
    return Trials(np.concatenate(strangers), np.array(own), np.array(rivals))


def _visits(
    signatures: np.ndarray, labels: np.ndarray, protocol: Protocol, rng: np.random.Generator
) -> Iterator[tuple[int, np.ndarray]]:
    """Who visits, and their (tries, people) scores."""
    split = split_photos(labels, protocol.enrolled_photos, rng)
    people, tries = range(labels.max() + 1), protocol.visit_photos
    gallery = np.stack([template(signatures[split.enrolled[labels[split.enrolled] == p]]) for p in people])
    for person in people:
        photos = rng.permutation(split.tested[labels[split.tested] == person])
        views = signatures[photos[: len(photos) // tries * tries].reshape(-1, tries)]
        probes = np.stack([template(views[:, : count + 1]) for count in range(tries)], axis=1)
        for visit in scores(probes, gallery):
            yield person, visit
