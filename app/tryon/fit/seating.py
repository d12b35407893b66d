"""Where a pair of glasses comes to rest on one wearer's head. Nothing is ever scaled.

Every step is continuous in the head's shape, so glasses glide while the tracker learns a face.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tryon.caching import while_alive
from tryon.geometry.raster import rasterise
from tryon.geometry.transforms import affine, apply, rotation_about
from tryon.glasses.look import Look
from tryon.glasses.model import Glasses, Role
from tryon.jit.kernel import kernel
from tryon.tracking.head import TEMPLES, HeadShape

USUAL_TILT_DEGREES = 7.5
USUAL_VERTEX_DISTANCE_MM = 12.0
CORNEA_MM = 2.5
"""The front of the eye lies this far before the pupil as it appears."""
SIDES = (Role.RIGHT_SIDE, Role.LEFT_SIDE)
SIDE_FROM_EAR_MM = 3.0
"""The middle of a side lies about this far outside the point that `Seating.ears_mm` gives."""

_LASHES_MM = 10.0
"""Lenses come no nearer to the eyes than this."""
_FARTHEST_ON_RESTS_MM = 15.0
"""A nose too broad for the rests pushes the lenses no farther out than this: they would be bent to fit."""
_FARTHEST_MM = 22.0
_PUPIL_HEIGHT = 0.62
"""Opticians look for the pupil this far up the lens."""
_SLIDES_MM = np.linspace(-4.0, 4.0, 5)
_SKIN_GIVES_MM = 0.5
_RESTS_GIVE_MM = 4.0
_SIDE_CLEARANCE_MM = 1.5
_SWING_RANGE = (-25.0, 45.0)
_EAR_FROM_TEMPLE_MM = np.array([[-2.0, 4.0, -17.0], [2.0, 4.0, -17.0]])
_USUAL_WIDTH_MM = 140.0
_EAR_STEP_MM = 0.25
"""Ears are rounded to this, so that a seating is reused while they are held."""
_MOST_EAR_TILT_DEGREES = 8.0
_TUCKED_MM = 1.0
"""A side runs this far past the edge of the ear, so that no gap shows."""
_EAR_EDGE_SLOPE = 0.4
"""The front edge of an ear runs back by this much as it rises."""
_SIDE_STATIONS = np.linspace(0.25, 1.0, 10)
_MOST_FLEX_MM = 25.0
_FLANKS = ((226, 35, 143, 34, 127), (446, 265, 372, 264, 356))
"""The vertices that each side passes on its way to the ear."""
_RELIEF_HALF_SIZE_MM = 72
_MOST_POINTS = 4000


@dataclass(frozen=True, eq=False)
class Placement:
    """From glasses space to head space: a 4×4, and then for a side its flex around the head."""

    matrix: np.ndarray
    flex_mm: tuple[float, float, float] = (0.0, -1.0, 0.0)
    """The depths of the hinge and the ear, and the shift along x that grows from one to the other."""
    cut: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 1e3)
    """The plane where a side goes behind the ear: its product with (x, y, z, 1) is positive before that."""

    def apply(self, points: np.ndarray) -> np.ndarray:
        placed = apply(self.matrix, points)
        hinge, ear, shift = self.flex_mm
        placed[:, 0] += shift * np.clip((hinge - placed[:, 2]) / (hinge - ear), 0, 1) ** 2
        return placed


@dataclass(frozen=True, eq=False)
class Seating:
    """Points are in head space. Pairs are (right, left)."""

    front: np.ndarray
    """4×4, rigid, from glasses space to head space."""
    sides: tuple[Placement, Placement]
    lens_centres_mm: np.ndarray
    hinges_mm: np.ndarray
    ears_mm: np.ndarray
    """(2, 3), where each side passes behind the ear."""
    vertex_distance_mm: float
    """From the front of the eye to the back of the lens."""
    swing_degrees: tuple[float, float]
    """Positive where the head pushes a side outwards."""

    def placement(self, role: Role) -> Placement:
        return self.sides[SIDES.index(role)] if role in SIDES else Placement(self.front)


@dataclass(frozen=True, eq=False)
class _Contours:
    """The points and measures of a pair's mesh that seating uses, in glasses space."""

    rests: np.ndarray
    """(n, 3) points of the front that lie beside the nose: pads, and the inner rims."""
    rigid: np.ndarray
    """(n, 3) points of the rest of the front, which must stay out of the face."""
    insides: tuple[np.ndarray, ...]
    """For each side, (n, 3) points along the middle of its inner face, from the hinge backwards."""
    tilt_degrees: float
    lens_height_mm: float


def seat(look: Look, head: HeadShape, ear_offsets_mm: np.ndarray | None = None) -> Seating:
    """Rests the bridge on the nose, and lays each side along the head to its ear.

    Args:
        ear_offsets_mm: (2, 3): how far this wearer's ears lie from `usual_ears`. Higher ears tilt the front
            more, as they do a real pair.
    """
    offsets = np.zeros(6) if ear_offsets_mm is None else ear_offsets_mm.ravel()
    steps = tuple(np.rint(offsets / _EAR_STEP_MM).tolist())
    return _seat(look.glasses, look.adjustments.height_mm, look.adjustments.tilt_degrees, head, steps)


