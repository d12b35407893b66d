"""Muon (Jordan et al. 2024): momentum that is made orthogonal before each step."""

import math

import torch
from torch import Tensor

from tryon_training.precision import fast

_MOMENTUM = 0.95
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_ITERATIONS = 5
_ADAM_STEP_SIZE = 0.2
"""The root mean square of a usual step of Adam's. Matching it lets both share a learning rate."""


class Muon(torch.optim.Optimizer):
    """For the weights of hidden layers. PyTorch's own takes no convolutions."""

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if not self.state[weight]:
                    self.state[weight]["momentum"] = torch.zeros_like(weight)
                momentum = self.state[weight]["momentum"].lerp_(weight.grad, 1 - _MOMENTUM)
                change = orthogonalised(weight.grad.lerp(momentum, _MOMENTUM).flatten(1))
                change = change.view(weight.shape) * (_ADAM_STEP_SIZE * math.sqrt(max(change.shape)))
                weight -= group["lr"] * change.add_(weight, alpha=group["weight_decay"])


def orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with every singular value brought near 1. It is quickest with fewer rows than columns."""
    first, third, fifth = _NEWTON_SCHULZ
    matrix = fast(matrix / (matrix.norm() + 1e-12))
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=third, alpha=fifth), matrix, beta=first
        )
    return matrix.float()
