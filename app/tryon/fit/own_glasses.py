"""The PD from the wearer's own glasses, whose marked size says how far apart their lenses' centres are."""

import math
import statistics
from collections.abc import Iterable

import cv2
import numpy as np

from tryon.fit.seating import CORNEA_MM, USUAL_VERTEX_DISTANCE_MM
from tryon.glasses.model import MarkedSize
from tryon.parsing.result import ParsedFrame
from tryon.tracking.options import PD_RANGE_MM, PupilDistance
from tryon.tracking.size.pupil_distance import distant_gaze, on_plane

MAX_TURN_DEGREES = 12.0
UNCERTAINTY_MM = 1.7
"""The error on drawn pairs, with an allowance for real ones and their rounded markings."""

_UPSAMPLING = 4
_MOST_WIDTH_ERROR = 0.14
"""Of each opening's width, from what the marking leads one to expect. Rims hide a little of a lens."""
_MOST_UNEVENNESS = 0.085
"""Between the two openings' widths: two pixels of the mask, one at each end."""


def pd_from_own_glasses(readings: Iterable[float | None]) -> PupilDistance | None:
    """The median of what `read_own_glasses` gave for some frames, or None if it gave nothing."""
    found = [mm for mm in readings if mm]
    return PupilDistance(round(statistics.median(found), 1), "glasses", UNCERTAINTY_MM) if found else None


def read_own_glasses(frame: ParsedFrame, size: MarkedSize) -> float | None:
    """The wearer's PD in mm. None unless they face the camera in clear lenses of about this size's shape."""
    face = frame.wearer
    parse = frame.parses.get(face.id) if face else None
    if not (face and parse and parse.own_pair) or face.turn_degrees > MAX_TURN_DEGREES:
        return None
    mask = cv2.resize(parse.own_pair.lenses, None, fx=_UPSAMPLING, fy=_UPSAMPLING)
    contours, _ = cv2.findContours((mask > 127).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    openings = sorted(contours, key=cv2.contourArea)[-2:]
    if len(openings) < 2:
        return None
    to_frame, pupil_z = parse.band.to_frame(mask.shape[::-1]), float(face.head.pupils_mm[:, 2].mean())
    lens_z = pupil_z + CORNEA_MM + USUAL_VERTEX_DISTANCE_MM
    across = [
        on_plane(cv2.transform(opening.astype(float), to_frame)[:, 0], lens_z, face.pose, frame.camera)[:, 0]
        for opening in openings
    ]
    ends = np.array([(x.min(), x.max()) for x in across])
    # Whatever a rim hides of one end of a lens it hides of the other, so the centres are not moved.
    scale = (size.lens_width_mm + size.bridge_mm) / max(float(np.ptp(ends.mean(axis=1))), 1e-6)
    widths = scale * np.diff(ends, axis=1) / size.lens_width_mm
    if np.abs(widths - 1).max() > _MOST_WIDTH_ERROR or np.ptp(widths) > _MOST_UNEVENNESS:
        return None
    right, left = distant_gaze(face.pupils, pupil_z, face.pose, frame.camera)
    mm = scale * math.dist(right, left)
    return mm if PD_RANGE_MM[0] <= mm <= PD_RANGE_MM[1] else None
