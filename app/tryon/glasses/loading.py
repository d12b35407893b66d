"""From a model file or a product photo to glasses that are ready to wear."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tryon import locations
from tryon.errors import InputError
from tryon.files.checks import require_file
from tryon.files.printable import printable
from tryon.glasses import cache
from tryon.glasses.model import Glasses, MarkedSize
from tryon.glasses.sidecar import Sidecar, colourway_materials, model_name, read_sidecar
from tryon.media.kinds import PHOTO_SUFFIXES
from tryon.mesh.read import read_scene, require_model
from tryon.mesh.read.folder import ModelFolder
from tryon.mesh.read.limits import BadModel

_PHOTO_NETWORK = locations.ASSETS / "products.onnx"


def is_product_photo(path: Path) -> bool:
    """Judged by the name alone."""
    return path.suffix.lower() in PHOTO_SUFFIXES


def load_glasses(path: Path, sidecar: Sidecar | None = None) -> Glasses:
    """Aligned, labelled and light enough to draw; from the cache after the first time. Thread-safe.

    `path` is a model or a front photo. `sidecar` stands in for a model's own.
    """
    if is_product_photo(path):
        return load_photo_pair(path)
    require_model(path)
    settings = sidecar or read_sidecar(path)

    def simplified(folder: ModelFolder) -> Glasses:
        from tryon.glasses.simplifying import within_budget

        glasses = _aligned(path, settings, folder)
        return replace(glasses, parts=within_budget(glasses.parts))

    return _labelled(_cached(simplified, path, settings), path, settings)


def cached_glasses(path: Path) -> Glasses | None:
    """What `load_glasses` gives for a model, if it is in the cache; that takes a few milliseconds."""
    if is_product_photo(path):
        return None
    require_model(path)
    settings = read_sidecar(path)
    glasses = cache.read_cached(cache.cache_key(path, settings), path)
    return glasses and _labelled(glasses, path, settings)


def load_photo_pair(
    front: Path, side: Path | None = None, size: MarkedSize | None = None, width_mm: float | None = None
) -> Glasses:
    """The pair in product photos; from the cache after the first time."""
    for photo in filter(None, (front, side)):
        require_file(photo, "a product photo")

    def built(folder: ModelFolder) -> Glasses:
        from tryon.glasses.photo.pair import pair_from_photos

        return pair_from_photos(front, side, size=size, width_mm=width_mm).glasses

    settings = Sidecar(size=str(size) if size else None, width_mm=width_mm)
    return replace(_cached(built, front, settings, side, _PHOTO_NETWORK), name=model_name(front, settings))


def refuse_side_photo(model: Path, side: Path | None) -> None:
    if side:
        raise InputError(model, "a side photo goes only with a front photo", "Leave the side photo out.")


def measure_glasses(path: Path, folder: ModelFolder | None = None, sidecar: Sidecar | None = None) -> Glasses:
    """The pair that `load_glasses` gives, with every triangle of a model, read afresh."""
    if is_product_photo(path):
        return load_photo_pair(path)
    require_model(path)
    sidecar = sidecar or read_sidecar(path)
    return _labelled(_aligned(path, sidecar, folder or ModelFolder(path)), path, sidecar)


def _cached(
    make: Callable[[ModelFolder], Glasses], source: Path, sidecar: Sidecar, *others: Path | None
) -> Glasses:
    key = cache.cache_key(source, sidecar, *others)
    glasses = cache.read_cached(key, source)
    if glasses is None:
        folder = ModelFolder(source)
        glasses = make(folder)
        if cache.cache_key(source, sidecar, *others) == key:  # A designer may have saved it again meanwhile.
            cache.write_cached(key, glasses, folder)
    return glasses


def _aligned(path: Path, sidecar: Sidecar, folder: ModelFolder) -> Glasses:
    from tryon.glasses.alignment.aligner import align
    from tryon.glasses.missing_sides import with_missing_sides

    try:
        return with_missing_sides(align(read_scene(path, folder), sidecar), sidecar)
    except BadModel as error:
        raise InputError(path, str(error), error.remedy) from error


def _labelled(glasses: Glasses, path: Path, sidecar: Sidecar) -> Glasses:
    """With the sidecar's name, size, colourways and lenses. Its colourways come before the file's own."""
    own = {part.surface.material.name: part.surface.material for part in glasses.parts}
    warnings = list(glasses.warnings)
    known = set(map(str.casefold, own))
    colourways = {}
    for name, finishes in sidecar.colourways.items():
        colourways[name] = {**glasses.colourways.get(name, {}), **colourway_materials(finishes, own)}
        if finishes and known.isdisjoint(map(str.casefold, finishes)):
            warnings.append(f"The colourway {name} names none of the materials ({', '.join(own)}).")
    return replace(
        glasses,
        name=model_name(path, sidecar),
        marked=sidecar.marked,
        colourways=colourways
        | {name: each for name, each in glasses.colourways.items() if name not in colourways},
        lens_style=sidecar.lens_style.lower() if sidecar.lens_style else glasses.lens_style,
        guesses=tuple(map(printable, glasses.guesses)),
        warnings=tuple(map(printable, warnings)),
    )
