"""The face cascade, then the eye cascade: the detector of Hbali et al. 2013."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from tryon.detection.cascade.files import open_scanner
from tryon.detection.cascade.shipped import open_shipped
from tryon.detection.eyes import find_eyes
from tryon.detection.result import Detection, overlap
from tryon.detection.scan.grouping import label_clusters
from tryon.detection.scan.multiscale import warm_up
from tryon.detection.scan.pyramid import scan_pyramid
from tryon.detection.scan.scanner import WindowScanner
from tryon.detection.search import Search
from tryon.locations import CASCADES, EYE_CASCADE, FACE_CASCADE

PROFILE_CASCADE = CASCADES / "profile.xml"

_SAME_FACE_OVERLAP = 0.4
_WEIGHT_PER_FAILED_STAGE = 0.5


class FaceFinder:
    """Safe to share between threads. Pictures are (height, width) uint8."""

    def __init__(
        self,
        face_cascade: Path | None = None,
        eye_cascade: Path | None = None,
        profile_cascade: Path | None = None,
    ) -> None:
        self.face_scanner = open_scanner(face_cascade) if face_cascade else open_shipped(FACE_CASCADE)
        self.eye_scanner = open_scanner(eye_cascade) if eye_cascade else open_shipped(EYE_CASCADE)
        self._profile_cascade = profile_cascade

    @cached_property
    def profile_scanner(self) -> WindowScanner:
        """Read on first use, since the paper's tracker has no need of it."""
        return open_scanner(self._profile_cascade) if self._profile_cascade else open_shipped(PROFILE_CASCADE)

    @property
    def window(self) -> int:
        """The width of the smallest face that can be found, in pixels."""
        return self.face_scanner.width

    def warm_up(self) -> None:
        """Load or compile the kernels now, so that the first picture's time is its own."""
        warm_up(self.face_scanner)
        warm_up(self.eye_scanner)

    def find_faces(self, grey: np.ndarray, search: Search) -> list[Detection]:
        """Each face once, the surest first. Its score counts its windows; a partial pass counts less."""
        return _detect(self.face_scanner, grey, search)

    def find_profiles(self, grey: np.ndarray, search: Search, facing: int) -> list[Detection]:
        """Likewise for faces turned 50° or more to the picture's left (`facing` -1) or right (1)."""
        if facing < 0:
            return [replace(face, facing=-1) for face in _detect(self.profile_scanner, grey, search)]
        mirrored = replace(search, rolls=tuple(-roll for roll in search.rolls))
        return [
            Detection((grey.shape[1] - f.box[0] - f.box[2], *f.box[1:]), f.score, -f.roll_degrees, facing=1)
            for f in _detect(self.profile_scanner, cv2.flip(grey, 1), mirrored)
        ]

    def find_eyes(self, grey: np.ndarray, detection: Detection) -> Detection:
        """The detection with `eye_region` set, and `eyes` too if a plausible pair is there."""
        return find_eyes(self.eye_scanner, grey, detection)


def _detect(scanner: WindowScanner, grey: np.ndarray, search: Search) -> list[Detection]:
    hits = scan_pyramid(scanner, grey, search)
    if not len(hits.boxes):
        return []
    labels = label_clusters(hits.boxes)
    weights = _WEIGHT_PER_FAILED_STAGE**hits.stages_failed
    scores = np.bincount(labels, weights)
    means = np.column_stack([np.bincount(labels, weights * c) / scores for c in (*hits.boxes.T, hits.rolls)])
    enough = np.flatnonzero((np.bincount(labels) > search.min_neighbors) & (scores >= search.least_score))
    faces: list[Detection] = []
    for cluster in enough[np.argsort(-scores[enough], kind="stable")]:
        x, y, width, height, roll = means[cluster].tolist()
        if all(overlap((x, y, width, height), face.box) < _SAME_FACE_OVERLAP for face in faces):
            faces.append(Detection((x, y, width, height), float(scores[cluster]), roll))
    return faces
