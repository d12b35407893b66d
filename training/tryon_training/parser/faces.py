"""Cuts a tile from each photo of a face, where the shipped tracker puts it."""

import csv
import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from pathlib import Path

import cv2
import numpy as np

from tryon.errors import InputError
from tryon.files.checks import require_file
from tryon.files.text import decode_text
from tryon.geometry.camera import Camera
from tryon.media.photo import read_photo
from tryon.parsing.band import Band, ear_centres
from tryon.progress import with_progress
from tryon.tracking.face import Face
from tryon.tracking.options import TrackingOptions
from tryon.tracking.tracker import open_tracker
from tryon_training.datasets.labels import list_photos
from tryon_training.parser.packs import TILE_SIZE, UNKNOWN, encode_image, tile_around, write_pack
from tryon_training.parser.split import split_of

log = logging.getLogger(__name__)

_QUALITY = 84
_LEAST_WIDTH = 110
"""A tile with fewer pixels across it teaches only blur."""


def read_wearers(table: Path) -> dict[Path, bool]:
    """Who wears glasses: all in a folder, or as the columns `image` and `wears_glasses` of a CSV file say.

    The photos lie beside the table, or in the folder that starts its name: mtfl/ for mtfl_points.csv.
    """
    if table.is_dir():
        return {photo.resolve(): True for photo in list_photos(table)}
    folder = table.parent / table.stem.split("_")[0]
    folder = folder if folder.is_dir() else table.parent
    stated = _column(table, "wears_glasses", ("0", "1"), "who wears glasses")
    return {(folder / image).resolve(): wears == "1" for image, wears in stated.items()}


def read_lenses(table: Path) -> dict[str, str]:
    """Each photo's lenses by "folder/name", from the columns `image` and `lenses` of a CSV file."""
    return _column(table, "lenses", ("clear", "dark", "unsure"), "whose lenses are dark")


def _column(table: Path, name: str, values: tuple[str, ...], subject: str) -> dict[str, str]:
    require_file(table, "a CSV file")
    lines = [line for line in decode_text(table.read_bytes()).splitlines() if line.strip(" ,")]
    try:
        rows = csv.DictReader(lines[1:], lines[0].lower().replace(" ", "").split(","))
        return {row["image"].strip(): values[values.index(row[name].strip().lower())] for row in rows}
    except (KeyError, ValueError, AttributeError, IndexError, csv.Error) as error:
        remedy = f"Start with the header image,{name} and give {' or '.join(values)} for each photo."
        raise InputError(table, f"it does not say {subject}", remedy) from error


def cut_faces(folders: Sequence[Path], wearers: Mapping[Path, bool], hold_out: bool, output: Path) -> None:
    """Writes a pack of the largest face in each photo. Points in it run from -1 to 1 across a tile."""
    photos = [
        (index, photo.resolve()) for index, folder in enumerate(folders) for photo in list_photos(folder)
    ]
    photos = [(index, photo) for index, photo in photos if not hold_out or split_of(photo) == "train"]
    tracker = open_tracker(TrackingOptions())
    tiles, columns = [], defaultdict(list)
    for index, photo in with_progress(photos, "Cutting faces", len(photos)):
        try:
            tracked = tracker.track(read_photo(photo))
        except InputError as error:
            log.warning("%s", error)
            continue
        if not tracked.faces:
            continue
        face = tracked.faces[0]
        tile = tile_around(Band.on(face, tracked.camera))
        if tile.width < _LEAST_WIDTH:
            continue
        scale = min(tile.width / TILE_SIZE[0] * 1.1, 1.0)
        size = round(TILE_SIZE[0] * scale), round(TILE_SIZE[1] * scale)
        tiles.append(encode_image(_sharp_cut(tile, tracked.frame.pixels, size), _QUALITY))
        row = {"paths": str(photo), "folders": index, "wears": int(wearers.get(photo, UNKNOWN))}
        for name, value in (row | geometry_in(face, tracked.camera, tile)).items():
            columns[name].append(value)
    if not tiles:
        raise InputError(folders[0], "no face was found in these photos", "Give portraits.")
    write_pack(output, {"tiles": tiles}, **columns)


def _sharp_cut(tile: Band, pixels: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Small photos have no detail to spare for a bilinear warp."""
    if tile.width > 1.3 * size[0]:
        return tile.cut(pixels, size)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(pixels, tile.to_frame(size), size, None, flags, cv2.BORDER_REPLICATE)


def geometry_in(face: Face, camera: Camera, tile: Band) -> dict[str, np.ndarray]:
    """A face's row of a pack: where its tile lies, its upright rotation, and its pupils and ears."""
    to_tile = cv2.invertAffineTransform(tile.to_frame(TILE_SIZE))

    def in_tile(points: np.ndarray) -> np.ndarray:
        return ((points @ to_tile[:, :2].T + to_tile[:, 2] + 0.5) / TILE_SIZE * 2 - 1).astype(np.float32)

    cos, sin = np.cos(tile.roll), np.sin(tile.roll)
    upright = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    return {
        "places": np.array(astuple(tile), np.float32),
        "rotations": (upright @ face.pose.sight_axes.T @ face.pose.rotation).astype(np.float32),
        "pupils": in_tile(face.pupils),
        "ears": in_tile(ear_centres(face, camera)),
    }
