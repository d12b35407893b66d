"""All that drawing needs of the picture around each face, worked out once a frame and followed in video."""

import math
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from tryon.geometry.camera import Camera
from tryon.media.frame import Frame
from tryon.parsing.result import Covering, FaceParse, ParsedFrame
from tryon.render.estimate import motion
from tryon.render.estimate.ears import EarSights
from tryon.render.estimate.lighting import STUDIO, Light, estimate_light
from tryon.render.estimate.outline import KNOTS_MM, estimate_outline
from tryon.render.estimate.sensor import Sensor, estimate_sensor, pixels_per_mm
from tryon.render.estimate.surroundings import (
    as_texture,
    cut_backdrop,
    estimate_surroundings,
    light_tent,
)
from tryon.render.patch import Rectangle
from tryon.tracking.face import Face, TrackedFrame

_SETTLING_SECONDS = 0.35
_LOOK_EVERY_SECONDS = 0.25
_FORGET_SECONDS = 1.0
_OTHER_PAIRS_MM = 6.0
_WHITE = np.full((128, 128, 4), 240, np.uint8)

Estimate = TypeVar("Estimate", bound="Light | Sensor | SceneEstimate")


@dataclass(frozen=True, eq=False)
class SceneEstimate:
    """For one face in one frame. What not every pair needs is worked out when it is first asked for."""

    light: Light
    sensor: Sensor
    surroundings: np.ndarray
    """See `estimate_surroundings`."""
    streak_px: np.ndarray = field(default_factory=lambda: np.zeros(2))
    """(2,): how far the face moved while the shutter was open."""
    ear_offsets_mm: np.ndarray = field(default_factory=lambda: np.zeros((2, 3)))
    """See `seating.seat`."""
    outline_mm: np.ndarray = field(default_factory=lambda: np.zeros(len(KNOTS_MM)))
    """See `estimate_outline`."""
    source: tuple[np.ndarray, Camera, Face] | None = None
    """The frame's pixels, and the face in them; None in the studio."""
    parse: FaceParse | None = None

    @cached_property
    def sphere_map(self) -> np.ndarray:
        return as_texture(self.surroundings)

    @cached_property
    def backdrop(self) -> np.ndarray:
        return cut_backdrop(*self.source) if self.source else _WHITE

    def covering(self, area: Rectangle) -> Covering:
        """What hides the glasses in a rectangle of the frame. It is kept, with a margin for other pairs."""
        if self.parse is None or self.source is None:
            return Covering(None, None)
        pixels, camera, face = self.source
        whole = next((each for each in self._coverings if each.holds(area)), None)
        if whole is None:
            whole = area.grown(round(_OTHER_PAIRS_MM * pixels_per_mm(camera, face)), camera)
            self._coverings[whole] = self.parse.covering(pixels, whole.x, whole.y, *whole.size)
        kept, part = self._coverings[whole], area.within(whole.x, whole.y).slices
        return Covering(*(None if mask is None else mask[part].copy() for mask in (kept.front, kept.sides)))

    @cached_property
    def _coverings(self) -> dict[Rectangle, Covering]:
        return {}


STUDIO_SCENE = SceneEstimate(STUDIO, Sensor(), light_tent())


@dataclass(frozen=True, eq=False)
class _Followed:
    frame: Frame
    face: Face
    shown: SceneEstimate
    measured: SceneEstimate
    measured_at: float
    ears: EarSights
    place_px: np.ndarray
    exposure_seconds: float = motion.USUAL_EXPOSURE_SECONDS


class SceneEstimator:
    def __init__(self) -> None:
        self._faces: dict[int, _Followed] = {}

    def reset(self) -> None:
        self._faces.clear()

    def follow(self, tracked: TrackedFrame, face: Face) -> SceneEstimate:
        """Time, not the number of calls, moves the result, so a frame may be drawn many times."""
        frame = tracked.frame
        parse = tracked.parses.get(face.id) if isinstance(tracked, ParsedFrame) else None
        source, now = (frame.pixels, tracked.camera, face), frame.time
        self._faces = {key: each for key, each in self._faces.items() if _leads_to(each.frame, frame)}
        past = self._faces.get(face.id)
        if past and past.frame is frame and past.face is face and past.shown.parse is parse:
            return past.shown
        place = tracked.camera.project(face.pose.position_mm)
        if past is None or now == past.frame.time:
            first, ears = _measure(
                tracked, face, parse, past.ears if past and not frame.still else EarSights()
            )
            self._faces[face.id] = _Followed(frame, face, first, first, now, ears, place)
            return first

        measured, measured_at, ears = past.measured, past.measured_at, past.ears
        if now - measured_at >= _LOOK_EVERY_SECONDS:
            (measured, ears), measured_at = _measure(tracked, face, parse, ears), now
        interval = now - past.frame.time
        velocity = (place - past.place_px) / interval
        exposure = motion.learn_exposure(*source, velocity, interval, past.exposure_seconds)
        streak, longest = velocity * exposure, motion.LONGEST_STREAK_MM * pixels_per_mm(tracked.camera, face)
        step = 1 - math.exp(-interval / _SETTLING_SECONDS)
        shown = replace(
            _towards(past.shown, measured, step),
            streak_px=streak * (longest / max(math.hypot(*streak), longest)),
            source=source,
            parse=parse,
        )
        self._faces[face.id] = _Followed(frame, face, shown, measured, measured_at, ears, place, exposure)
        return shown


def _leads_to(earlier: Frame, frame: Frame) -> bool:
    """Whether what was learnt from one frame still holds for another. A photo stands alone."""
    if earlier.still or frame.still:
        return earlier is frame
    return 0 <= frame.time - earlier.time <= _FORGET_SECONDS


def _measure(
    tracked: TrackedFrame, face: Face, parse: FaceParse | None, ears: EarSights
) -> tuple[SceneEstimate, EarSights]:
    """What one frame shows, and the sights of the ears with this frame's added."""
    camera = tracked.camera
    source = tracked.frame.pixels, camera, face
    # Erasing smooths some edges and makes others, so the camera is judged by what it gave.
    raw = tracked.raw if isinstance(tracked, ParsedFrame) else tracked.frame
    light = estimate_light(*source)
    ears = ears.with_ears(parse.ears, face, camera) if parse else ears
    estimate = SceneEstimate(
        light,
        estimate_sensor(raw.pixels, camera, face),
        estimate_surroundings(*source, light),
        ear_offsets_mm=ears.offsets(face),
        outline_mm=estimate_outline(*source),
        source=source,
        parse=parse,
    )
    return estimate, ears


def _towards(start: Estimate, end: Estimate, step: float) -> Estimate:
    """Moves every number and array in a dataclass, and in those within it, a share of the way."""

    def between(first: Any, last: Any) -> Any:
        if isinstance(last, Light | Sensor):
            return _towards(first, last, step)
        return first + step * (last - first) if isinstance(last, float | np.ndarray) else last

    return type(end)(*(between(getattr(start, each.name), getattr(end, each.name)) for each in fields(end)))
