"""Slides a cascade's window over one picture at one size."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from tryon.detection.cascade.model import HISTOGRAM_BINS, Cascade, Feature, FeatureKind, Tree, TreeNode
from tryon.detection.scan.kernels import (
    BRANCH,
    ROOT,
    STUMP,
    PackedCascade,
    integrate,
    place_grids,
    run_stages,
)
from tryon.jit.simd import LANES

THRESHOLD_SLACK = 1e-5
"""OpenCV lets a stage's sum fall this far short of its threshold."""
_BAND_ENTRIES = 1 << 22


class WindowScanner(Protocol):
    width: int
    height: int
    stages: int
    spans: float | None

    def scan(self, pixels: np.ndarray, step: int, needed: int) -> np.ndarray:
        """(hits, 3) int32: x, y and stages passed, of each window that passes `needed` stages or more.

        `pixels` is (height, width) uint8, and windows lie `step` pixels apart: 1 or 2.
        """


class PackedScanner:
    def __init__(self, packed: PackedCascade, width: int, height: int, spans: float | None) -> None:
        self.packed, self.width, self.height, self.spans = packed, width, height, spans
        self.stages = len(packed.thresholds)
        self.kind = FeatureKind.HISTOGRAM if packed.counts else FeatureKind.BLOCKS
        self._table_type = table_type(packed.grids)

    def scan(self, pixels: np.ndarray, step: int, needed: int) -> np.ndarray:
        height, width = pixels.shape
        if height < self.height or width < self.width:
            return np.empty((0, 3), np.int32)
        # Bands bound the memory that a huge picture takes.
        band = max(_BAND_ENTRIES // (width * plane_count(self.kind)), 2 * self.height) // 2 * 2
        parts = []
        for top in range(0, height - self.height + 1, band):
            hits = self._scan_band(pixels[top : top + band + self.height - 1], step, needed)
            if len(hits):
                hits[:, :2] *= step
                hits[:, 1] += top
            parts.append(hits)
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _scan_band(self, pixels: np.ndarray, step: int, needed: int) -> np.ndarray:
        height, width = pixels.shape
        pitch = (width // step // LANES + 1) * LANES
        planes = feature_planes(self.kind, feature_source(self.kind, pixels))
        # The last lanes of the last row read past it, into a spare one.
        table = np.empty((len(planes), height + 2, step, pitch), self._table_type)
        for index, plane in enumerate(planes):
            integrate(plane, step, table[index])
        row = step * pitch
        lines = place_grids(self.packed.grids, step, (1, pitch, row, (height + 2) * row))
        shape = ((height - self.height) // step + 1, (width - self.width) // step + 1)
        return run_stages(self.packed, table, lines, shape, step * row, needed)


class LbpScanner(PackedScanner):
    """It keeps the cascade that it was packed from."""

    def __init__(self, cascade: Cascade) -> None:
        super().__init__(pack_cascade(cascade), cascade.width, cascade.height, cascade.spans)
        self.cascade = cascade


def plane_count(kind: FeatureKind) -> int:
    return HISTOGRAM_BINS if kind is FeatureKind.HISTOGRAM else 1


def feature_source(kind: FeatureKind, pixels: np.ndarray) -> np.ndarray:
    """What features of this kind look at: the pixels themselves, or each one's uniform LBP."""
    if kind is FeatureKind.BLOCKS:
        return np.ascontiguousarray(pixels)
    from tryon.lbp.operators import uniform_lbp

    return uniform_lbp(pixels, padded=True)


def feature_planes(kind: FeatureKind, source: np.ndarray) -> np.ndarray:
    """What the features add up, along a new first axis: the pixels, or 1 wherever each bin occurs."""
    if kind is FeatureKind.BLOCKS:
        return source[None]
    return np.equal.outer(np.arange(HISTOGRAM_BINS, dtype=np.uint8), source).view(np.uint8)


def feature_grids(features: np.ndarray, kind: FeatureKind) -> np.ndarray:
    """`PackedCascade.grids` for (n, 5) rows of the fields of `Feature`."""
    cells = np.arange(4) if kind is FeatureKind.BLOCKS else np.array([0, 1, 1, 1])
    x, y, width, height, plane = features.T[:, :, None]
    return np.hstack([x + width * cells, y + height * cells, plane]).astype(np.int32)


def table_type(grids: np.ndarray) -> type:
    """The narrowest type that holds the sum of any of these cells."""
    cell_pixels = (grids[:, 1] - grids[:, 0]) * (grids[:, 5] - grids[:, 4])
    return np.uint16 if 255 * cell_pixels.max(initial=0) < 1 << 16 else np.uint32


def pack_cascade(cascade: Cascade) -> PackedCascade:
    leaves: list[list[float]] = []
    nodes: list[TreeNode] = []
    children, roles, stage_ends, carries = [], [], [], []
    last: tuple[Tree, ...] = ()
    for stage in cascade.stages:
        carries.append(stage.trees[: len(last)] == last)
        new_trees = stage.trees[len(last) :] if carries[-1] else stage.trees
        last = stage.trees
        for tree in new_trees:
            nodes += tree.nodes
            root = len(leaves)
            roles += [STUMP] if len(tree.nodes) == 1 else [ROOT] + [BRANCH] * (len(tree.nodes) - 1)
            for node in tree.nodes:
                leaves.append(
                    [0.0 if child > 0 else tree.leaves[-child] for child in (node.left, node.right)]
                )
                children.append([root + child if child > 0 else 0 for child in (node.left, node.right)])
        stage_ends.append(len(leaves))
    left_codes = bytearray().join(node.left_codes.to_bytes(32, "little") for node in nodes)
    return PackedCascade(
        grids=feature_grids(_as_rows([node.feature for node in nodes]), cascade.kind),
        left_codes=np.frombuffer(left_codes, "<u2").reshape(-1, 16),
        leaves=np.array(leaves, np.float32).reshape(-1, 2),
        children=np.array(children, np.uint16).reshape(-1, 2),
        roles=np.array(roles, np.uint8),
        stage_ends=np.array(stage_ends, np.int32),
        thresholds=np.array([s.threshold for s in cascade.stages], np.float32) - np.float32(THRESHOLD_SLACK),
        carries=np.array(carries, bool),
        counts=cascade.kind is FeatureKind.HISTOGRAM,
    )


def _as_rows(features: Sequence[Feature]) -> np.ndarray:
    return np.array([(f.x, f.y, f.width, f.height, f.bin) for f in features], np.int32).reshape(-1, 5)
