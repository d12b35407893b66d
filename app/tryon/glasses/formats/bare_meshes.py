"""STL and PLY through trimesh, and the steps that every format read by trimesh shares."""

import io
import json
import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from tryon.glasses.formats.folder import ModelFolder
from tryon.glasses.formats.limits import MAX_TRIANGLES, MAX_VERTICES, BadModel, check_limit
from tryon.glasses.formats.phong import WHITE, plain_material
from tryon.glasses.formats.polygons import Polygons, polygon_surface
from tryon.glasses.formats.textures import Textures
from tryon.glasses.geometry import dots, unit, weld
from tryon.glasses.surface import Material, Surface, linear_from_srgb

logging.getLogger("trimesh").setLevel(logging.CRITICAL)


@contextmanager
def library_errors(kind: str) -> Iterator[None]:
    """A damaged file fails in trimesh, or in a look-up of its JSON, with any exception at all."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except BadModel:
        raise
    except json.JSONDecodeError as error:
        raise BadModel(f"this is not {kind}, or it is cut off", error.lineno) from error
    except Exception as error:
        raise BadModel(f"this is not {kind}, or it is damaged or cut off") from error


def checked_triangles(faces: np.ndarray, point_count: int) -> np.ndarray:
    triangles = np.asarray(faces).astype(np.int64)
    if triangles.size and not 0 <= triangles.min() <= triangles.max() < point_count:
        raise BadModel("a face uses a vertex that is not there")
    return triangles


def indexed_surface(
    points: np.ndarray,
    triangles: np.ndarray,
    normals: np.ndarray | None = None,
    uv: np.ndarray | None = None,
    colors: np.ndarray | None = None,
) -> Surface:
    """From values for each point. Without usable normals, they are made across points that coincide."""
    corners = triangles.ravel()
    chosen: np.ndarray | slice = slice(len(points))
    if len(points) > len(corners):
        chosen, corners = np.unique(corners, return_inverse=True)
    count = len(points[chosen])
    points = points[chosen].astype(float).reshape(count, 3)
    normals, uv, colors = (
        None if values is None else values[chosen].astype(float).reshape(count, width)
        for values, width in ((normals, 3), (uv, 2), (colors, 3))
    )
    if normals is not None and (dots(normals, normals) > 0.01).all():
        return Surface("", points, corners.reshape(-1, 3), unit(normals), uv=uv, colors=colors)
    distinct, index = weld(points) if count else (points, corners)
    per_corner = (None if values is None else values[corners] for values in (normals, uv, colors))
    return polygon_surface(Polygons(distinct, index[corners], np.full(len(corners) // 3, 3), *per_corner))


def read_stl(content: bytes, folder: ModelFolder) -> list[Surface]:
    from trimesh.exchange.stl import load_stl

    stated = int.from_bytes(content[80:84], "little")
    if b"\0" in content[:500]:
        if len(content) < 84 + 50 * stated:
            raise BadModel("this is not STL, or it is cut off", remedy="Copy or export it again.")
        check_limit(stated, MAX_TRIANGLES, "triangles")
        content = content[: 84 + 50 * stated]  # trimesh takes a file with padding for text.
    with library_errors("STL"):
        loaded = load_stl(io.BytesIO(content))
        solids = loaded.get("geometry", {"": loaded})
        check_limit(sum(len(solid["faces"]) for solid in solids.values()), MAX_TRIANGLES, "triangles")
        material = plain_material()
        return [
            replace(indexed_surface(solid["vertices"], solid["faces"]), name=str(name), material=material)
            for name, solid in solids.items()
        ]


def read_ply(content: bytes, folder: ModelFolder) -> list[Surface]:
    from trimesh.exchange.ply import load_ply

    header = content[: max(content.find(b"end_header"), 0)].decode(errors="replace")
    stated = {name: int(count) for name, count in re.findall(r"element\s+(\w+)\s+(\d{1,30})", header)}
    check_limit(stated.get("face", 0), MAX_TRIANGLES, "triangles")
    check_limit(max(stated.values(), default=0), MAX_VERTICES, "vertices")
    if "format ascii" in header and content.rstrip().count(b"\n") < header.count("\n") + sum(stated.values()):
        raise BadModel("the file is cut off", remedy="Copy or export it again.")
    with library_errors("PLY"):
        loaded = load_ply(io.BytesIO(content), fix_texture=False, skip_materials=True)
        if not len(loaded.get("faces", ())):
            return []
        surface = _ply_surface(loaded)
    material = plain_material(painted=surface.colors is not None)
    picture = re.search(r"(?i)comment\s+TextureFile\s+(.*\S)", header)
    if (
        picture
        and surface.uv is not None
        and (texture := Textures(folder).from_files([picture[1]])) is not None
    ):
        material = Material("", WHITE, texture=texture)
    return [replace(surface, material=material)]


def _ply_surface(loaded: dict) -> Surface:
    points = np.asarray(loaded["vertices"], dtype=float)
    faces = checked_triangles(loaded["faces"], len(points))
    corners, counts = faces.ravel(), np.full(len(faces), faces.shape[1])
    elements = loaded["metadata"]["_ply_raw"]

    def column(element: str, name: str) -> np.ndarray | None:
        if name not in elements[element]["properties"]:
            return None
        values = elements[element]["data"][name]
        return np.asarray(values["f1"] if values.dtype.names else values, dtype=float)

    uv = column("face", "texcoord")
    for names in (("s", "t"), ("u", "v"), ("texture_u", "texture_v")):
        if uv is None and all(name in elements["vertex"]["properties"] for name in names):
            uv = np.column_stack([column("vertex", name) for name in names])[corners]  # type: ignore[misc]
    colors = None
    if loaded.get("vertex_colors") is not None:
        colors = loaded["vertex_colors"][corners]
    elif len(loaded.get("face_colors", ())) == len(faces):
        colors = np.repeat(loaded["face_colors"], counts, axis=0)
    if colors is not None:
        colors = linear_from_srgb(colors[:, :3] / (255 if colors.dtype.kind in "iu" else 1)).reshape(
            len(corners), 3
        )
    normals = loaded.get("vertex_normals")
    distinct, index = weld(points)
    return polygon_surface(
        Polygons(
            distinct,
            index[corners],
            counts,
            None if normals is None else np.asarray(normals, dtype=float)[corners],
            uv.reshape(-1, 2) if uv is not None and uv.size == 2 * len(corners) else None,
            colors,
        )
    )
