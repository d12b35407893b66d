"""VRML97 and VRML 1.0, plain or gzipped: text to tokens, to nodes, to placed surfaces."""

from tryon.glasses.formats.folder import ModelFolder
from tryon.glasses.formats.limits import refuse_utf16
from tryon.glasses.formats.vrml.parser import Library
from tryon.glasses.formats.vrml.scene import scene_surfaces
from tryon.glasses.surface import Surface


def read_vrml(content: bytes, folder: ModelFolder) -> list[Surface]:
    refuse_utf16(content)
    return scene_surfaces(Library(folder).parse(content).root, folder)
