"""A pair of glasses together with the wearer's choices for it."""

from dataclasses import dataclass

from tryon.glasses.model import Glasses


@dataclass(frozen=True)
class Look:
    glasses: Glasses
    colourway: str | None = None
    """A key of `glasses.colourways`; None for the first, or for the mesh's own materials."""
    lens_style: str | None = None
    """A key of `finishes.LENS_STYLES`; None for the lenses that the pair comes with."""
    height_mm: float = 0.0
    """Up the nose from where the pair would rest."""
    tilt_degrees: float = 0.0
    """Added to the usual tilt; positive brings the lower rims towards the cheeks."""
    sphere_dioptres: tuple[float, float] = (0.0, 0.0)
    """Right, then left."""
