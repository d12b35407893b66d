"""Glasses and heads as the graphics card holds them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from tryon.glasses.model import Part, Role
from tryon.glasses.surface import Material, Surface
from tryon.render.patterns import blotches
from tryon.render.resources import Mesh, Texture
from tryon.tracking.head import OUTLINE, TEMPLES, HeadShape

_LARGEST_TEXTURE = 1024
_SKULL_RINGS = ((35.0, 1.0), (80.0, 0.85), (110.0, 0.45))
"""Millimetres behind the temples, and size beside the face's outline."""


@dataclass(frozen=True, eq=False)
class Piece:
    """Everything of one role and material, drawn in one call."""

    mesh: Mesh
    role: Role
    material: Material
    closed: bool
    """True if its back faces can never be seen."""


class Model:
    """A pair of glasses, or any other set of parts."""

    def __init__(self, parts: Sequence[Part]) -> None:
        groups: dict[tuple[Role, Material], list[Surface]] = defaultdict(list)
        by_role: dict[Role, list[np.ndarray]] = defaultdict(list)
        for part in parts:
            if len(part.surface.triangles):
                groups[part.role, part.surface.material].append(part.surface)
                by_role[part.role].append(part.surface.vertices)
        self.pieces = [_piece(*key, surfaces) for key, surfaces in groups.items()]
        self.hulls = {role: _hull(np.concatenate(vertices)) for role, vertices in by_role.items()}
        """For each role, a few points that enclose it."""
        lenses = by_role.get(Role.LENS)
        self.lens_box = _left_lens_box(np.concatenate(lenses)) if lenses else np.ones(4)
        """The middle of the left lens and half its size, seen from the front."""

    def close(self) -> None:
        for piece in self.pieces:
            piece.mesh.close()


def occluder(head: HeadShape) -> tuple[np.ndarray, np.ndarray]:
    """The vertices and triangles of the face, closed behind by a skull."""
    rim = head.vertices[list(OUTLINE)]
    middle = head.vertices[list(TEMPLES)].mean(axis=0)
    rings = [middle + (rim - middle) * (size, size, 0) - (0, 0, behind) for behind, size in _SKULL_RINGS]
    count = len(OUTLINE)
    added = len(head.vertices) + np.arange(len(rings) * count).reshape(-1, count)
    loops = np.vstack([OUTLINE, added, np.full(count, added.max() + 1)])
    next_along = np.roll(loops, -1, axis=1)
    skull = [
        np.stack([loops[:-1], next_along[:-1], loops[1:]], axis=-1),
        np.stack([next_along[:-2], next_along[1:-1], loops[1:-1]], axis=-1),
    ]
    vertices = np.vstack([head.vertices, *rings, rings[-1].mean(axis=0)])
    return vertices, np.vstack([head.triangles, *(band.reshape(-1, 3) for band in skull)])


def head_mesh(head: HeadShape) -> Mesh:
    vertices, triangles = occluder(head)
    return Mesh([vertices], triangles)


def pattern_of(material: Material | None) -> Texture:
    """A material's own texture; for None, the blotches that all mottled materials share."""
    pixels = blotches() if material is None or material.texture is None else material.texture
    if max(pixels.shape) > _LARGEST_TEXTURE:
        height, width = np.minimum(pixels.shape[:2], _LARGEST_TEXTURE)
        pixels = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)
    return Texture(pixels, tiled=True)


def _piece(role: Role, material: Material, surfaces: Sequence[Surface]) -> Piece:
    starts = np.cumsum([0, *(len(surface.vertices) for surface in surfaces)])
    triangles = np.vstack(
        [surface.triangles + start for surface, start in zip(surfaces, starts, strict=False)]
    )
    attributes = [np.vstack(column) for column in zip(*map(_attributes, surfaces), strict=True)]
    return Piece(Mesh(attributes, triangles), role, material, _is_closed(attributes[0], triangles))


def _attributes(surface: Surface) -> tuple[np.ndarray, ...]:
    count = len(surface.vertices)
    paint = np.ones((count, 3)) if surface.colors is None else surface.colors
    uv = np.zeros((count, 2)) if surface.uv is None else surface.uv
    return surface.vertices, surface.normals, paint, uv


def _is_closed(vertices: np.ndarray, triangles: np.ndarray) -> bool:
    """Whether every edge is met by its reverse, and neither half is inside out from being mirrored."""
    # Seams repeat vertices, so edges are told apart by two hashes of where their ends lie.
    grid = np.rint(vertices * (1e5 / (np.abs(vertices).max() or 1))).astype(np.int64)
    first, second = (
        (grid @ primes) ** 3 for primes in ((73856093, 19349663, 83492791), (7919, 104729, 1299709))
    )
    starts, ends = triangles, np.roll(triangles, -1, axis=1)
    if (first[starts] * second[ends] - first[ends] * second[starts]).sum():
        return False
    a, b, c = vertices[triangles.T]
    volumes = np.einsum("ij,ij->i", a, np.cross(b, c))
    across = a[:, 0] + b[:, 0] + c[:, 0]
    return bool(min(volumes[across < 0].sum(), volumes[across > 0].sum()) >= 0)


def _left_lens_box(vertices: np.ndarray) -> np.ndarray:
    folded = np.column_stack([np.abs(vertices[:, 0]), vertices[:, 1]])
    low, high = folded.min(axis=0), folded.max(axis=0)
    return np.concatenate([(low + high) / 2, np.maximum((high - low) / 2, 1e-6)])


def _hull(vertices: np.ndarray) -> np.ndarray:
    """The corners of boxes around slices of a part, cut across its longest side."""
    along = vertices[:, np.ptp(vertices, axis=0).argmax()]
    slices = ((along - along.min()) * (7.999 / (np.ptp(along) or 1))).astype(int)
    cuts = (vertices[slices == index].T for index in np.unique(slices))
    return np.array([corner for cut in cuts for corner in product(*((row.min(), row.max()) for row in cut))])
