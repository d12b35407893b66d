"""The one renderer, for the window, files and thumbnails."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tryon.glasses.finishes import LENS_STYLES
from tryon.glasses.look import Look
from tryon.glasses.model import Glasses, Part, Role
from tryon.glasses.seating import Seating, moved, seat
from tryon.glasses.surface import Scene
from tryon.render import studio
from tryon.render.compositing import composite, soften
from tryon.render.conditions import ConditionsFollower
from tryon.render.meshes import Model
from tryon.render.optics import refract
from tryon.render.passes import LARGEST_CANVAS, Passes, Subject
from tryon.render.resources import Store
from tryon.render.sensor import pixels_per_mm
from tryon.render.shadows import REACH_MM, Shadow
from tryon.render.shot import NEAREST_MM, Rectangle, Shot
from tryon.tracking.face import Face, TrackedFrame
from tryon.tracking.head import average_head

_KEPT_PAIRS = 12
_FADE_MM = (14.0, -4.0)
"""The sides go into the hair and behind the ear between these distances before its top."""
_LIVE_SAMPLES_PER_MM = 3.0
_LIVE_PIXELS_PER_MM = 3.0
"""Video of a larger face is never sharp to the pixel, so its glasses are drawn this size and enlarged."""
_STILL_SAMPLES_PER_MM = 8.0
_MOST_SAMPLES = 6
_BLUR_PX = 2
_LARGEST_AREA = 6e6


@dataclass(frozen=True, eq=False)
class Patch:
    """New BGR pixels for a rectangle of a frame."""

    x: int
    y: int
    pixels: np.ndarray

    def paste(self, picture: np.ndarray, x: int = 0, y: int = 0) -> None:
        """Writes what falls on `picture`, whose top-left pixel is the frame's (x, y)."""
        left, top = self.x - x, self.y - y
        target = picture[max(top, 0) :, max(left, 0) :]
        source = self.pixels[max(-top, 0) :, max(-left, 0) :]
        height, width = map(min, target.shape[:2], source.shape[:2])
        target[:height, :width] = source[:height, :width]


