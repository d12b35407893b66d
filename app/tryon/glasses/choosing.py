"""Turns choices typed by name into a look."""

from collections.abc import Collection

from tryon.errors import InputError
from tryon.glasses.finishes import LENS_STYLES
from tryon.glasses.look import SPHERE_RANGE, Look
from tryon.glasses.model import Glasses


def choose_look(
    glasses: Glasses, colourway: str | None, lens_style: str | None, sphere_dioptres: tuple[float, float]
) -> Look:
    weakest, strongest = SPHERE_RANGE
    for power in sphere_dioptres:
        if not weakest <= power <= strongest:
            remedy = f"Give {weakest:+g} to {strongest:+g} dioptres."
            raise InputError(f"{power:+g}", "this sphere power cannot be shown", remedy)
    return Look(
        glasses,
        _one_of(glasses.colourways, colourway, f"{glasses.name} has no such colourway"),
        _one_of(LENS_STYLES, lens_style, "there are no such lenses"),
        sphere_dioptres=sphere_dioptres,
    )


def _one_of(names: Collection[str], typed: str | None, cause: str) -> str | None:
    if typed is None:
        return None
    for name in names:
        if name.casefold() == typed.casefold():
            return name
    raise InputError(typed, cause, f"Choose from: {', '.join(names)}." if names else "Leave the choice out.")
