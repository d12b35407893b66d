"""How thick a prescription's lenses come out in one pair, and where that pair suits it badly.

A lens has a spherical front and a toric back. Its thickness at any point is that at its centre, plus the
sag of the back, less the sag of the front (Meister, "Methods for Estimating Lens Thickness", 1997).
Lengths are millimetres and powers dioptres.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from tryon.caching import while_alive
from tryon.fit.lens_shape import LensShape, lens_shapes
from tryon.glasses.model import Glasses
from tryon.glasses.prescription import INDICES, LensPower, Prescription
from tryon.language import _, format_number
from tryon.tracking.options import PupilDistance

# Usual workshop practice; a given laboratory may differ by half a millimetre.
THINNEST_CENTRE_MM = (2.0, 1.5, 1.4, 1.2)
"""For each of `INDICES`."""
THINNEST_EDGE_MM = 1.0
THINNEST_BARE_EDGE_MM = 2.0
"""An edge with no rim must take a groove or a drill."""
EDGING_ALLOWANCE_MM = 2.0

# Where warnings begin. They are rules of thumb.
MOST_EXPOSED_MM = 3.0
MOST_BARE_EDGE_MM = 4.5
MOST_CENTRE_MM = 6.0
MOST_DECENTRATION_MM = 5.0
MOST_WRAP_DEGREES = 12.0
LARGEST_BLANK_MM = 75.0
STRONG_DIOPTRES = 3.0

_FLATTEST_FRONT = 0.5
_STEEPEST = 0.9
"""The sine of the steepest slope that a surface is followed to. Beyond it, a lens is ground flat."""


@dataclass(frozen=True, eq=False)
class CutLens:
    """One lens, cut to a pair's shape, with its optical centre before the pupil at half its height."""

    shape: LensShape
    centre_mm: float
    edge_mm: np.ndarray
    """(n,): the thickness at each point of the outline."""
    decentration_mm: float
    """How far the optical centre lies from the middle of the shape, towards the nose."""
    blank_mm: float
    """The diameter of the smallest uncut lens that it can be made from."""

    @property
    def thickest_edge_mm(self) -> float:
        return float(self.edge_mm.max())

    @property
    def exposed_mm(self) -> float:
        """The most that the edge stands out behind the rim."""
        return max(float((self.edge_mm - self.shape.rim_behind_mm).max()), 0.0)


def sag(curvatures: tuple[float, float], points: np.ndarray) -> np.ndarray:
    """The depth of a toric surface at (n, 2) points, given along its two meridians. Curvatures are 1/mm."""
    slopes = points * curvatures
    steepness = np.maximum(np.linalg.norm(slopes, axis=1) / _STEEPEST, 1.0)[:, None]
    points, slopes = points / steepness, slopes / steepness
    return (points * slopes).sum(axis=1) / (1 + np.sqrt(1 - np.square(slopes).sum(axis=1)))


def front_curve(power: LensPower) -> float:
    """The power of the front surface, by Vogel's rule."""
    mean = sum(power.principal) / 2
    return max(6 + (mean if mean > 0 else mean / 2), _FLATTEST_FRONT)


def thickness(
    power: LensPower, index: float, points: np.ndarray, thinnest_edge_mm: float = THINNEST_EDGE_MM
) -> tuple[float, np.ndarray]:
    """The centre and (n,) edge of the thinnest lens that reaches (n, 2) points about its optical centre."""
    cos, sin = math.cos(math.radians(power.axis)), math.sin(math.radians(power.axis))
    on_meridians = points @ [[cos, -sin], [sin, cos]]
    front, per_dioptre = front_curve(power), 1 / (1000 * (index - 1))
    front_sag = sag((front * per_dioptre,) * 2, on_meridians)
    centre = thinnest_centre = float(np.interp(index, INDICES, THINNEST_CENTRE_MM))
    for _round in range(4):  # The back's curve depends a little on the centre's thickness.
        arriving = front / (1 - centre / 1000 / index * front)
        along, across = ((arriving - dioptres) * per_dioptre for dioptres in power.principal)
        growth = sag((along, across), on_meridians) - front_sag
        centre = max(thinnest_centre, thinnest_edge_mm - float(growth.min()))
    return centre, centre + growth


