"""Fronts and brows cut from a sheet of acetate."""

import numpy as np
import shapely
from shapely import affinity

from tryon.glasses.building.curves import even_loop, outward_normals, smoothstep
from tryon.glasses.building.layout import GROOVE_MM, Front, Layout, Piece
from tryon.glasses.building.outlines import exterior, rounded
from tryon.glasses.building.solids import Solid, bar, oval, pebble, rod, slab

FACE_MM = 1.2
"""How far the acetate stands before the lens."""
_RETURN_MM = 3.5
"""How far an end piece reaches behind the front to meet its side."""
_NOSE_REST_MM = 3.0


def acetate_front(layout: Layout) -> Front:
    """One slab: both rims, the bridge, the end pieces and the rests for the nose."""
    rim = layout.design.rim
    body = _rim_body(layout)
    half = shapely.union(_with_end_piece(layout, body), _half_bridge(layout, body))
    whole = rounded(shapely.union(half, _mirrored(half)), convex=1.3 * rim.bevel, concave=1.2)
    opening = _opening(layout)
    shape = shapely.Polygon(exterior(whole), [exterior(opening), exterior(_mirrored(opening))])
    front = slab(shape, FACE_MM, FACE_MM - rim.depth, rim.bevel)
    front = front.warped(lambda points: layout.bend(_with_nose_rests(layout, points)))
    fittings, hinge = end_fittings(layout, "rim")
    return Front([("rim", front)], fittings, hinge, layout.bent(0, layout.bridge_y, FACE_MM - rim.depth))


def brow(layout: Layout) -> Solid:
    """The acetate top of a browline's left rim, with its end piece."""
    rim = layout.design.rim
    nasal_end, temporal_end = layout.bridge_y - 3, layout.hinge_y - layout.design.sides.width / 2 - 7
    far = layout.hinge_x + 1
    above = shapely.Polygon(
        [(0, nasal_end - 2), (layout.centre_x, nasal_end + 4), (layout.centre_x, temporal_end + 10),
         (far, temporal_end - 2), (far, 99), (0, 99)]
    )  # fmt: skip
    shape = _with_end_piece(layout, _rim_body(layout)).difference(_opening(layout)).intersection(above)
    shape = rounded(shape, convex=1.15 * rim.bevel)
    return slab(shape, FACE_MM, FACE_MM - rim.depth, rim.bevel).warped(layout.bend)


def end_fittings(layout: Layout, material: str) -> tuple[list[Piece], np.ndarray]:
    """The block that turns back towards the side and the rivets that hold its hinge; and the hinge."""
    design = layout.design
    x, y, back = layout.hinge_x - design.sides.thickness / 2 - 0.1, layout.hinge_y, FACE_MM - design.rim.depth
    hinge = layout.bent(x, y, back - _RETURN_MM)
    start = back + design.rim.bevel

    def onto_front(points: np.ndarray) -> np.ndarray:
        square = points + np.array([0, 0, hinge[2] - back + _RETURN_MM])
        share = (points[:, 2:] - back + _RETURN_MM) / (start - back + _RETURN_MM)
        return square + share * (layout.bend(points) - square)

    block = rod(
        (x, y, start), (x, y, back - _RETURN_MM), bar(design.sides.thickness, design.sides.width), (0, 1, 0)
    )
    inner = layout.edges_at(y)[1]
    place = np.array([max((inner + layout.hinge_x) / 2, layout.hinge_x - 4.4), y, FACE_MM])
    studs = rivets(design.end_pieces.rivets, place, along=np.array([1, 0, 0]), out=np.array([0, 0, 1]))
    return [
        (material, block.warped(onto_front)),
        *(("trim", stud.warped(layout.bend)) for stud in studs),
    ], hinge


def rivets(style: str, place: np.ndarray, along: np.ndarray, out: np.ndarray) -> list[Solid]:
    """Rivet heads in a row along `along`, standing proud of a face whose normal is `out`."""
    if style == "pins":
        heads = [place + along * offset for offset in (-1.25, 1.25)]
        return [rod(head - out * 0.4, head + out * 0.2, oval(1.3, 1.3), along) for head in heads]
    if style == "bar":
        return [rod(place - out * 0.4, place + out * 0.2, bar(1.3, 4.4, softness=0.2), along)]
    if style == "oval":
        return [pebble(place, along, out, (5.2, 2.0, 0.9), rings=5)]
    return []


