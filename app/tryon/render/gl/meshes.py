"""Glasses and heads as the graphics card holds them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from tryon.geometry.vectors import bounds, dots
from tryon.glasses.builder.mottling import blotches
from tryon.glasses.model import Part, Role
from tryon.mesh.editing import joined
from tryon.mesh.surface import Material, Surface
from tryon.mesh.triangles import area_vectors, group_bounds
from tryon.render.gl.resources import GpuMesh, Texture
from tryon.render.occluder import occluder
from tryon.tracking.head import HeadShape

_LARGEST_TEXTURE = 1024
_HULL_SLICES = 8


@dataclass(frozen=True, eq=False)
class DrawBatch:
    """Everything of one role and material, drawn in one call."""

    mesh: GpuMesh
    role: Role
    material: Material
    closed: bool
    """True if its back faces can never be seen."""
    translucent_texture: bool
    """True if its texture's alpha makes parts of it clear, rather than cutting them out."""


class GpuModel:
    """The parts of a pair, uploaded."""

    def __init__(self, parts: Sequence[Part]) -> None:
        groups: dict[tuple[Role, Material], list[Surface]] = defaultdict(list)
        by_role: dict[Role, list[np.ndarray]] = defaultdict(list)
        for part in parts:
            if len(part.surface.triangles):
                groups[part.role, part.surface.material].append(part.surface)
                by_role[part.role].append(part.surface.vertices)
        self.batches = [_batch(*key, surfaces) for key, surfaces in groups.items()]
        self.hulls = {role: _hull(np.concatenate(vertices)) for role, vertices in by_role.items()}
        """For each role, a few points that enclose it."""
        lenses = by_role.get(Role.LENS)
        self.lens_box = _left_lens_box(np.concatenate(lenses)) if lenses else np.ones(4)
        """The middle of the left lens and half its size, seen from the front."""

    def close(self) -> None:
        for batch in self.batches:
            batch.mesh.close()


def head_mesh(head: HeadShape) -> GpuMesh:
    vertices, normals, triangles = occluder(head)
    return GpuMesh([vertices, normals], triangles)


def pattern_of(pixels: np.ndarray | None) -> Texture:
    """The texture of a material's RGBA picture; for None, the blotches that all mottled materials share."""
    if pixels is None:
        return Texture(cv2.cvtColor((255 * blotches()).astype(np.uint8), cv2.COLOR_GRAY2RGBA), tiled=True)
    # Software OpenGL would compile every shader again for a size that is not a power of two.
    height, width = (min(2 ** (side - 1).bit_length(), _LARGEST_TEXTURE) for side in pixels.shape[:2])
    method = cv2.INTER_AREA if max(pixels.shape[:2]) > 1.5 * _LARGEST_TEXTURE else cv2.INTER_LINEAR
    return Texture(cv2.resize(pixels, (width, height), interpolation=method), tiled=True)


def _batch(role: Role, material: Material, surfaces: Sequence[Surface]) -> DrawBatch:
    whole = joined(surfaces)
    paint = np.ones_like(whole.vertices) if whole.colors is None else whole.colors
    uv = np.zeros((len(whole.vertices), 2)) if whole.uv is None else whole.uv
    mesh = GpuMesh([whole.vertices, whole.normals, paint, uv], whole.triangles)
    closed = _is_closed(whole.vertices, whole.triangles)
    return DrawBatch(
        mesh, role, material, closed, material.texture is not None and _is_translucent(material.texture)
    )


def _is_translucent(texture: np.ndarray) -> bool:
    """Whether more of its alpha is partial than the soft edges of a cut-out would be."""
    alpha = texture[:: max(len(texture) // 64, 1), :: max(texture.shape[1] // 64, 1), 3]
    return bool(np.mean((alpha > 16) & (alpha < 240)) > 0.1 * np.mean(alpha > 16))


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
    corners = vertices.take(triangles[:, 0], axis=0)
    volumes, across = (
        dots(corners, area_vectors(vertices, triangles)),
        vertices[:, 0].take(triangles).sum(axis=1),
    )
    return bool(min(volumes[across < 0].sum(), volumes[across > 0].sum()) >= 0)


def _left_lens_box(vertices: np.ndarray) -> np.ndarray:
    folded = np.column_stack([np.abs(vertices[:, 0]), vertices[:, 1]])
    low, high = bounds(folded)
    return np.concatenate([(low + high) / 2, np.maximum((high - low) / 2, 1e-6)])


def _hull(vertices: np.ndarray) -> np.ndarray:
    """The corners of boxes around slices of a part, cut across its longest side."""
    along = vertices[:, np.diff(bounds(vertices), axis=0).argmax()]
    slices = ((along - along.min()) * ((_HULL_SLICES - 1e-3) / (np.ptp(along) or 1))).astype(int)
    low, high = group_bounds(slices, vertices, _HULL_SLICES)
    used = np.isfinite(low[:, 0])
    return np.where(list(product((False, True), repeat=3)), high[used, None], low[used, None]).reshape(-1, 3)
