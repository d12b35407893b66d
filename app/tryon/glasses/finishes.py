"""The named materials and lenses that designs and colourways choose from."""

from dataclasses import dataclass

from tryon.glasses.surface import Color, Material


@dataclass(frozen=True)
class LensStyle:
    top: Color
    """The share of light that passes through the top of the lens."""
    bottom: Color
    mirror: Color = (0.0, 0.0, 0.0)
    """The share that a mirror coating reflects."""


LENS_STYLES = {
    "clear": LensStyle((0.97, 0.97, 0.97), (0.97, 0.97, 0.97)),
    "grey": LensStyle((0.13, 0.14, 0.15), (0.13, 0.14, 0.15)),
    "brown": LensStyle((0.26, 0.14, 0.06), (0.26, 0.14, 0.06)),
    "green": LensStyle((0.10, 0.16, 0.10), (0.10, 0.16, 0.10)),
    "gradient": LensStyle((0.07, 0.06, 0.07), (0.62, 0.56, 0.54)),
    "silver mirror": LensStyle((0.08, 0.08, 0.08), (0.08, 0.08, 0.08), (0.55, 0.56, 0.58)),
    "blue mirror": LensStyle((0.09, 0.07, 0.05), (0.09, 0.07, 0.05), (0.06, 0.25, 0.65)),
}

FINISHES = {
    finish.name: finish
    for finish in (
        Material("black", (0.008, 0.008, 0.009), roughness=0.18),
        Material("matte black", (0.014, 0.014, 0.015), roughness=0.55),
        Material("tortoiseshell", (0.30, 0.09, 0.015), roughness=0.18, mottle=(0.018, 0.007, 0.004)),
        Material("blonde tortoiseshell", (0.55, 0.30, 0.07), roughness=0.18, mottle=(0.06, 0.02, 0.008)),
        Material("crystal", (0.88, 0.89, 0.90), opacity=0.3, roughness=0.12),
        Material("smoke", (0.22, 0.23, 0.25), opacity=0.6, roughness=0.15),
        Material("honey", (0.62, 0.30, 0.06), opacity=0.65, roughness=0.15),
        Material("rose", (0.80, 0.45, 0.42), opacity=0.55, roughness=0.15),
        Material("burgundy", (0.11, 0.008, 0.02), roughness=0.18),
        Material("navy", (0.01, 0.022, 0.08), roughness=0.2),
        Material("olive", (0.06, 0.075, 0.025), roughness=0.2),
        Material("red", (0.45, 0.015, 0.02), roughness=0.25),
        Material("sky blue", (0.06, 0.30, 0.62), roughness=0.35),
        Material("white", (0.80, 0.79, 0.76), roughness=0.25),
        Material("gold", (0.92, 0.68, 0.32), metallic=1.0, roughness=0.25),
        Material("rose gold", (0.90, 0.58, 0.46), metallic=1.0, roughness=0.25),
        Material("silver", (0.80, 0.80, 0.80), metallic=1.0, roughness=0.25),
        Material("gunmetal", (0.18, 0.19, 0.21), metallic=1.0, roughness=0.32),
        Material("bronze", (0.36, 0.20, 0.10), metallic=1.0, roughness=0.32),
        Material("silicone", (0.85, 0.85, 0.83), opacity=0.25, roughness=0.35),
        Material("ground glass", (0.80, 0.82, 0.82), opacity=0.4, roughness=0.3),
    )
}
