"""The ground edges of prescription lenses as a mesh, at their true thickness."""

import numpy as np

from tryon.caching import while_alive
from tryon.fit.lenses import CutLens, cut_lenses
from tryon.glasses.model import Glasses
from tryon.glasses.prescription import Prescription
from tryon.mesh.surface import Material, Surface
from tryon.tracking.options import PupilDistance

GROUND_EDGE = Material("lens edge", color=(0.62, 0.65, 0.66), opacity=0.5, roughness=0.45)

_INSET_MM = 0.15
"""Keeps the edge inside a rim that is deep enough to hide it."""
_BEVEL_MM = 0.3
_BEVEL_PER_MM = 0.1
"""A thicker edge gets a wider chamfer, which is the pale ring seen from the front."""


def edge_surface(glasses: Glasses, prescription: Prescription, pd: PupilDistance) -> Surface | None:
    """A closed band round each lens, in glasses space. None with no power, or for a model with no lenses.

    The same object comes back until the prescription changes, or either eye's PD by a millimetre.
    """
    if not prescription:
        return None
    right, left = map(round, pd.each_eye_mm)
    return _edge_surface(glasses, prescription, PupilDistance(right + left, right_mm=right))


@while_alive(2)
def _edge_surface(glasses: Glasses, prescription: Prescription, pd: PupilDistance) -> Surface | None:
    lenses = cut_lenses(glasses, prescription, pd)
    if lenses is None:
        return None
    strips = [strip for lens in lenses for strip in _strips(lens)]
    count = len(lenses[0].edge_mm)
    here, after = np.arange(count), (np.arange(count) + 1) % count
    quads = np.column_stack([here, here + count, after, after, here + count, after + count]).reshape(-1, 3)
    triangles = np.vstack([quads + 2 * count * number for number in range(len(strips))])
    vertices = np.vstack([ring for first, second in strips for ring in (first, second)])
    normals = np.vstack([np.tile(_normals(first, second), (2, 1)) for first, second in strips])
    return Surface("lens edges", vertices, triangles, normals, GROUND_EDGE)


def _strips(lens: CutLens) -> list[tuple[np.ndarray, np.ndarray]]:
    """The outer wall, the chamfer at the back and the inner wall, each between two (n, 3) rings."""
    outline, forward = lens.shape.outline, lens.shape.axes[2]
    outwards = _normals(outline, outline - forward)
    thickness = lens.edge_mm[:, None]
    front = outline - _INSET_MM * outwards
    back = front - thickness * forward
    inner = back - (_BEVEL_MM + _BEVEL_PER_MM * thickness) * outwards
    return [(front, back), (back, inner), (inner, front)]


def _normals(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    normals = np.cross(second - first, np.roll(first, -1, axis=0) - np.roll(first, 1, axis=0))
    return normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-9)
