"""Builds or copies one variant into a folder, and measures it. It runs in a worker process."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from tryon.errors import InputError
from tryon.geometry.colour import Color
from tryon.geometry.vectors import lengths
from tryon.glasses.catalogue.copying import copy_file, copy_model, store_built
from tryon.glasses.code_digest import alignment_code_digest
from tryon.glasses.loading import is_product_photo, load_glasses, measure_glasses
from tryon.glasses.look import Look
from tryon.glasses.model import NOT_GLASSES, Glasses, MarkedSize, PairWidths, Role
from tryon.language import _, set_language
from tryon.mesh.read.folder import ModelFolder
from tryon.mesh.surface import linear_texels
from tryon.mesh.triangles import area_vectors
from tryon.shop.sources import VariantSource

_SUN_TRANSMISSION = 0.7
"""Lenses that pass less of the light than this are sunglasses."""


@dataclass(frozen=True)
class Built:
    fields: dict[str, Any]
    """Of its `ListedVariant`, with files named from the folder above the one that was filled."""
    looks: dict[str | None, tuple[Color, bool]]
    """The front's colour and whether the lenses are tinted, by colourway; None is the default one."""
    material: str | None
    warnings: tuple[str, ...]


def build_variant(source: VariantSource, folder: Path, language: str) -> Built:
    """Raises InputError for a photo or model that gives no pair, and OSError if it can't be stored."""
    set_language(language)
    build = _from_photos if is_product_photo(source.front) else _from_model
    model, glasses, files, material = build(source, folder)
    fields = {
        "file": f"{folder.name}/{model.name}",
        "size": str(glasses.marked) if glasses.marked else None,
        "widths": PairWidths.of(glasses),
        "measured_by": alignment_code_digest(),
        "given_size": source.size,
        "given_width_mm": source.width_mm,
        "front_photo": None,
        "side_photo": None,
        "missing_files": (),
    }
    warnings = glasses.warnings
    if source.lens_width_mm:
        warnings += (_("The size gives only the lens's width, so the bridge is measured on the pair."),)
    looks = {name: _appearance(Look(glasses, name)) for name in (None, *glasses.colourways)}
    return Built(fields | files, looks, material, warnings)


def _from_photos(source: VariantSource, folder: Path) -> tuple[Path, Glasses, dict[str, Any], str | None]:
    from tryon.glasses.photo.pair import pair_from_photos

    size, warnings = source.marked, []
    if source.lens_width_mm:
        size = _with_bridge(source.lens_width_mm, pair_from_photos(source.front).glasses)
    try:
        pair = pair_from_photos(source.front, source.side, size=size, width_mm=source.width_mm)
    except InputError as error:
        if not source.side or error.source != source.side:
            raise
        message = _("The side photo is not used: {cause}.")
        warnings.append(message.format(cause=error.cause.rstrip(".")))
        pair = pair_from_photos(source.front, size=size, width_mm=source.width_mm)
    model = store_built(pair.glasses, folder)
    load_glasses(model)  # It is then in the cache, and the first customer to choose it doesn't wait.
    files = {}
    for view, photo in (("front", source.front), ("side", source.side)):
        if photo:
            copy_file(photo, folder / view / photo.name)
            files[f"{view}_photo"] = f"{folder.name}/{view}/{photo.name}"
    glasses = replace(pair.glasses, warnings=(*pair.glasses.warnings, *warnings))
    return model, glasses, files, str(pair.construction)


def _from_model(source: VariantSource, folder: Path) -> tuple[Path, Glasses, dict[str, Any], None]:
    sized = source
    if source.lens_width_mm:
        size = _with_bridge(source.lens_width_mm, measure_glasses(source.front))
        sized = replace(source, size=str(size) if size else None)
    originals = ModelFolder(source.front)
    model = copy_model(source.front, sized.sidecar(), folder, originals)
    glasses = load_glasses(model)
    if any(warning.startswith(NOT_GLASSES) for warning in glasses.warnings):
        remedy = _("Give a model of the whole pair, put together.")
        raise InputError(source.front, _("this does not look like glasses"), remedy)
    missing = tuple(lookup for lookup, found in originals.lookups.items() if not found)
    return model, glasses, {"missing_files": missing}, None


def _with_bridge(lens_width_mm: float, glasses: Glasses) -> MarkedSize | None:
    """The marking of `glasses` when its lenses have this width; None if it has no lenses to measure."""
    lens, bridge = glasses.measured.lens_width_mm, glasses.measured.bridge_mm
    return (
        MarkedSize(lens_width_mm, max(round(lens_width_mm * bridge / lens), 1)) if lens and bridge else None
    )


def _appearance(look: Look) -> tuple[Color, bool]:
    """The mean colour of the front's largest part, in linear light, and whether the lenses are tinted."""
    fronts = [part.surface for part in look.glasses.parts if part.role is Role.FRONT]
    fronts = fronts or [part.surface for part in look.glasses.parts]
    areas = [lengths(area_vectors(surface.vertices, surface.triangles)) for surface in fronts]
    surface, area = max(zip(fronts, areas, strict=True), key=lambda pair: pair[1].sum())
    material = look.material(surface.material)
    paint = np.tile(material.color, (len(area), 1)).astype(float)
    if surface.colors is not None:
        paint *= surface.colors[surface.triangles].mean(axis=1)
    if material.texture is not None and surface.uv is not None:
        paint *= linear_texels(material.texture, surface.uv[surface.triangles].mean(axis=1))[:, :3]
    red, green, blue = np.average(paint, axis=0, weights=area + 1e-12).round(4).tolist()
    return (red, green, blue), float(np.mean(look.lens.top)) < _SUN_TRANSMISSION
