"""Decides how many millimetres one unit of a file is."""

from dataclasses import dataclass

from tryon.glasses.alignment.mesh import NOMINAL_WIDTH_MM
from tryon.glasses.sidecar import Sidecar

PLAUSIBLE_WIDTH_MM = (120.0, 165.0)

_UNITS = {
    "m": (1000.0, "metres"),
    "cm": (10.0, "centimetres"),
    "mm": (1.0, "millimetres"),
    "in": (25.4, "inches"),
}


@dataclass(frozen=True)
class Scale:
    mm_per_unit: float
    reason: str
    assumed: bool = False


def choose_scale(front_width: float, whole_width: float, lens_span: float | None, sidecar: Sidecar) -> Scale:
    """The widths are in the file's units; `lens_span` is across both lenses and the gap."""
    if sidecar.units:
        factor, name = _UNITS[sidecar.units]
        return Scale(factor, f"The units are {name}, as the YAML file says.")
    if sidecar.width_mm:
        return Scale(
            sidecar.width_mm / front_width,
            f"The front is {sidecar.width_mm:g} mm wide, as the YAML file says.",
        )
    least, most = PLAUSIBLE_WIDTH_MM
    for factor, name in (_UNITS["m"], _UNITS["cm"], _UNITS["mm"]):
        for width in (front_width * factor, whole_width * factor):
            if least <= round(width, 2) <= most:
                return Scale(factor, f"The units are {name}, which makes it {width:.0f} mm wide.")
    cause = f"The model is {whole_width:.4g} units wide, which is no real size in m, cm or mm"
    if (marked := sidecar.marked) and lens_span:
        factor = (2 * marked.lens_width_mm + marked.bridge_mm) / lens_span
        return Scale(factor, f"{cause}, so its lenses are scaled to the marked size, {marked}.")
    reason = (
        f"{cause}, so a typical width of {NOMINAL_WIDTH_MM:g} mm is assumed. Set width_mm in its YAML file."
    )
    return Scale(NOMINAL_WIDTH_MM / front_width, reason, assumed=True)
