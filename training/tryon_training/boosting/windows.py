"""Features and cascades on a stack of training windows, with the scanner's own kernels."""

import numpy as np

from tryon.detection.cascade.model import FeatureKind
from tryon.detection.scan.kernels import feature_bytes, place_grids, run_stages
from tryon.detection.scan.scanner import (
    LbpScanner,
    feature_grids,
    feature_planes,
    feature_source,
    plane_count,
    table_type,
)
from tryon.jit.kernel import kernel
from tryon.jit.simd import LANES, convert, load, spread, store
from tryon_training.threads import over_ranges

# A task's tables should stay in the processor's second cache.
_ENTRIES_A_TASK = 160_000


def feature_matrix(windows: np.ndarray, features: np.ndarray, kind: FeatureKind) -> np.ndarray:
    """(features, windows or a few more) uint8, for (n, 5) rows of the fields of `Feature`."""
    grids = feature_grids(features, kind)
    lines = _lines(grids, windows)
    matrix = np.empty((len(features), -(-len(windows) // LANES) * LANES), np.uint8)
    dtype = table_type(grids)

    def fill(start: int, stop: int) -> None:
        _fill(_tables(windows[start:stop], kind, dtype), lines, kind is FeatureKind.HISTOGRAM, start, matrix)

    over_ranges(fill, len(windows), _task_size(windows, kind))
    return matrix


def passing(scanner: LbpScanner, windows: np.ndarray) -> np.ndarray:
    """(n,) whether each of (n, height, width) windows passes every stage."""
    packed, kind = scanner.packed, scanner.kind
    lines = _lines(packed.grids, windows)
    passed = np.zeros(len(windows) + LANES, bool)
    dtype = table_type(packed.grids)

    def judge(start: int, stop: int) -> None:
        tables = _tables(windows[start:stop], kind, dtype)
        hits = run_stages(packed, tables, lines, (len(tables), LANES), tables[0].size, scanner.stages)
        passed[start + hits[:, 1] * LANES + hits[:, 0]] = True

    if len(windows):
        over_ranges(judge, len(windows), 4 * _task_size(windows, kind))
    return passed[: len(windows)]


def _task_size(windows: np.ndarray, kind: FeatureKind) -> int:
    return LANES * max(_ENTRIES_A_TASK // (LANES * windows[0].size * plane_count(kind)), 2)


def _lines(grids: np.ndarray, windows: np.ndarray) -> np.ndarray:
    row = (windows.shape[2] + 1) * LANES
    return place_grids(grids, 1, (LANES, 0, row, (windows.shape[1] + 1) * row))


def _tables(windows: np.ndarray, kind: FeatureKind, dtype: type) -> np.ndarray:
    """(blocks, planes, height + 1, (width + 1) × LANES): integral tables, a window in each lane."""
    count, height, width = windows.shape
    blocks = -(-count // LANES)
    stack = np.zeros((blocks * LANES * height, width), np.uint8)
    stack[: count * height] = windows.reshape(-1, width)
    source = feature_source(kind, stack).reshape(blocks, LANES, height, width).transpose(0, 2, 3, 1)
    planes = np.ascontiguousarray(feature_planes(kind, np.ascontiguousarray(source)).swapaxes(0, 1))
    tables: np.ndarray = np.zeros((blocks, plane_count(kind), height + 1, (width + 1) * LANES), dtype)
    _integrate(planes.reshape(-1, height, width, LANES), tables)
    return tables


@kernel
def _integrate(planes: np.ndarray, tables: np.ndarray) -> None:
    count, height, width, _ = planes.shape
    row = (width + 1) * LANES
    for plane in range(count):
        for y in range(height):
            total = spread(tables[0, 0, 0, 0])
            above = (plane * (height + 1) + y) * row + LANES
            for x in range(width):
                total = total + convert(load(planes, ((plane * height + y) * width + x) * LANES), tables)
                store(tables, above + row + x * LANES, load(tables, above + x * LANES) + total)


@kernel
def _fill(tables: np.ndarray, lines: np.ndarray, counts: bool, first: int, matrix: np.ndarray) -> None:
    pitch = tables.size // len(tables)
    for feature in range(len(lines)):
        for block in range(len(tables)):
            values = feature_bytes(tables, block * pitch, lines, feature, counts)
            store(matrix, feature * matrix.shape[1] + first + block * LANES, convert(values, matrix))