def usual_ears(head: HeadShape) -> np.ndarray:
    """(2, 3) in head space: where the sides pass behind the ears of most heads of this shape."""
    return head.vertices[list(TEMPLES)] + _EAR_FROM_TEMPLE_MM * (head.width_mm / _USUAL_WIDTH_MM)


@while_alive(8)
def _seat(
    glasses: Glasses,
    height_mm: float,
    extra_tilt: float,
    head: HeadShape,
    ear_steps: tuple[float, ...],
) -> Seating:
    contours, measured, usual = _contours(glasses), glasses.measured, usual_ears(head)
    ears = usual + np.reshape(ear_steps, (2, 3)) * _EAR_STEP_MM
    raised = math.degrees(math.atan2((ears - usual)[:, 1].mean(), -ears[:, 2].mean()))
    tilt = USUAL_TILT_DEGREES + min(max(raised, -_MOST_EAR_TILT_DEGREES), _MOST_EAR_TILT_DEGREES)
    front = _turn(0, tilt + extra_tilt - contours.tilt_degrees, np.zeros(3))
    lens_centre = apply(front, measured.lens_centres_mm).mean(axis=0)
    front[:3, 3] = _rest_on_nose(front, lens_centre, contours, head, height_mm)

    hinges = apply(front, measured.hinges_mm)
    (right, right_swing), (left, left_swing) = (
        _lay_side(front, inside, hinge, np.vstack([head.vertices[list(flank)], ear]))
        for inside, hinge, flank, ear in zip(contours.insides, hinges, _FLANKS, ears, strict=True)
    )
    lens_centres = apply(front, measured.lens_centres_mm)
    return Seating(
        front=front,
        sides=(right, left),
        lens_centres_mm=lens_centres,
        hinges_mm=hinges,
        ears_mm=ears,
        vertex_distance_mm=float((lens_centres - head.pupils_mm)[:, 2].mean()) - CORNEA_MM,
        swing_degrees=(right_swing, left_swing),
    )


def _rest_on_nose(
    tilted: np.ndarray, lens_centre: np.ndarray, contours: _Contours, head: HeadShape, height_mm: float
) -> np.ndarray:
    """(3,): the shift from the tilted front to head space.

    It is tried at several heights on the nose, and those that hold it near the usual distance count most.
    """
    relief = _relief(head)
    _, level, on_eye = head.pupils_mm.mean(axis=0) + np.array([0, 0, CORNEA_MM]) - lens_centre
    level -= (_PUPIL_HEIGHT - 0.5) * contours.lens_height_mm

    rests, rigid = apply(tilted, contours.rests), apply(tilted, contours.rigid)

    def distance_at(height: float) -> float:
        on_rests, on_rigid = (_deepest_overlap(relief, points, height) - on_eye for points in (rests, rigid))
        on_rests = min(on_rests - _RESTS_GIVE_MM, _FARTHEST_ON_RESTS_MM)
        return min(max(on_rests, on_rigid - _SKIN_GIVES_MM, _LASHES_MM), _FARTHEST_MM)

    distances = np.array([distance_at(level + slide) for slide in _SLIDES_MM])
    comfort = np.exp(-(((distances - USUAL_VERTEX_DISTANCE_MM) / 3) ** 2) - (_SLIDES_MM / 3) ** 2)
    height = level + float(comfort @ _SLIDES_MM / comfort.sum()) + height_mm
    return np.array([0.0, height, on_eye + distance_at(height)])


def _lay_side(
    front: np.ndarray, inside: np.ndarray, hinge: np.ndarray, flank: np.ndarray
) -> tuple[Placement, float]:
    """Swings a side on its hinge to clear the head, and flexes it back to lie on the ear.

    `flank` is (n, 3) points along the head, from beside the eye to the ear. Returns the side's placement,
    and its swing in degrees.
    """
    if len(inside) == 0:
        return Placement(front), 0.0
    inside = apply(front, inside)
    outwards = math.copysign(1, flank[-1, 0])
    behind, reach = hinge[2] - inside[:, 2], max(hinge[2] - flank[-1, 2], 1.0)
    # A side that starts to drop early is judged by its straight part.
    straight = float(np.clip(behind[-1], 1.0, 0.8 * reach))
    slope = (np.interp(straight, behind, inside[:, 1]) - hinge[1]) / straight
    lift = math.degrees(math.atan2(flank[-1, 1] - hinge[1], reach) - math.atan(slope))

    stations = _SIDE_STATIONS * reach
    side_x = np.interp(stations, behind, outwards * inside[:, 0])
    head_x = np.interp(stations, np.maximum.accumulate(hinge[2] - flank[:, 2]), outwards * flank[:, 0])
    needed = head_x + _SIDE_CLEARANCE_MM - side_x
    # A share t of the way to the ear, the side moves out by needed[-1] × t + flex × t × (1 − t).
    t = _SIDE_STATIONS[:-1]
    flex = max(float(((needed[:-1] - needed[-1] * t) / (t * (1 - t))).max()), 0.0)
    swing = float(np.clip(math.degrees(math.atan2(needed[-1] + flex, reach)), *_SWING_RANGE))
    turned = _turn(1, -outwards * swing, hinge) @ _turn(0, lift, hinge) @ front
    flex_mm = float(hinge[2]), float(hinge[2] - reach), -outwards * min(flex, _MOST_FLEX_MM)
    cut = 0.0, _EAR_EDGE_SLOPE, 1.0, -float(_EAR_EDGE_SLOPE * flank[-1, 1] + flank[-1, 2] - _TUCKED_MM)
    return Placement(turned, flex_mm, cut), swing


