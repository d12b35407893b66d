"""The things that take the mirror over for a while. The room is in one of them, or in none."""

import math
from dataclasses import dataclass, field
from typing import Literal

from tryon.fitting import recording
from tryon.fitting.card import CardMeasurement
from tryon.fitting.recording import Recording, Review

COUNTDOWN_SECONDS = 3.0


@dataclass(frozen=True)
class Countdown:
    purpose: Literal["record", "card"]
    ends: float

    def number(self, now: float) -> int:
        return max(math.ceil(self.ends - now), 1)


@dataclass(frozen=True)
class Recorder:
    began: float
    recording: Recording = field(default_factory=Recording)

    def progress(self, now: float) -> float:
        return min((now - self.began) / recording.SECONDS, 1.0)


class HoldingCard:
    """The instructions are up, and the user is finding a card."""


Activity = Countdown | Recorder | Review | HoldingCard | CardMeasurement | None
