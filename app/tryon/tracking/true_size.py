"""The pupil distance, which turns a face in pixels into one in millimetres."""

from tryon.tracking.face import PupilDistance
from tryon.tracking.options import KnownPd

AVERAGE_PD = PupilDistance(63.0, "default", 3.8)


def given_pd(known: KnownPd) -> PupilDistance:
    return PupilDistance(known.mm, known.source, known.uncertainty_mm)
