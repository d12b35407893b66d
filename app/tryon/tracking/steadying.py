"""Blends the flow's pose, which is steady but drifts, with the network's, which shakes but doesn't.

Differences between poses are six numbers about the line of sight: pitch, yaw and roll in radians;
sideways and up in head units; and the share of the distance. Every rate is for each second, so the
frame rate makes no difference.
"""

import math

import numpy as np

from tryon.tracking.face import Pose
from tryon.tracking.head_pose import sight_axes
from tryon.tracking.rigid import rotation_matrix, rotation_vector

_DEGREE = math.radians(1)
_RESTING_RATE = 0.3
_RATE_PER_RADIAN_A_SECOND = 6.0
"""The flow knows the face's depth only roughly, so it drifts most while the head turns."""
_BELIEVABLE_DRIFT = np.array([1.6 * _DEGREE, 1.6 * _DEGREE, 0.8 * _DEGREE, 0.7, 0.7, 0.015])
"""A disagreement this large, if it lasts, is halved in under a second; a larger one, much sooner."""
_USUAL_ERROR_MM = 1.5
_SECONDS_OF_EVIDENCE = 0.12
_LIKENESS_RANGE = (0.35, 0.7)
_TREMOR = np.array([0.22 * _DEGREE, 0.22 * _DEGREE, 0.07 * _DEGREE, 0.09, 0.09, 0.002])
"""Motion well below this is noise, and is mostly not shown."""
_TREMOR_RATE = 30.0


def difference(start: Pose, end: Pose) -> np.ndarray:
    axes = sight_axes(start.position_mm)
    distance = math.hypot(*start.position_mm.tolist())
    x, y, z = (end.position_mm @ axes).tolist()
    turn = rotation_vector(end.rotation @ start.rotation.T) @ axes
    return np.array([*turn.tolist(), x * distance / -z, y * distance / -z, math.log(-z / distance)])


def moved(start: Pose, by: np.ndarray) -> Pose:
    axes = sight_axes(start.position_mm)
    x, y, further = by[3:].tolist()
    position = axes @ (x, y, -math.hypot(*start.position_mm.tolist())) * math.exp(further)
    return Pose(rotation_matrix(axes @ by[:3]) @ start.rotation, position)


class Steadier:
    def __init__(self, pose: Pose) -> None:
        self.pose = pose
        """The best estimate."""
        self.shown = pose
        """The same, less its last tremor."""
        self._age = 0.0
        self._drift = np.zeros(6)
        self._turning = np.zeros(2)

    def update(self, carried: Pose, likeness: float, measured: Pose, error_mm: float, seconds: float) -> None:
        step, disagreement = difference(self.pose, carried), difference(carried, measured)
        recent = 1 - math.exp(-seconds / _SECONDS_OF_EVIDENCE)
        self._turning += recent * (step[:2] / seconds - self._turning)
        self._drift += recent * (disagreement - self._drift)

        doubt = max(error_mm / _USUAL_ERROR_MM, 1.0)
        rates = (self._drift / (_BELIEVABLE_DRIFT * doubt)) ** 2
        rates += (_RESTING_RATE + _RATE_PER_RADIAN_A_SECOND * math.hypot(*self._turning.tolist())) / doubt
        # At first, this makes the pose the mean of all the readings so far.
        self._age += seconds
        trust = (likeness - _LIKENESS_RANGE[0]) / (_LIKENESS_RANGE[1] - _LIKENESS_RANGE[0])
        kept = np.exp(rates * -seconds) * (self._age / (self._age + seconds) * min(max(trust, 0.0), 1.0))
        self.pose = moved(carried, disagreement * (1 - kept))
        self._drift *= kept

        lag = difference(self.shown, self.pose)
        self.shown = moved(self.shown, lag * (1 - np.exp((lag / _TREMOR) ** 2 * (-_TREMOR_RATE * seconds))))
