"""Face sets with a folder for each person, and their splits into enrolled and tested photos."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from tryon.errors import InputError
from tryon.media.photo import read_photo
from tryon_training.datasets.labels import Problems, list_photos
from tryon_training.datasets.photos import load_each

MAX_PHOTOS = 5000
SIDE_RANGE_PX = (24, 200)
_LAYOUT = "Give a folder that holds a folder of photos for each of two or more people."


@dataclass(frozen=True, eq=False)
class People:
    pictures: Sequence[np.ndarray]
    """BGR, all of one size; person by person, each in natural order."""
    labels: np.ndarray
    """The number of each picture's person."""
    names: Sequence[str]
    """Each picture's path within the set."""


@dataclass(frozen=True, eq=False)
class Split:
    enrolled: np.ndarray
    tested: np.ndarray
    """Both hold the numbers of pictures, in ascending order."""


def list_people(folder: Path) -> list[Path]:
    """The photos, person by person, each in natural order. Those loose in `folder` are nobody's."""
    paths = [path for path in list_photos(folder) if path.parent != folder]
    if len(paths) > MAX_PHOTOS:
        raise InputError(folder, f"it holds over {MAX_PHOTOS} photos", "Give a part of the set.")
    return sorted(paths, key=lambda path: [_natural(part) for part in path.relative_to(folder).parts])


def label_people(folder: Path, paths: Sequence[Path]) -> np.ndarray:
    """The number of each photo's person, from 0 with no gaps."""
    people = [path.relative_to(folder).parts[0] for path in paths]
    numbers = {person: number for number, person in enumerate(dict.fromkeys(people))}
    if len(numbers) < 2:
        raise InputError(folder, "it has usable photos of fewer than two people", _LAYOUT)
    return np.array([numbers[person] for person in people])


def read_people(folder: Path, problems: Problems) -> People:
    """Photos are brought to their median size, and that within `SIDE_RANGE_PX`."""
    loaded = load_each(
        list_people(folder),
        lambda path: (path, read_photo(path, SIDE_RANGE_PX[1]).pixels),
        "Reading",
        problems,
    )
    labels = label_people(folder, [path for path, _ in loaded])
    height, width = np.median([pixels.shape[:2] for _, pixels in loaded], axis=0).clip(*SIDE_RANGE_PX)
    return People(
        [cv2.resize(pixels, (int(width), int(height)), interpolation=cv2.INTER_AREA) for _, pixels in loaded],
        labels,
        [path.relative_to(folder).as_posix() for path, _ in loaded],
    )


def split_photos(labels: np.ndarray, enrol: int, rng: np.random.Generator | None = None) -> Split:
    """Enrols each person's first `enrol` photos or, with `rng`, as many at random; the rest are tested."""
    enrolled = np.zeros(len(labels), bool)
    for person in np.unique(labels):
        own = np.flatnonzero(labels == person)
        enrolled[(own if rng is None else rng.permutation(own))[:enrol]] = True
    return Split(np.flatnonzero(enrolled), np.flatnonzero(~enrolled))


def _natural(name: str) -> tuple[list[str | int], str]:
    """2 comes before 10, and letter case counts only between names that are otherwise the same."""
    pieces = re.split(r"(\d+)", unicodedata.normalize("NFD", name).casefold())
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)], name
