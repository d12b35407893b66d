"""Brings a dense model down to what software OpenGL draws within a frame."""

import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tryon.glasses.editing import joined, packed
from tryon.glasses.geometry import bounds, connected_labels, corner_normals, group_sums, weld
from tryon.glasses.model import Part, Role
from tryon.glasses.surface import Material, Surface

TRIANGLE_BUDGET = 18_000
PART_BUDGET = 48
"""Each part is a draw call."""

_CREASE = np.radians(65)
"""Wide enough that a wire left with six sides still looks round."""
_CLAIMS = {Role.FRONT: 1.0, Role.LENS: 0.35, Role.RIGHT_SIDE: 0.5, Role.LEFT_SIDE: 0.5}
_LIBRARY = threading.Lock()  # fast_simplification keeps its mesh in globals.


def within_budget(parts: Sequence[Part], budget: int = TRIANGLE_BUDGET) -> tuple[Part, ...]:
    """The parts packed for drawing, and simplified if together they are over `budget` triangles."""
    if len(parts) > PART_BUDGET:
        parts = _merged(parts)
    surfaces = [
        _simplified(part.surface, share) for part, share in zip(parts, _shares(parts, budget), strict=True)
    ]
    pairs = zip(parts, surfaces, strict=True)
    return tuple(Part(packed(surface), part.role) for part, surface in pairs if len(surface.triangles))


def _merged(parts: Sequence[Part]) -> list[Part]:
    """Joins parts whose materials differ mainly in colour, which moves to their vertices."""
    groups: dict[tuple, list[Surface]] = {}
    for part in parts:
        surface, own = part.surface, part.surface.material
        colors = own.color * (np.ones_like(surface.vertices) if surface.colors is None else surface.colors)
        material = Material("", (1, 1, 1), own.opacity, own.metallic, own.roughness, own.texture)
        key = (part.role, np.floor(3 * own.opacity), own.metallic > 0.5, id(own.texture))
        groups.setdefault(key, []).append(replace(surface, material=material, colors=colors))
    return [Part(joined(surfaces), key[0]) for key, surfaces in groups.items()]


def _shares(parts: Sequence[Part], budget: int) -> list[int]:
    """Small parts stay whole. Large ones share the rest; lenses, being smooth sheets, need little."""
    counts = np.array([len(part.surface.triangles) for part in parts])
    claims = np.sqrt(counts) * [_CLAIMS[part.role] for part in parts]
    whole = np.zeros(len(parts), dtype=bool)
    while not whole.all():
        shares = claims * (budget - counts[whole].sum()) / claims[~whole].sum()
        if not (counts <= shares)[~whole].any():
            return np.where(whole, counts, shares).astype(int).tolist()
        whole |= counts <= shares
    return counts.tolist()


def _simplified(surface: Surface, allowed: int) -> Surface:
    if len(surface.triangles) <= allowed:
        return surface
    points, index = weld(surface.vertices)
    triangles = _distinct(index[surface.triangles])
    # Open edges are held if they can be: the outline of a flat lens costs nothing to collapse.
    for hold_edges in (True, False):
        if len(triangles) > allowed:
            points, triangles = _collapsed(points, triangles, int(0.97 * allowed), hold_edges)
    cells = 512.0
    while len(triangles) > allowed:
        points, triangles = _clustered(points, triangles, cells)
        cells /= 1.3

    corners = points[triangles.ravel()]
    normals = corner_normals(points, triangles, _CREASE)
    light = Surface(surface.name, corners, np.arange(len(corners)).reshape(-1, 3), normals, surface.material)
    textured = surface.uv is not None and surface.material.texture is not None
    return _repainted(light, surface) if len(corners) and (textured or surface.colors is not None) else light


def _distinct(triangles: np.ndarray) -> np.ndarray:
    """Without those that have lost a corner, or that repeat another, as two-sided faces do."""
    a, b, c = np.sort(triangles, axis=1).astype(np.int64).T
    edge = np.unique(a << 32 | b, return_inverse=True)[1]
    first = np.sort(np.unique(edge << 32 | c, return_index=True)[1])
    return triangles[first[((a != b) & (b != c))[first]]]


def _collapsed(
    points: np.ndarray, triangles: np.ndarray, target: int, hold_edges: bool
) -> tuple[np.ndarray, np.ndarray]:
    import fast_simplification

    with _LIBRARY:
        return fast_simplification.simplify(
            points, triangles, target_count=max(target, 1), preserve_border=hold_edges
        )


def _clustered(points: np.ndarray, triangles: np.ndarray, cells: float) -> tuple[np.ndarray, np.ndarray]:
    """Joins the points in each cell of a grid. Coarse, but it works on a heap of loose triangles too."""
    low, high = bounds(points)
    _, index = weld(np.floor((points - low) * cells / (high - low).max()))
    counts = np.bincount(index)
    return group_sums(index, points, len(counts)) / counts[:, None], _distinct(index[triangles])


def _repainted(light: Surface, dense: Surface) -> Surface:
    """Each corner takes the texture point and colour of the nearest vertex of the dense surface.

    All three corners of a triangle look within one island of the texture, or the triangle would
    smear everything that lies between two islands.
    """
    from scipy.spatial import KDTree

    position = weld(dense.vertices)[1]
    seam = 0 if dense.uv is None else weld(np.column_stack([dense.uv, np.zeros(len(dense.uv))]))[1]
    _, first, index = np.unique(position << 32 | seam, return_index=True, return_inverse=True)
    triangles, points = index[dense.triangles], dense.vertices[first]
    island = connected_labels(len(first), triangles[:, :2].ravel(), triangles[:, 1:].ravel())

    def nearest(among: np.ndarray, to: np.ndarray) -> np.ndarray:
        return KDTree(among, balanced_tree=False).query(to)[1]

    under = nearest(points[triangles].mean(axis=1), light.vertices.reshape(-1, 3, 3).mean(axis=1))
    apart = 10 * np.ptp(points)
    wanted = np.column_stack([light.vertices, apart * np.repeat(island[triangles[under, 0]], 3)])
    source = first[nearest(np.column_stack([points, apart * island]), wanted)]
    uv, colors = (None if values is None else values[source] for values in (dense.uv, dense.colors))
    return replace(light, uv=uv, colors=colors)
