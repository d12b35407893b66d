"""Writes surfaces in glasses space as OBJ with MTL, VRML97 or GLB."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tryon.glasses.surface import Material, Surface

Files = dict[Path, bytes]
_METRES_PER_MM = 0.001
_SHEEN = 0.23
"""The 4% that a plastic reflects, in sRGB."""


def _obj(surfaces: Sequence[Surface], path: Path) -> Files:
    # A space in the name would make it two libraries.
    library = path.with_name("-".join(path.stem.split()) + ".mtl")
    lines = ["# Millimetres; y is up and z is away from the face.", f"mtllib {library.name}"]
    first = 1
    for surface in surfaces:
        lines += [f"o {surface.name}", f"usemtl {surface.material.name}", "s 1"]
        lines += [f"v {row}" for row in _rows(surface.vertices)]
        lines += [f"vn {row}" for row in _rows(surface.normals)]
        lines += [f"f {a}//{a} {b}//{b} {c}//{c}" for a, b, c in (surface.triangles + first).tolist()]
        first += len(surface.vertices)
    materials = {surface.material.name: surface.material for surface in surfaces}
    return {library: _text([line for each in materials.values() for line in _mtl(each)]), path: _text(lines)}


def _mtl(material: Material) -> list[str]:
    diffuse, specular = _colors(material)
    return [
        f"newmtl {material.name}",
        f"Kd {diffuse}",
        f"Ks {specular}",
        f"Ns {1000 * (1 - material.roughness) ** 2:.0f}",
        f"d {material.opacity:.3g}",
        f"Pr {material.roughness:.3g}",
        f"Pm {material.metallic:.3g}",
        "illum 2",
    ]


def _vrml(surfaces: Sequence[Surface], path: Path) -> Files:
    lines = ["#VRML V2.0 utf8", "Transform {", "scale" + f" {_METRES_PER_MM}" * 3, "children ["]
    defined = set()
    for surface in surfaces:
        material = surface.material
        diffuse, specular = _colors(material)
        definition = (
            f"DEF {material.name} Material {{ diffuseColor {diffuse} specularColor {specular} "
            f"shininess {1 - material.roughness:.3g} transparency {1 - material.opacity:.3g} }}"
        )
        shared = f"USE {material.name}" if material.name in defined else definition
        lines += [
            f"DEF {surface.name} Shape {{",
            f"appearance Appearance {{ material {shared} }}",
            "geometry IndexedFaceSet {",
            *("coord Coordinate { point [", *_rows(surface.vertices), "] }"),
            *("normal Normal { vector [", *_rows(surface.normals), "] }"),
            *("coordIndex [", *(f"{a} {b} {c} -1" for a, b, c in surface.triangles.tolist()), "]"),
            "} }",
        ]
        defined.add(material.name)
    return {path: _text([*lines, "] }"])}


def _glb(surfaces: Sequence[Surface], path: Path) -> Files:
    import trimesh

    scene = trimesh.Scene()
    for surface in surfaces:
        material = surface.material
        pbr = trimesh.visual.material.PBRMaterial(
            name=material.name,
            baseColorFactor=[*map(float, material.color), float(material.opacity)],
            metallicFactor=material.metallic,
            roughnessFactor=material.roughness,
            alphaMode="BLEND" if material.opacity < 1 else "OPAQUE",
        )
        mesh = trimesh.Trimesh(
            surface.vertices * _METRES_PER_MM,
            surface.triangles,
            vertex_normals=surface.normals,
            visual=trimesh.visual.TextureVisuals(material=pbr),
            process=False,
        )
        scene.add_geometry(mesh, node_name=surface.name, geom_name=surface.name)
    return {path: scene.export(file_type="glb", include_normals=True)}


def _colors(material: Material) -> tuple[str, str]:
    """Diffuse and specular, in sRGB; a metal's highlights have its own colour."""
    linear = np.array(material.color)
    diffuse = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    first, second = _rows(np.array([diffuse, diffuse if material.metallic else [_SHEEN] * 3]), 3)
    return first, second


def _rows(values: np.ndarray, decimals: int = 2) -> list[str]:
    # Adding zero turns -0 into 0.
    return [f"{x:g} {y:g} {z:g}" for x, y, z in (values.round(decimals) + 0.0).tolist()]


def _text(lines: list[str]) -> bytes:
    return "\n".join([*lines, ""]).encode(errors="surrogateescape")


ENCODERS = {".obj": _obj, ".wrl": _vrml, ".vrml": _vrml, ".glb": _glb}
"""Each gives the contents of the mesh file at a path, and of any files that go with it."""
