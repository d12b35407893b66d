"""The one renderer, for the window, files and thumbnails."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from tryon.caching import LruCache
from tryon.fit.lens_edges import edge_surface
from tryon.fit.seating import Placement, Seating, seat
from tryon.geometry.transforms import apply
from tryon.glasses.look import Look
from tryon.glasses.model import Glasses, Part, Role
from tryon.mesh.surface import Surface
from tryon.render.compositing import colour_matched, composite, cover
from tryon.render.draw_list import DrawList
from tryon.render.estimate.scene import SceneEstimate, SceneEstimator
from tryon.render.estimate.sensor import SHARPEST_PX, pixels_per_mm
from tryon.render.gl.meshes import GpuModel
from tryon.render.layer import Layer
from tryon.render.optics import refract
from tryon.render.passes import LARGEST_FRAMEBUFFER, Heads, Passes
from tryon.render.patch import Patch, Rectangle
from tryon.render.rehearsal import rehearsal_frame, rehearsal_looks
from tryon.render.sampling import sampling
from tryon.render.shadows import Shadow
from tryon.render.studio import staging
from tryon.render.view_uniforms import NEAREST_MM, ViewUniforms, matrix_of
from tryon.render.worn import WornPair
from tryon.tracking.face import Face, TrackedFrame
from tryon.tracking.head import average_head

_KEPT_PAIRS = 8
_SMALL_PICTURE_PX = 300
_HEAD_RADIUS_MM = 130.0


class Renderer:
    """Needs an OpenGL 3.3 core context to be current, from its making to `close`."""

    def __init__(self) -> None:
        self._passes = Passes()
        self._estimator = SceneEstimator()
        self._rehearsed = False
        self._worn: LruCache[tuple[Look, Seating, Surface | None], WornPair] = LruCache(_KEPT_PAIRS)
        self._models: LruCache[Glasses, GpuModel] = LruCache(_KEPT_PAIRS, release=self._release)
        self._edges: LruCache[Surface, GpuModel] = LruCache(_KEPT_PAIRS, release=self._release)
        self._shadows: LruCache[Look, Shadow] = LruCache(_KEPT_PAIRS, release=self._release)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for cache in (self._shadows, self._edges, self._models):
            cache.clear()
        self._passes.close()

    def reset(self) -> None:
        """Forgets the light and the ears of earlier frames, for a new source."""
        self._estimator.reset()
        self._worn.clear()

    def upload(self, look: Look) -> bool:
        """The first half of `prepare`, for a caller with little time. False if it was done already."""
        needed = look.glasses not in self._models
        if needed:
            with self._passes.drawing():
                self._model(look.glasses)
        return needed

    def prepare(self, look: Look) -> None:
        """Does the uploading and compiling that the first frame with this look would otherwise wait for.

        The first call compiles what any other pair could need, too.
        """
        with self._passes.drawing():
            if not self._rehearsed:
                self._rehearsed, tracked = True, rehearsal_frame()
                for each in rehearsal_looks(look.glasses):
                    self._patch(tracked, tracked.faces[0], each, SceneEstimator(), [])
            self._shadow(look)
            seat(look, average_head())  # Most of seating is in the pair's contours, which are kept.

    def draw(self, tracked: TrackedFrame, look: Look) -> np.ndarray:
        """A new BGR picture with the glasses on every face. A `ParsedFrame`'s masks and ears are used."""
        picture = tracked.frame.pixels.copy()
        for patch in self.patches(tracked, look):
            patch.paste(picture)
        return picture

    def patches(self, tracked: TrackedFrame, look: Look) -> list[Patch]:
        """Only the rectangles that change, farthest face first. Pasted in order, they give `draw`."""
        patches: list[Patch] = []
        with self._passes.drawing():
            for face in _farthest_first(tracked.faces):
                if patch := self._patch(tracked, face, look.worn_by(face.wearer), self._estimator, patches):
                    patches.append(patch)
        return patches

    def layer(self, tracked: TrackedFrame, face: Face, look: Look) -> tuple[Rectangle, Layer] | None:
        """The glasses on one face, seated and lit, but with no blur, shadow or covering.

        Returns the rectangle of the frame and a layer of its size, or None if nothing is in the picture.
        """
        if not _farthest_first([face]):
            return None
        estimate, scale = self._estimator.follow(tracked, face), pixels_per_mm(tracked.camera, face)
        with self._passes.drawing():
            worn = self._wear(look, face, estimate)
            if (rectangles := worn.rectangles(tracked.camera, face, estimate)) is None:
                return None
            box, heads = rectangles[0], _heads_before(face, ())
            view = ViewUniforms(tracked.camera, face.pose, box, estimate)
            size, samples = sampling(box, scale, SHARPEST_PX, still=True)
            layer = self._passes.layer(view, worn.calls, heads, size, samples)()
        return box, layer.resolved(samples, box.size)

    def thumbnail(self, look: Look, width: int, height: int) -> np.ndarray:
        """The glasses alone, in three-quarter view, as RGBA with straight alpha."""
        view = staging.THREE_QUARTER, (0, 1, 0), staging.THUMBNAIL_DISTANCE_MM
        return self._photograph(look, *view, (width, height))

    def view(
        self,
        look: Look,
        towards: Sequence[float],
        width: int,
        height: int,
        up: Sequence[float] = (0, 1, 0),
    ) -> np.ndarray:
        """As `thumbnail`, but nearly orthographic, and seen from the direction `towards`."""
        return self._photograph(look, towards, up, staging.ORTHOGRAPHIC_DISTANCE_MM, (width, height))

    def _patch(
        self, tracked: TrackedFrame, face: Face, look: Look, estimator: SceneEstimator, earlier: list[Patch]
    ) -> Patch | None:
        frame, camera, scale = tracked.frame, tracked.camera, pixels_per_mm(tracked.camera, face)
        estimate = estimator.follow(tracked, face)
        worn = self._wear(look, face, estimate)
        rectangles = worn.rectangles(camera, face, estimate)
        if rectangles is None:
            return None
        box, reach = rectangles
        view, heads = ViewUniforms(camera, face.pose, box, estimate), _heads_before(face, tracked.faces)
        softness = estimate.sensor.softness_px
        size, samples = sampling(box, scale, softness, frame.still)
        # Software OpenGL draws on other threads, so the CPU's own work goes between starting and fetching.
        fetch_layer = self._passes.layer(view, worn.calls, heads, size, samples)
        shadow_view = replace(view, rectangle=reach)
        fetch_shade = worn.shadow.cast(shadow_view, heads, worn.shadow_uniforms, scale, frame.still)

        patch = Patch(reach.x, reach.y, frame.pixels[reach.slices].copy())
        for farther in earlier:
            farther.paste(patch.pixels, patch.x, patch.y)
        covering = estimate.covering(reach)
        layer = fetch_layer().resolved(samples, box.size, softness, estimate.streak_px)
        layer = colour_matched(layer, estimate.sensor)
        shade, at = fetch_shade(), box.within(reach.x, reach.y)
        cover(layer, shade, covering, at)
        if prescription := look.adjustments.prescription:
            refract(patch, layer, view, worn.seating, face.head, prescription)
        composite(
            patch,
            shade,
            layer,
            at,
            estimate,
            frame.index,
            sharpen=size == box.size and (frame.still or samples > 2),
        )
        return patch

    def _wear(self, look: Look, face: Face, estimate: SceneEstimate) -> WornPair:
        models = [self._model(look.glasses)]
        if edges := edge_surface(look.glasses, look.adjustments.prescription, face.pd):
            models.append(self._edges.get_or_make(edges, lambda key: GpuModel([Part(key, Role.FRONT)])))
        shadow = self._shadow(look)
        seating = seat(look, face.head, estimate.ear_offsets_mm)
        return self._worn.get_or_make(
            (look, seating, edges), lambda _: WornPair(models, shadow, look, seating, face)
        )

    def _model(self, glasses: Glasses) -> GpuModel:
        return self._models.get_or_make(glasses, lambda key: GpuModel(key.parts))

    def _shadow(self, look: Look) -> Shadow:
        model = self._model(look.glasses)
        return self._shadows.get_or_make(look.unadjusted, lambda key: Shadow(self._passes, model, key))

    def _release(self, resource: GpuModel | Shadow) -> None:
        self._worn.clear()  # Any of them may refer to it.
        resource.close()

    def _photograph(
        self,
        look: Look,
        towards: Sequence[float],
        up: Sequence[float],
        distance_mm: float,
        size: tuple[int, int],
    ) -> np.ndarray:
        parts = look.glasses.parts
        points = np.vstack([part.surface.vertices for part in parts])
        placement = staging.normalising(points)
        view = staging.studio_view(apply(placement, points), towards, up, distance_mm, size)
        samples = min(max(LARGEST_FRAMEBUFFER // max(size), 1), 2 if max(size) > _SMALL_PICTURE_PX else 4)
        with self._passes.drawing():
            model = GpuModel(parts)
            calls = DrawList.of([model], look, dict.fromkeys(Role, Placement(placement)), None)
            layer = self._passes.layer(view, calls, (), size, samples)()
            model.close()
        return staging.cut_out(layer.resolved(samples, size, SHARPEST_PX))


def _farthest_first(faces: Sequence[Face]) -> list[Face]:
    """The faces that are in front of the camera."""
    in_view = (face for face in faces if face.pose.position_mm[2] < -NEAREST_MM)
    return sorted(in_view, key=lambda face: face.pose.position_mm[2])


def _heads_before(wearer: Face, faces: Sequence[Face]) -> Heads:
    """The wearer's head, and the nearer ones that may overlap it in the picture."""
    heads = [(wearer.head, np.eye(4))]
    own = wearer.pose.position_mm
    for face in _farthest_first(faces):
        other = face.pose.position_mm
        nearer = other[2] / own[2]
        if nearer < 1 and np.linalg.norm(other - own * nearer) < _HEAD_RADIUS_MM * (1 + nearer):
            heads.append((face.head, np.linalg.solve(matrix_of(wearer.pose), matrix_of(face.pose))))
    return heads
