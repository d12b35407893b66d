"""What a user may choose about tracking. It imports nothing heavy, so that `--help` is instant."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Literal

PD_RANGE_MM = (40.0, 85.0)
FIELD_OF_VIEW_RANGE = (5.0, 140.0)


class TrackerKind(StrEnum):
    LANDMARKS = "landmarks"
    CASCADE = "cascade"


@dataclass(frozen=True)
class KnownPd:
    """A pupil distance from outside the tracker, which wins over its own estimate."""

    mm: float
    source: Literal["typed", "card"] = "typed"
    uncertainty_mm: float = 0.5


@dataclass(frozen=True)
class TrackingOptions:
    kind: TrackerKind = TrackerKind.LANDMARKS
    pd: KnownPd | None = None
    field_of_view: float | None = None
    """Degrees across the longer side; it wins over a photo's own."""
    face_cascade: Path | None = None
    eye_cascade: Path | None = None
    networks: Path | None = None
    """A folder that `tryon-train landmarks` wrote."""