class Renderer:
    """Needs an OpenGL 3.3 core context to be current, from its making to `close`."""

    def __init__(self) -> None:
        self._passes = Passes()
        self._conditions = ConditionsFollower()
        self._models: Store[Glasses, Model] = Store(lambda glasses: Model(glasses.parts), _KEPT_PAIRS)
        self._shadows: Store[Look, Shadow] = Store(
            lambda look: Shadow(self._passes, self._subject(look)), _KEPT_PAIRS
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for owned in (self._shadows, self._models, self._passes):
            owned.close()

    def reset(self) -> None:
        """Forgets the light of earlier frames, for a new source."""
        self._conditions.reset()

    def prepare(self, look: Look) -> None:
        """Does the uploading and compiling that the first frame with this look would otherwise wait for."""
        seat(look, average_head())
        with self._passes.drawing():
            self._shadow(look)

    def draw(self, tracked: TrackedFrame, look: Look) -> np.ndarray:
        """A new BGR picture with the glasses on every face."""
        picture = tracked.frame.pixels.copy()
        for patch in self.patches(tracked, look):
            patch.paste(picture)
        return picture

    def patches(self, tracked: TrackedFrame, look: Look) -> list[Patch]:
        """Only the rectangles that change, farthest face first. Pasted in order, they give `draw`."""
        patches: list[Patch] = []
        with self._passes.drawing():
            for face in sorted(tracked.faces, key=lambda face: face.pose.position_mm[2]):
                if patch := self._patch(tracked, face, look, patches):
                    patches.append(patch)
        return patches

    def thumbnail(self, look: Look, width: int, height: int) -> np.ndarray:
        """The glasses alone, in three-quarter view, as RGBA with straight alpha."""
        view = studio.THREE_QUARTER, (0, 1, 0), studio.THUMBNAIL_DISTANCE_MM
        return self._photograph(look, *view, (width, height))

    def view(
        self,
        shown: Look | Scene,
        towards: Sequence[float],
        width: int,
        height: int,
        up: Sequence[float] = (0, 1, 0),
    ) -> np.ndarray:
        """As `thumbnail`, but nearly orthographic, and seen from the direction `towards`."""
        return self._photograph(shown, towards, up, studio.ORTHOGRAPHIC_DISTANCE_MM, (width, height))

    def _patch(self, tracked: TrackedFrame, face: Face, look: Look, earlier: list[Patch]) -> Patch | None:
        if not -face.pose.position_mm[2] > NEAREST_MM:
            return None
        frame, scale = tracked.frame, pixels_per_mm(tracked.camera, face)
        seating = seat(look, face.head)
        subject = self._subject(look, seating)
        fade = seating.ears_mm[:, 2].mean() + _FADE_MM
        points = np.vstack(
            [moved(subject.placements[role], hull) for role, hull in subject.model.hulls.items()]
        )
        points[:, 2] = np.maximum(points[:, 2], fade[1])
        points = face.pose.to_camera(points)
        points[:, 2] = np.minimum(points[:, 2], -NEAREST_MM)
        outline = tracked.camera.project(points)
        reach = Rectangle.around(outline, REACH_MM * scale + _BLUR_PX, tracked.camera)
        box = Rectangle.around(outline, scale + _BLUR_PX, tracked.camera)
        if box is None or reach is None:
            return None

        conditions = self._conditions.follow(tracked, face)
        shot = Shot(tracked.camera, face.pose, box, conditions.light, tuple(fade))
        shade = self._shadow(look).cast(replace(shot, rectangle=reach), face.head, seating, scale)
        layer = self._passes.layer(shot, subject, face.head, *_resolution(box, scale, frame.still))
        layer = soften(layer, conditions.sensor.softness_px, (box.width, box.height))

        pixels = frame.pixels[reach.slices].copy()
        for patch in earlier:
            patch.paste(pixels, reach.x, reach.y)
        if any(look.sphere_dioptres):
            refract(pixels, layer, shot, seating, face.head, look.sphere_dioptres, (reach.x, reach.y))
        composite(pixels, shade, layer, box.within(reach), conditions, frame.index)
        return Patch(reach.x, reach.y, pixels)

    def _subject(self, look: Look, seating: Seating | None = None) -> Subject:
        placements = {role: seating.placement(role) if seating else np.eye(4) for role in Role}
        return Subject(self._models[look.glasses], placements, look.material, look.lens)

    def _shadow(self, look: Look) -> Shadow:
        return self._shadows[Look(look.glasses, look.colourway, look.lens_style)]

    def _photograph(
        self,
        shown: Look | Scene,
        towards: Sequence[float],
        up: Sequence[float],
        distance_mm: float,
        size: tuple[int, int],
    ) -> np.ndarray:
        if isinstance(shown, Look):
            parts, material, lens = shown.glasses.parts, shown.material, shown.lens
        else:
            parts = tuple(Part(surface, Role.FRONT) for surface in shown.surfaces)
            material, lens = lambda own: own, LENS_STYLES["clear"]
        points = np.vstack([part.surface.vertices for part in parts])
        placement = studio.normalising(points)
        shot = studio.studio_shot(moved(placement, points), towards, up, distance_mm, size)
        samples = min(max(LARGEST_CANVAS // max(size), 1), 3)
        with self._passes.drawing():
            model = Model(parts)
            subject = Subject(model, dict.fromkeys(Role, placement), material, lens)
            layer = self._passes.layer(shot, subject, None, size, samples)
            model.close()
        return studio.cut_out(layer)


def _resolution(box: Rectangle, pixels_per_mm: float, still: bool) -> tuple[tuple[int, int], int]:
    """The size at which to draw a rectangle, and the samples along each side of its pixels."""
    wanted = _STILL_SAMPLES_PER_MM if still else _LIVE_SAMPLES_PER_MM
    samples = min(max(math.ceil(wanted / pixels_per_mm), 2), _MOST_SAMPLES)
    shrink = min(
        1.0 if still else _LIVE_PIXELS_PER_MM / pixels_per_mm,
        LARGEST_CANVAS / max(box.width, box.height) / samples,
        math.sqrt(_LARGEST_AREA / (box.width * box.height)) / samples,
        1.0,
    )
    return (max(int(box.width * shrink), 1), max(int(box.height * shrink), 1)), samples
