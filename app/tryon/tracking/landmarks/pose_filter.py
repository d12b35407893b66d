"""A complementary filter on two poses: the flow's, which drifts, and the network's, which is noisy.

Differences between poses are six numbers about the line of sight: pitch, yaw and roll in radians;
sideways and up in head units; and the share of the distance. Every rate is for each second, so the
frame rate makes no difference.
"""

import math

import numpy as np

from tryon.geometry.pose import Pose
from tryon.geometry.transforms import rotation_matrix, rotation_vector

_DEGREE = math.radians(1)
_RESTING_RATE = 0.3
_RATE_PER_RADIAN_A_SECOND = 6.0
"""The flow knows the face's depth only roughly, so it drifts most while the head turns."""
_BELIEVABLE_DRIFT = np.array([2.0 * _DEGREE, 2.0 * _DEGREE, 1.2 * _DEGREE, 0.7, 0.7, 0.015])
"""A disagreement this large, if it lasts, is halved in under a second; a larger one, much sooner."""
_USUAL_ERROR_MM = 1.5
_SECONDS_OF_EVIDENCE = 0.12
_SIMILARITY_RANGE = (0.35, 0.7)
_DEFORMING_MISFIT = 0.008
_TREMOR = np.array([0.3 * _DEGREE, 0.3 * _DEGREE, 0.07 * _DEGREE, 0.08, 0.08, 0.004])
"""While the head rests, changes within this are taken for noise."""
_STIRRING = np.array([2.5 * _DEGREE, 2.5 * _DEGREE, 1.2 * _DEGREE, 1.2, 1.2, 0.025])
"""Speeds from which the head counts as moving, and all of its motion is shown."""
_CLEAN_MISFIT = 0.004
_MOST_NOISE = 20.0
_SHOWING_RATE = 30.0
_SECONDS_TO_SETTLE = 0.5


def difference(start: Pose, end: Pose) -> np.ndarray:
    """The six numbers that `moved` needs to take `start` to `end`."""
    x, y, z = (end.position_mm @ start.sight_axes).tolist()
    turn = rotation_vector(end.rotation @ start.rotation.T) @ start.sight_axes
    nearness = start.distance_mm / -z
    return np.array([*turn.tolist(), x * nearness, y * nearness, -math.log(nearness)])


def moved(start: Pose, by: np.ndarray) -> Pose:
    x, y, further = by[3:].tolist()
    position = start.sight_axes @ (x, y, -start.distance_mm) * math.exp(further)
    return Pose(rotation_matrix(start.sight_axes @ by[:3]) @ start.rotation, position)


class PoseFilter:
    """`similarity` says how well the flow matched, up to 1."""

    def __init__(self, pose: Pose) -> None:
        self.pose = pose
        """The best estimate."""
        self.shown = pose
        """The same behind a dead band, for drawing."""
        self._age = self._since_reading = 0.0
        self._usual_misfit = 1.0
        self._velocity = np.zeros(6)
        self._last_step, self._last_seconds = np.zeros(6), 1.0
        self._disagreement = np.zeros(6)
        """From the best estimate to the network's last reading."""
        self._drift = np.zeros(6)
        """The part of that which has lasted."""

    @property
    def turning(self) -> float:
        """Radians a second at which the head turns or nods, as the camera sees it."""
        pitching, yawing, _, sideways, upwards, _ = self._velocity.tolist()
        distance = self.pose.distance_mm
        return math.hypot(pitching - upwards / distance, yawing + sideways / distance)

    def expected(self, seconds: float) -> Pose:
        return moved(self.pose, self._last_step * min(seconds / self._last_seconds, 2.0))

    def expected_from(self, measured: Pose) -> Pose:
        """Where the head is if it has moved as the network's readings have."""
        return moved(self.pose, difference(self.pose, measured) - self._disagreement)

    def is_rigid(self, similarity: float) -> bool:
        """Whether the skin looks as it did, as nearly as this camera's noise allows."""
        return similarity > _SIMILARITY_RANGE[1] and self._deforming(similarity) < 0.5

    def flow_step(self, carried: Pose, seconds: float) -> None:
        """Advances by `seconds` to the flow's pose, on a frame with no reading."""
        self._advance(difference(self.pose, carried), seconds)
        self._since_reading += seconds
        self.pose = carried
        self._show(seconds)

    def update(
        self, carried: Pose, similarity: float, measured: Pose, error_mm: float, seconds: float
    ) -> None:
        """Blends the flow's pose with the network's, whose expected error is `error_mm`."""
        step, to_measured = difference(self.pose, carried), difference(self.pose, measured)
        between_readings, self._since_reading = self._since_reading + seconds, 0.0
        self._usual_misfit = min(
            1 - similarity, self._usual_misfit * math.exp(min(between_readings, 1)) + 1e-5
        )
        # While the skin itself moves, only the motion that both the flow and the network see is believed.
        agreed = np.minimum(
            np.maximum(to_measured - self._disagreement, np.minimum(step, 0)), np.maximum(step, 0)
        )
        step += self._deforming(similarity) * (agreed - step)
        self._advance(step, seconds)

        self._drift += _recent(between_readings) * (to_measured - step - self._drift)
        kept = self._share_of_flow(similarity, error_mm, between_readings)
        self._disagreement = (to_measured - step) * kept
        self._drift *= kept
        self.pose = moved(self.pose, to_measured - self._disagreement)
        self._show(seconds)

    def _advance(self, step: np.ndarray, seconds: float) -> None:
        self._age += seconds
        self._last_step, self._last_seconds = step, seconds
        self._velocity += _recent(seconds) * (step / seconds - self._velocity)

    def _deforming(self, similarity: float) -> float:
        return min(max((1 - similarity - 1.5 * self._usual_misfit) / _DEFORMING_MISFIT, 0.0), 1.0)

    def _share_of_flow(self, similarity: float, error_mm: float, seconds: float) -> np.ndarray:
        doubt = max(error_mm / _USUAL_ERROR_MM, 1.0)
        rates = (self._drift / (_BELIEVABLE_DRIFT * doubt)) ** 2
        rates += (_RESTING_RATE + _RATE_PER_RADIAN_A_SECOND * self.turning) / doubt
        # At first the pose is a mean of the readings so far, in which the earliest soon fade.
        averaging = (self._age / (self._age + seconds)) ** (2.5 if self._age < _SECONDS_TO_SETTLE else 1)
        trust = (similarity - _SIMILARITY_RANGE[0]) / (_SIMILARITY_RANGE[1] - _SIMILARITY_RANGE[0])
        return np.exp(rates * -seconds) * (averaging * min(max(trust, 0.0), 1.0) ** (seconds * 30))

    def _show(self, seconds: float) -> None:
        lag = difference(self.shown, self.pose)
        # A dim or blurred face leaves the flow less sure, and its tremor larger.
        noise = min(max(self._usual_misfit / _CLEAN_MISFIT, 1.0), _MOST_NOISE)
        speed = float(np.square(self._velocity / _STIRRING).sum()) / noise
        stirring = max(speed - 1, 0.0) + 2 * (self._age < _SECONDS_TO_SETTLE)
        excess = np.maximum(np.square(lag / _TREMOR) / noise - 1, 0.0)
        if stirring or excess.any():
            self.shown = moved(self.shown, lag * -np.expm1((excess + stirring) * (-_SHOWING_RATE * seconds)))


def _recent(seconds: float) -> float:
    return 1 - math.exp(-seconds / _SECONDS_OF_EVIDENCE)
