"""Brings a dense model down to what software OpenGL draws within a frame."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tryon.glasses.editing import packed
from tryon.glasses.geometry import corner_normals, group_sums, weld
from tryon.glasses.model import Part, Role
from tryon.glasses.surface import Surface

TRIANGLE_BUDGET = 18_000


def within_budget(parts: Sequence[Part], budget: int = TRIANGLE_BUDGET) -> tuple[Part, ...]:
    """The parts packed for drawing, and simplified if together they are over `budget` triangles."""
    surfaces = [part.surface for part in parts]
    for part_number, allowed in enumerate(_shares(parts, budget)):
        if allowed < len(surfaces[part_number].triangles):
            surfaces[part_number] = _simplified(surfaces[part_number], allowed)
    return tuple(
        replace(part, surface=packed(surface))
        for part, surface in zip(parts, surfaces, strict=True)
        if len(surface.triangles)
    )


def _shares(parts: Sequence[Part], budget: int) -> list[int]:
    """Small parts stay whole. Large ones share the rest; lenses, being smooth sheets, need little."""
    counts = np.array([len(part.surface.triangles) for part in parts])
    claims = np.sqrt(counts) * [{Role.FRONT: 1.0, Role.LENS: 0.3}.get(part.role, 0.5) for part in parts]
    whole = np.zeros(len(parts), dtype=bool)
    while not whole.all():
        shares = claims * (budget - counts[whole].sum()) / claims[~whole].sum()
        if not (counts <= shares)[~whole].any():
            return np.where(whole, counts, np.maximum(shares, 4)).astype(int).tolist()
        whole |= counts <= shares
    return counts.tolist()


def _simplified(surface: Surface, target: int) -> Surface:
    import fast_simplification

    points, index = weld(surface.vertices)
    triangles = index[surface.triangles]
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    if len(triangles) > target:
        points, triangles = fast_simplification.simplify(points, triangles, target_count=target)
    corners = points[triangles.ravel()]
    return Surface(
        surface.name,
        corners,
        np.arange(len(corners)).reshape(-1, 3),
        corner_normals(points, triangles),
        surface.material,
    )
