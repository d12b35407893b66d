"""Runs the network on each tracked face, and steadies its answers over a video."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from tryon.geometry.camera import Camera
from tryon.locations import ASSETS
from tryon.media.frame import Frame
from tryon.parsing import erasing, masks
from tryon.parsing.band import MASK_SIZE, Band, ear_centres
from tryon.parsing.network import KINDS, MASKS, MIDDLE, OBJECTS, BandReader, BandReading
from tryon.parsing.result import Ear, FaceParse, OwnGlasses
from tryon.tracking.face import Face, TrackedFrame

NETWORK = ASSETS / "parser.onnx"

_ON_ITS_MASKS = Band((MASK_SIZE[0] - 1) / 2, (MASK_SIZE[1] - 1) / 2, MASK_SIZE[0], 0.0)
"""A band whose frame is one of its own masks."""
_WEARING = 0.85
"""The chance from which a face is taken to wear glasses. Deep wrinkles, or dim light, can come near it."""
_SURE = 0.8
"""The chance at which a face in video is taken to have put glasses on, or taken them off."""
_KIND_SECONDS = 0.12
_CHANGE_CELL = 4
_STEADY_WEIGHT = 0.25
_MOVED = 0.35
"""Changes are in units of the band's contrast. At this much, nothing of the earlier answer is kept."""
_REUSE: dict[OwnGlasses, tuple[float, float]] = {
    "clear": (0.22, 0.11),
    "none": (0.6, 0.15),
    "dark": (0.6, 0.15),
}
"""The most change anywhere in the band, and the most seconds, for which an answer is used again."""


class FaceParser:
    """Give it frames in order, from one thread. A photo stands alone."""

    def __init__(self, network: Path = NETWORK) -> None:
        self._reader = BandReader(network)
        self._followers: dict[int, _FaceFollower] = {}
        erasing.warm_up()

    def reset(self) -> None:
        """Forgets earlier frames, for a new source."""
        self._followers = {}

    def parse(self, tracked: TrackedFrame) -> Mapping[int, FaceParse]:
        """A parse of each face, by its id."""
        earlier = {} if tracked.frame.still else self._followers
        self._followers = {
            face.id: earlier.get(face.id) or _FaceFollower(self._reader) for face in tracked.faces
        }
        parses = {
            face.id: self._followers[face.id].parse(tracked.frame, tracked.camera, face)
            for face in tracked.faces
        }
        if tracked.frame.still:
            self.reset()
        return parses


class _FaceFollower:
    """One face over time. The band moves with the head, so most of it looks the same from frame to frame."""

    def __init__(self, reader: BandReader) -> None:
        self._reader = reader
        self._last: tuple[BandReading, FaceParse] | None = None
        self._grey = np.zeros(MASK_SIZE[::-1], np.uint8)
        self._read_at = 0.0

    def parse(self, frame: Frame, camera: Camera, face: Face) -> FaceParse:
        band = Band.on(face, camera)
        image = band.cut(frame.pixels)
        grey = cv2.resize(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), MASK_SIZE, interpolation=cv2.INTER_AREA)
        elapsed = frame.time - self._read_at
        if self._last is None or elapsed < 0:
            reading = self._reader.read(image)
            if frame.still:
                reading = _mean_of(reading, self._reader.read(cv2.flip(image, 1)).mirrored())
            kind = _likeliest(reading.kinds)
        else:
            earlier, parse = self._last
            change = cv2.blur(cv2.absdiff(grey, self._grey), (_CHANGE_CELL,) * 2) / np.float32(
                earlier.contrast
            )
            most_change, most_seconds = _REUSE[parse.own_glasses]
            if elapsed < most_seconds and change.max() < most_change * (
                0.5 if parse.over_front is not None else 1
            ):
                return _moved(parse, band)
            reading = _steadied(self._reader.read(image), earlier, change, elapsed)
            kind = (
                _likeliest(reading.kinds)
                if reading.kinds[KINDS.index(parse.own_glasses)] < 1 - _SURE
                else parse.own_glasses
            )
        parse = _interpreted(reading, kind, band, face, camera)
        self._last, self._grey, self._read_at = (reading, parse), grey, frame.time
        return parse


def _likeliest(kinds: np.ndarray) -> OwnGlasses:
    none, clear, dark = kinds.tolist()
    return "none" if none > 1 - _WEARING else "clear" if clear > dark else "dark"


def _mean_of(one: BandReading, other: BandReading) -> BandReading:
    return replace(one, planes=(one.planes + other.planes) / 2, kinds=(one.kinds + other.kinds) / 2)


def _steadied(new: BandReading, earlier: BandReading, change: np.ndarray, seconds: float) -> BandReading:
    """Averages the answers where the picture has stayed the same, and takes the new one where it has not."""
    weight = np.minimum(
        _STEADY_WEIGHT + cv2.dilate(change, np.ones((3, 3), np.uint8)) * ((1 - _STEADY_WEIGHT) / _MOVED), 1
    )
    planes = new.planes - earlier.planes
    planes *= weight
    planes += earlier.planes
    # What is behind a hand is not known to have changed.
    eyes = tuple(slice(part.start // 2, part.stop // 2) for part in MIDDLE)
    seen = max(1 - 2 * float((planes[MASKS][OBJECTS][eyes] > 0).mean()), 0.05)
    kinds = earlier.kinds + (new.kinds - earlier.kinds) * (1 - math.exp(-seen * seconds / _KIND_SECONDS))
    return replace(new, planes=planes, kinds=kinds)


def _interpreted(reading: BandReading, kind: OwnGlasses, band: Band, face: Face, camera: Camera) -> FaceParse:
    to_mask = cv2.invertAffineTransform(band.to_frame(MASK_SIZE))
    points = cv2.transform(np.vstack([ear_centres(face, camera), face.pupils])[None], to_mask)[0]
    chances = masks.chances_of(reading.planes[MASKS])
    ears = masks.find_ears(chances, points[:2])
    over_front = masks.over_front(chances, face.pose.sight_axes[:, 0] @ face.pose.rotation[:, 2])
    parse = FaceParse(
        band=_ON_ITS_MASKS,
        own_glasses=kind,
        own_pair=masks.own_pair(reading, chances, points[2:]) if kind == "clear" else None,
        ears=ears,
        hair=chances[masks.HAIR].copy(),
        over_front=over_front,
        over_sides=masks.over_sides(chances, over_front, ears, points[:2], float(points[2:, 0].mean())),
    )
    return _moved(parse, band)


def _moved(parse: FaceParse, band: Band) -> FaceParse:
    """The same answer, for a band that lies elsewhere."""
    to_band, to_frame = cv2.invertAffineTransform(parse.band.to_frame()), band.to_frame()
    right, left = (
        ear and Ear(cv2.transform(cv2.transform(ear.outline[None], to_band), to_frame)[0], ear.confidence)
        for ear in parse.ears
    )
    return replace(parse, band=band, ears=(right, left))
