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
_TREMOR = np.array([0.3 * _DEGREE, 0.3 * _DEGREE, 0.15 * _DEGREE, 0.18, 0.18, 0.004])
"""While the head rests, changes within this are taken for noise. None moves a lens by half a millimetre."""
_STIRRING = np.array([2.5 * _DEGREE, 2.5 * _DEGREE, 1.2 * _DEGREE, 1.2, 1.2, 0.025])
"""Speeds from which the head counts as moving, and all of its motion is shown."""
_SHOWING_RATE = 15.0
_SECONDS_TO_SETTLE = 0.5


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
        self._velocity = np.zeros(6)

    def update(self, carried: Pose, likeness: float, measured: Pose, error_mm: float, seconds: float) -> None:
        """`likeness` says how well the flow matched, and `error_mm` how far off the network may be."""
        recent = 1 - math.exp(-seconds / _SECONDS_OF_EVIDENCE)
        disagreement = difference(carried, measured)
        self._velocity += recent * (difference(self.pose, carried) / seconds - self._velocity)
        self._drift += recent * (disagreement - self._drift)
        self._age += seconds
        kept = self._share_of_flow(likeness, error_mm, seconds)
        self.pose = moved(carried, disagreement * (1 - kept))
        self._drift *= kept
        self._show(seconds)

    def _share_of_flow(self, likeness: float, error_mm: float, seconds: float) -> np.ndarray:
        pitching, yawing, _, sideways, upwards, _ = self._velocity.tolist()
        distance = math.hypot(*self.pose.position_mm.tolist())
        turning = math.hypot(pitching - upwards / distance, yawing + sideways / distance)
        doubt = max(error_mm / _USUAL_ERROR_MM, 1.0)
        rates = (self._drift / (_BELIEVABLE_DRIFT * doubt)) ** 2
        rates += (_RESTING_RATE + _RATE_PER_RADIAN_A_SECOND * turning) / doubt
        # At first the pose is a mean of the readings so far, in which the earliest soon fade.
        averaging = (self._age / (self._age + seconds)) ** (2.5 if self._age < _SECONDS_TO_SETTLE else 1)
        trust = (likeness - _LIKENESS_RANGE[0]) / (_LIKENESS_RANGE[1] - _LIKENESS_RANGE[0])
        return np.exp(rates * -seconds) * (averaging * min(max(trust, 0.0), 1.0) ** (seconds * 30))

    def _show(self, seconds: float) -> None:
        lag = difference(self.shown, self.pose)
        speed = float(np.square(self._velocity / _STIRRING).sum())
        stirring = max(speed - 1, 0.0) + 2 * (self._age < _SECONDS_TO_SETTLE)
        excess = np.maximum(np.square(lag / _TREMOR) - 1, 0.0)
        self.shown = moved(self.shown, lag * (1 - np.exp((excess + stirring) * (-_SHOWING_RATE * seconds))))
