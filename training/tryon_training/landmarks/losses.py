"""What each network is asked to get right. Each loss comes with its mean error in millimetres."""

from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

from tryon.tracking.landmarks import scheme
from tryon_training.landmarks.batches import LandmarkBatches
from tryon_training.landmarks.fitting import Schedule
from tryon_training.landmarks.networks import Network
from tryon_training.replay import replayed

_POINT_WEIGHTS = scheme.RIGIDITY + 0.5 / len(scheme.RIGIDITY)
_POINT_WEIGHTS[scheme.PUPILS] += 0.04
_AGREEMENT_WEIGHT = 0.5
_PRESENCE_WEIGHT = 6.0


class FaceLoss:
    def __init__(self, batches: LandmarkBatches, schedule: Schedule, device: torch.device) -> None:
        self._batches = batches
        self._stream = replayed(partial(batches.faces, schedule.batch), batches.mirrored, schedule.uses)
        self._weights = torch.as_tensor(
            _POINT_WEIGHTS / _POINT_WEIGHTS.sum(), dtype=torch.float32, device=device
        )

    def __call__(self, network: Network) -> tuple[Tensor, Tensor]:
        batch = next(self._stream)
        answers = network(batch.crops)
        faces = len(batch.points)
        presence, log_error = answers[:, -2], answers[:faces, -1]
        self._batches.remember_hard(batch.fresh_scenery, presence[faces:].detach())

        misses = (answers[:faces, :-2].view_as(batch.points) - batch.points) / batch.units[:, None, None]
        errors = _lengths(misses) @ self._weights
        # Two views of one face should be wrong in the same way: what differs between them is jitter.
        roll = (batch.placements[:, 3] * batch.placements[:, 4])[:, None]
        x, y, depth = misses.unbind(-1)
        upright = torch.stack(
            [x * roll.cos() - y * roll.sin(), x * roll.sin() + y * roll.cos(), depth], dim=-1
        )
        first, second = upright.chunk(2)
        disagreement = _lengths(first - second) @ self._weights

        is_face = (torch.arange(len(presence), device=presence.device) < faces).float()
        loss = (
            # Hopeless crops, such as those with the eyes covered, must not drown out the rest.
            4 * torch.log1p(errors / 4).mean()
            + _AGREEMENT_WEIGHT * 4 * torch.log1p(disagreement / 4).mean()
            + _PRESENCE_WEIGHT * functional.binary_cross_entropy_with_logits(presence, is_face)
            + 0.3 * (log_error - errors.detach().log()).abs().mean()
        )
        return loss, errors.detach().mean()


class EyeLoss:
    def __init__(self, batches: LandmarkBatches, schedule: Schedule) -> None:
        self._stream = replayed(partial(batches.eyes, schedule.batch), lambda batch: batch, schedule.uses)

    def __call__(self, network: Network) -> tuple[Tensor, Tensor]:
        batch = next(self._stream)
        answers = network(batch.crops)
        errors = _lengths(answers[:, :2] - batch.pupils) / batch.units
        iris = (answers[:, 2] - batch.diameters.log()).abs() * (batch.clear + 0.1)
        clear = functional.binary_cross_entropy_with_logits(answers[:, 3], batch.clear)
        return errors.mean() + 4 * iris.mean() + 0.5 * clear, errors.detach().mean()


def _lengths(vectors: Tensor) -> Tensor:
    return (vectors.square().sum(-1) + 1e-4).sqrt()