def _opening(layout: Layout) -> shapely.Polygon:
    return layout.lens.buffer(-GROOVE_MM)


def _rim_body(layout: Layout) -> shapely.Polygon:
    """The left rim, filled in. It swells towards the brow, most at the outer corner."""
    rim = layout.design.rim
    edge = even_loop(layout.outline, 60)
    for _ in range(2):
        edge = (np.roll(edge, 1, axis=0) + 2 * edge + np.roll(edge, -1, axis=0)) / 4
    outward = outward_normals(edge)
    across = (edge[:, 0] - layout.centre_x) / layout.size.lens_width_mm
    swell = smoothstep(-0.1, 0.9, outward[:, 1] + 0.25 * outward[:, 0]) * (0.85 + 0.5 * across)
    widths = rim.width + (rim.brow - rim.width) * swell - GROOVE_MM
    fine = even_loop(layout.outline, 600)
    widths = np.interp(np.arange(600) / 10, np.arange(60), widths, period=60)
    discs = shapely.buffer(shapely.points(fine[::2]), widths[::2], quad_segs=12)
    return rounded(shapely.union_all([layout.lens, *discs]), concave=12)


def _with_end_piece(layout: Layout, body: shapely.Polygon) -> shapely.Polygon:
    design = layout.design
    half = design.sides.width / 2 + 0.2
    y = layout.hinge_y
    lug = shapely.box(layout.hinge_x - design.end_pieces.reach - 8, y - half, layout.hinge_x, y + half)
    return rounded(shapely.union(body, lug), concave=design.end_pieces.blend)


def _half_bridge(layout: Layout, body: shapely.Polygon) -> shapely.Geometry:
    """What fills the space between the left rim and the middle, leaving room for the nose."""
    bridge = layout.design.bridge
    top, underside = (layout.bridge_y + sign * bridge.thickness / 2 for sign in (1, -1))
    gap = body.bounds[0]
    if bridge.style == "keyhole":
        radius = 0.84 * gap
        neck = shapely.Point(0.8 * radius, underside - 1.7 * radius)
    else:
        radius = 0.97 * gap
        neck = shapely.Point(radius, underside - radius)
    centre_y = underside - radius
    flank = shapely.union(
        body.intersection(shapely.box(0, -99, layout.centre_x, neck.y + 1)), neck
    ).convex_hull
    flank = flank.intersection(shapely.box(0, -99, layout.edges_at(-0.6 * layout.top)[0], 99))
    # The top edge dips in the middle and runs up into the rim.
    xs = np.linspace(0, layout.centre_x, 60)
    tops = top + np.minimum(xs, gap + 8) ** 2 / 110
    span = shapely.Polygon([(0, neck.y), (xs[-1], neck.y), *np.column_stack([xs, tops])[::-1]])
    span = span.intersection(shapely.union(body, _mirrored(body)).convex_hull.buffer(0.01))
    filled = rounded(shapely.union_all([body, span]), concave=5)
    nose = shapely.Point(0, centre_y).buffer(radius, quad_segs=32)
    return shapely.union(filled.intersection(shapely.box(0, neck.y, 99, 99)), flank).difference(nose)


def _with_nose_rests(layout: Layout, points: np.ndarray) -> np.ndarray:
    """Thicken the back of the rims where they touch the nose."""
    x, y, z = np.abs(points[:, 0]), points[:, 1], points[:, 2]
    level = layout.bridge_y - 13
    nasal = layout.edges_at(level)[0]
    rest = smoothstep(11, 2, np.abs(y - level)) * smoothstep(nasal + 6, nasal - 2, x)
    behind = (FACE_MM - z) / layout.design.rim.depth
    return points - np.outer(_NOSE_REST_MM * rest * behind, (0, 0, 1))


def _mirrored(shape: shapely.Geometry) -> shapely.Geometry:
    return affinity.scale(shape, -1, 1, origin=(0, 0))