def _turn(axis: int, degrees: float, pivot: np.ndarray) -> np.ndarray:
    rotation = rotation_about(np.eye(3)[axis], math.radians(degrees))
    return affine(rotation, pivot - rotation @ pivot)


@while_alive(1)
def _contours(glasses: Glasses) -> _Contours:
    def points(*roles: Role) -> np.ndarray:
        surfaces = [part.surface for part in glasses.parts if part.role in roles]
        return np.concatenate([np.empty((0, 3)), *(surface.vertices for surface in surfaces)])

    lenses = points(Role.LENS)
    # The middles of triangles stand in for the vertices that a coarse mesh lacks.
    fronts = [part.surface for part in glasses.parts if part.role is Role.FRONT]
    front = np.vstack(
        [points(Role.FRONT, Role.LENS), *(s.vertices[s.triangles].mean(axis=1) for s in fronts)]
    )
    # What reaches far back is a side that was not told apart, and must not push the front away.
    front = front[(front[:, 2] > -20) & (np.abs(front[:, 0]) < 0.4 * glasses.measured.front_width_mm)]
    front = front[:: len(front) // _MOST_POINTS + 1]
    beside_nose = (np.abs(np.abs(front[:, 0]) - 13) < 9) & (front[:, 1] < 0)
    return _Contours(
        rests=front[beside_nose],
        rigid=front[~beside_nose],
        insides=tuple(_inside_of(points(role)) for role in SIDES),
        tilt_degrees=_tilt_of(lenses if len(lenses) else front),
        lens_height_mm=glasses.measured.lens_height_mm or min(0.8 * glasses.measured.size_mm[1], 45.0),
    )


def _inside_of(side: np.ndarray) -> np.ndarray:
    """(n, 3): a point on the inner face of each 8 mm of a side's vertices."""
    if len(side) == 0:
        return side
    outwards = np.sign(side[:, 0].mean())
    slices = ((side[:, 2].max() - side[:, 2]) // 8).astype(int)
    cuts = (side[slices == index] for index in np.unique(slices))
    return np.array(
        [
            (outwards * (outwards * x).min(), (y.min() + y.max()) / 2, z.mean())
            for x, y, z in (cut.T for cut in cuts)
        ]
    )


def _tilt_of(front: np.ndarray) -> float:
    """The degrees of tilt that were modelled into a front's (n, 3) points, apart from its curve."""
    if len(front) < 4:
        return 0.0
    x, y, z = front.T
    y = y - (y.min() + y.max()) / 2
    terms = np.column_stack([y, y * y, np.abs(x), x * x, np.ones_like(x)])
    slope = np.linalg.lstsq(terms, z)[0][0]
    return float(np.clip(math.degrees(math.atan(slope)), -20, 20))


@lru_cache(maxsize=8)
def _relief(head: HeadShape) -> np.ndarray:
    """How far the face stands out, on a grid of millimetres about the bridge, indexed [y, x]."""
    points = head.vertices * (1, 1, -1) + (_RELIEF_HALF_SIZE_MM, _RELIEF_HALF_SIZE_MM, 0)
    depth, _ = rasterise(points, head.triangles, (2 * _RELIEF_HALF_SIZE_MM,) * 2)
    return np.maximum(-depth, -100.0)


@kernel
def _deepest_overlap(relief: np.ndarray, points: np.ndarray, height: float) -> float:
    """How far the points, raised by `height`, must come forward to clear the face."""
    deepest = -100.0
    for index in range(len(points)):
        x, y = points[index, 0] + _RELIEF_HALF_SIZE_MM, points[index, 1] + height + _RELIEF_HALF_SIZE_MM
        if min(x, y) >= 0 and max(x, y) < len(relief) - 1:
            column, row = int(x), int(y)
            across, up = x - column, y - row
            lower = relief[row, column] * (1 - across) + relief[row, column + 1] * across
            upper = relief[row + 1, column] * (1 - across) + relief[row + 1, column + 1] * across
            deepest = max(deepest, lower * (1 - up) + upper * up - points[index, 2])
    return deepest
