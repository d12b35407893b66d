"""The outline of each lens of a pair, traced from its mesh. Lengths are millimetres in glasses space."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tryon.caching import while_alive
from tryon.geometry.raster import rasterise
from tryon.glasses.model import Glasses, Role
from tryon.mesh.surface import Surface

OUTLINE_POINTS = 72

_SAMPLES_PER_MM = 4
_MARGIN_MM = 3.0
_SMALLEST_LENS_MM = 15.0
_LARGEST_LENS_MM = 200.0
_RIM_OFFSETS_MM = (0.0, 0.5, 1.0)
_RIM_REACH_MM = 9.0
"""What lies farther than this before or behind a lens's edge is not its rim."""
_DEPTH_INSET_MM = 0.6


@dataclass(frozen=True, eq=False)
class LensShape:
    outline: np.ndarray
    """(n, 3) points round the edge of the lens's front face, anticlockwise as seen from the front."""
    axes: np.ndarray
    """3×3, whose rows are the lens's own across (+x), up and forward."""
    rim_behind_mm: np.ndarray
    """(n,): how far the rim reaches behind each point, so hiding the edge. 0 where there is no rim."""

    @property
    def centre(self) -> np.ndarray:
        """The middle of the box round the outline."""
        return (self.outline.min(axis=0) + self.outline.max(axis=0)) / 2

    @property
    def wrap_degrees(self) -> float:
        """How far the lens is turned about the vertical, to follow the face."""
        return abs(math.degrees(math.atan2(self.axes[2, 0], self.axes[2, 2])))

    @property
    def bare(self) -> bool:
        """Whether a good part of the edge has no rim, as in a rimless or half-rim pair."""
        return bool(np.mean(self.rim_behind_mm == 0) > 0.3)


@while_alive(1)
def lens_shapes(glasses: Glasses) -> tuple[LensShape, LensShape] | None:
    """Right, then left. None for a model without two lenses. A single shield is cut in the middle."""
    lenses = [part.surface for part in glasses.parts if part.role is Role.LENS]
    # The builder draws a bare lens's ground edge as a part of the front, but it is no rim.
    rims = [p.surface for p in glasses.parts if p.role is Role.FRONT and p.surface.material.name != "edge"]
    right, left = (_trace(lenses, rims, side) for side in (-1, 1))
    return (right, left) if right and left else None


def _trace(lenses: list[Surface], rims: list[Surface], side: int) -> LensShape | None:
    vertices = np.vstack([np.empty((0, 3)), *(surface.vertices for surface in lenses)])
    own = vertices[side * vertices[:, 0] >= 0, :2]
    if len(own) < 3 or not _SMALLEST_LENS_MM < np.ptp(own, axis=0).max() < _LARGEST_LENS_MM:
        return None
    corner = own.min(axis=0) - _MARGIN_MM
    columns, rows = np.ceil((own.max(axis=0) + _MARGIN_MM - corner) * _SAMPLES_PER_MM).astype(int)

    def heights(surfaces: list[Surface], facing: int) -> np.ndarray:
        """The z of the foremost surface, or with `facing` -1 the hindmost; NaN where there is none."""
        depth = np.full((rows, columns), np.inf)
        for surface in surfaces:
            points = (surface.vertices - (*corner, 0)) * (_SAMPLES_PER_MM, _SAMPLES_PER_MM, -facing)
            depth = np.minimum(depth, rasterise(points, surface.triangles, (rows, columns))[0])
        return np.where(np.isfinite(depth), -facing * depth, np.nan)

    def at(grid: np.ndarray, points: np.ndarray) -> np.ndarray:
        x, y = np.clip(np.rint((points - corner) * _SAMPLES_PER_MM), 0, (columns - 1, rows - 1)).astype(int).T
        return grid[y, x]

    front = heights(lenses, 1)
    front[:, side * (corner[0] + np.arange(columns) / _SAMPLES_PER_MM) < 0] = np.nan
    flat = _outline_of(np.isfinite(front))
    if flat is None:
        return None
    outwards = _outwards(flat)
    # A contour runs through the centres of the outermost samples, half a sample inside the edge.
    flat = corner + (flat + outwards / 2) / _SAMPLES_PER_MM
    z = at(front, flat - _DEPTH_INSET_MM * outwards)
    if not (found := np.isfinite(z)).any():
        return None
    z = np.interp(np.arange(len(z)), np.flatnonzero(found), z[found], period=len(z))

    back = heights(rims, -1)
    behind = np.array([z - at(back, flat + offset * outwards) for offset in _RIM_OFFSETS_MM])
    rim_behind = np.where(np.abs(behind) < _RIM_REACH_MM, np.maximum(behind, 0.1), 0.0).max(axis=0)
    outline = np.column_stack([flat, z])
    return LensShape(outline, _axes_of(outline), rim_behind)


def _outline_of(mask: np.ndarray) -> np.ndarray | None:
    """Evenly spaced (column, row) points round the largest blob, turning from +column towards +row."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    contour = max(contours, key=cv2.contourArea, default=None)
    if contour is None or len(contour) < 2 * OUTLINE_POINTS:
        return None
    points = contour[:: 1 if cv2.contourArea(contour, oriented=True) > 0 else -1, 0].astype(float)
    points = np.mean([np.roll(points, shift, axis=0) for shift in range(-4, 5)], axis=0)
    along = np.cumsum(np.linalg.norm(points - np.roll(points, 1, axis=0), axis=1))
    wanted = np.arange(OUTLINE_POINTS) * along[-1] / OUTLINE_POINTS
    return np.column_stack([np.interp(wanted, along, axis, period=along[-1]) for axis in points.T])


def _outwards(outline: np.ndarray) -> np.ndarray:
    x, y = (np.roll(outline, -1, axis=0) - np.roll(outline, 1, axis=0)).T
    return np.column_stack([y, -x]) / np.maximum(np.hypot(x, y), 1e-9)[:, None]


def _axes_of(outline: np.ndarray) -> np.ndarray:
    offsets = outline - outline.mean(axis=0)
    slope_x, slope_y = np.linalg.lstsq(offsets[:, :2], offsets[:, 2])[0]
    across, forward = np.array([1.0, 0.0, slope_x]), np.array([-slope_x, -slope_y, 1.0])
    axes = np.array([across, np.cross(forward, across), forward])
    return axes / np.linalg.norm(axes, axis=1, keepdims=True)