@while_alive(8)
def cut_lenses(
    glasses: Glasses, prescription: Prescription, pd: PupilDistance
) -> tuple[CutLens, CutLens] | None:
    """Right, then left. None for a model that has no lenses to take the shape from."""
    shapes = lens_shapes(glasses)
    if shapes is None:
        return None
    right_mm, left_mm = pd.each_eye_mm
    return (
        _cut(shapes[0], prescription.right, prescription.index, -right_mm),
        _cut(shapes[1], prescription.left, prescription.index, left_mm),
    )


def thickest_by_index(
    glasses: Glasses, prescription: Prescription, pd: PupilDistance
) -> dict[float, tuple[float, float]]:
    """For each index, the thickest edge and the thicker centre of the two lenses. Empty with no lenses."""
    return {
        index: (max(lens.thickest_edge_mm for lens in lenses), max(lens.centre_mm for lens in lenses))
        for index in sorted({*INDICES, prescription.index})
        if (lenses := cut_lenses(glasses, replace(prescription, index=index), pd))
    }


def lens_warnings(glasses: Glasses, prescription: Prescription, pd: PupilDistance) -> list[str]:
    """The ways in which this pair suits the prescription badly, each with what would help."""
    lenses = cut_lenses(glasses, prescription, pd) if prescription else None
    if lenses is None:
        return []
    strong = max(abs(power) for eye in prescription.eyes for power in eye.principal) >= STRONG_DIOPTRES
    bare = any(lens.shape.bare for lens in lenses)
    edge, exposed, centre, decentration, wrap, blank = np.max(
        [
            (
                lens.thickest_edge_mm,
                lens.exposed_mm,
                lens.centre_mm,
                abs(lens.decentration_mm),
                lens.shape.wrap_degrees,
                lens.blank_mm,
            )
            for lens in lenses
        ],
        axis=0,
    ).tolist()
    checks = (
        (
            bare and edge > MOST_BARE_EDGE_MM,
            _("With no rim to hide it, an edge of {value} mm shows. A full rim or a smaller lens helps."),
            round(edge, 1),
        ),
        (
            not bare and strong and exposed > MOST_EXPOSED_MM,
            _("The lens stands {value} mm out of the rim. A thicker rim or a smaller lens helps."),
            round(exposed, 1),
        ),
        (
            centre > MOST_CENTRE_MM,
            _("The lens is {value} mm thick in the middle, and heavy. A smaller, rounder lens helps."),
            round(centre, 1),
        ),
        (
            strong and decentration > MOST_DECENTRATION_MM,
            _("Your pupil is {value} mm off the middle of the lens, which thickens it. Try another size."),
            round(decentration),
        ),
        (
            strong and wrap > MOST_WRAP_DEGREES,
            _("These lenses wrap by {value}°, which distorts so strong a power. A flatter front helps."),
            round(wrap),
        ),
        (
            blank > LARGEST_BLANK_MM,
            _("This shape needs a blank of {value} mm, which is larger than usual. Try a smaller lens."),
            math.ceil(blank),
        ),
    )
    return [text.format(value=format_number(value)) for applies, text, value in checks if applies]


def _cut(shape: LensShape, power: LensPower, index: float, pupil_x: float) -> CutLens:
    across = shape.axes[0]
    shift = float(pupil_x - shape.centre[0])
    points = (shape.outline - shape.centre - across * shift / across[0]) @ shape.axes[:2].T
    centre, edge = thickness(power, index, points, THINNEST_BARE_EDGE_MM if shape.bare else THINNEST_EDGE_MM)
    blank = 2 * float(np.linalg.norm(points, axis=1).max()) + EDGING_ALLOWANCE_MM
    return CutLens(shape, centre, edge, -math.copysign(1, pupil_x) * shift, blank)
