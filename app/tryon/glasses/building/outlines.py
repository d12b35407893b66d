"""Lens outlines, as the wearer's left lens seen from the front: the nose is towards -x."""

from dataclasses import dataclass

import numpy as np
import shapely

from tryon.glasses.building.curves import rounded_loop, sparse_loop

TIGHTEST_CORNER_MM = 2.0


@dataclass(frozen=True)
class NamedOutline:
    proportion: float
    """Height over width."""
    corners: tuple[tuple[float, float], ...]
    """The polygon that the curve is drawn inside, at any scale."""


# fmt: off
OUTLINES = {
    "round": NamedOutline(0.96, ((10, 4.14), (4.14, 10), (-4.14, 10), (-10, 4.14), (-10, -4.14), (-4.14, -10),
                                 (4.14, -10), (10, -4.14))),
    "oval": NamedOutline(0.70, ((10, 5), (4.5, 10), (-4.5, 10), (-10.2, 5), (-9.6, -4), (-4, -10), (4.5, -10),
                                (10, -4))),
    "panto": NamedOutline(0.89, ((10.4, 5.6), (5.6, 9.6), (-3.6, 10.2), (-10.2, 6.4), (-9.8, -2), (-4.6, -10.2),
                                 (4.2, -10.4), (9.9, -3.6))),
    "rectangle": NamedOutline(0.63, ((10.2, 4), (10.1, 8.8), (7, 9.7), (0, 10.3), (-7, 9.8), (-10.2, 8.6),
                                     (-10, 3), (-8.6, -6), (-6.8, -9.6), (0, -10.3), (7, -9.8), (9.4, -7))),
    "square": NamedOutline(0.84, ((10.2, 4), (10.1, 9), (6.5, 9.9), (0, 10.2), (-6.5, 9.8), (-10.2, 8.6),
                                  (-10, 2.5), (-8.6, -5.6), (-6.2, -9.7), (0.5, -10.3), (7, -9.7), (9.6, -6))),
    "trapezoid": NamedOutline(0.77, ((10.3, 4), (10.2, 8.9), (5.5, 10), (-1, 10.1), (-7, 9.1), (-10.3, 7),
                                     (-9.8, 1.5), (-7.8, -6), (-4.6, -10), (1.5, -10.3), (6.8, -9), (9.2, -4))),
    "cat-eye": NamedOutline(0.76, ((10.3, 5.5), (10.5, 10.2), (6.5, 10.3), (-0.5, 9.3), (-7, 6.8), (-10.4, 3.2),
                                   (-9.4, -3.5), (-5.6, -9.8), (1.5, -10.6), (7, -7.4), (9.4, -0.8))),
    "aviator": NamedOutline(0.86, ((10.2, 2.5), (8.8, 8.6), (3, 10.1), (-4.5, 10), (-10.1, 8), (-10.2, 1.8),
                                   (-6.6, -5), (-0.8, -10.2), (6, -10.4), (10, -5))),
    "hexagon": NamedOutline(0.88, ((9.7, 2.9), (7.8, 6.2), (6.2, 9), (5.6, 10), (4.4, 10), (0, 10.15), (-4.8, 10),
                                   (-6, 10), (-6.6, 9), (-8.1, 6.2), (-9.7, 3.1), (-10.2, 2.1), (-9.8, 1),
                                   (-7.7, -4.2), (-5.3, -9), (-4.8, -10), (-3.6, -10), (0.4, -10.15), (4.2, -10),
                                   (5.4, -10), (5.9, -9), (8, -4.2), (9.8, 0.8), (10.2, 1.9))),
    "butterfly": NamedOutline(0.88, ((10.4, 4), (10.2, 10), (5, 10.3), (-2, 9.2), (-8, 7.4), (-10.4, 4.4),
                                     (-9.2, -2), (-5.6, -8.6), (0.5, -10.5), (7, -9.4), (9.6, -3.5))),
    "wrap": NamedOutline(0.62, ((10.4, 4.5), (10, 9), (5, 10.2), (-2, 10), (-8, 8.6), (-10.4, 6.6), (-9.4, 1),
                                (-6.8, -7), (-3, -10.4), (3, -9.8), (8, -6.4), (9.8, -1))),
}
# fmt: on


def named_outline(name: str) -> np.ndarray:
    named = OUTLINES[name]
    return in_box(rounded_loop(np.array(named.corners, float)), 1.0, named.proportion)


def in_box(loop: np.ndarray, width: float, height: float | None = None) -> np.ndarray:
    """`loop` centred and stretched to a size; with no height it keeps its proportions."""
    extent = np.ptp(loop, axis=0)
    size = np.array([width, height or width * extent[1] / extent[0]])
    return (loop - loop.min(axis=0) - extent / 2) * size / extent


def lens_outline(loop: np.ndarray, width: float) -> np.ndarray:
    """`loop` as a lens can be cut: anticlockwise, with no sharp corner, and exactly this wide."""
    loop = in_box(loop, width)
    shape = rounded(shapely.Polygon(loop), convex=TIGHTEST_CORNER_MM, concave=4 * TIGHTEST_CORNER_MM)
    return in_box(sparse_loop(exterior(shape)), width, np.ptp(loop[:, 1]))


def exterior(shape: shapely.Polygon) -> np.ndarray:
    return np.array(shapely.orient_polygons(shape).exterior.coords)[:-1]


def rounded(shape: shapely.Geometry, convex: float = 0.0, concave: float = 0.0) -> shapely.Polygon:
    """The largest part of `shape`, with its inner and then its outer corners rounded to these radii."""
    shape = (
        shape.buffer(concave, quad_segs=24)
        .buffer(-concave - convex, quad_segs=24)
        .buffer(convex, quad_segs=24)
    )
    return max(shapely.get_parts(shape), key=lambda part: part.area)
