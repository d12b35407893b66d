"""Runs the optimiser, with a checkpoint from which a stopped run goes on."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.optim import AdamW, Optimizer

from tryon.progress import with_progress
from tryon_training.checkpoints import read_checkpoint, write_checkpoint
from tryon_training.landmarks.networks import Network
from tryon_training.muon import Muon

log = logging.getLogger(__name__)

Loss = Callable[[Network], tuple[Tensor, Tensor]]

_SECONDS_BETWEEN_CHECKPOINTS = 60
_STEPS_BEFORE_RECORDING = 3
_WARM_UP = 0.03
_WEIGHT_DECAY = 0.05


@dataclass(frozen=True)
class Schedule:
    crops: int
    batch: int
    uses: int = 1
    """How often each batch is learnt from."""

    @property
    def steps(self) -> int:
        return max(1, self.crops // self.batch)

    def rate(self, step: int) -> float:
        done = (step + 1) / (self.steps + 1)
        return 1e-4 * math.sqrt(self.batch) * min(done / _WARM_UP, 1.0) * (1 - done)


def fit(network: Network, loss: Loss, schedule: Schedule, checkpoint: Path, job: str) -> None:
    """`job` describes the data; a checkpoint of other data or another schedule is not resumed."""
    job = f"{job} {schedule}"
    on_gpu = next(network.parameters()).is_cuda
    optimisers = _optimisers(network, on_gpu)
    first = _resume(checkpoint, job, network, optimisers)
    rate = torch.zeros((), device=next(network.parameters()).device)
    for optimiser in optimisers:
        for group in optimiser.param_groups:
            group["lr"] = rate
    network.train()

    def take_step() -> Tensor:
        value, error = loss(network)
        network.zero_grad()
        value.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        for optimiser in optimisers:
            optimiser.step()
        return error

    run = _as_cuda_graph(take_step) if on_gpu else take_step
    saved_at, errors = time.monotonic(), []
    for step in with_progress(range(first, schedule.steps), checkpoint.stem, schedule.steps - first):
        rate.fill_(schedule.rate(step))
        errors.append(run())
        if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS or step + 1 == schedule.steps:
            states = [optimiser.state_dict() for optimiser in optimisers]
            write_checkpoint(checkpoint, job, step=step + 1, network=network.state_dict(), optimisers=states)
            mean = torch.stack(errors).mean().item()
            log.info(
                "%s: step %d of %d, %.2f mm from the labels", checkpoint.stem, step + 1, schedule.steps, mean
            )
            saved_at, errors = time.monotonic(), []


def _optimisers(network: Network, on_gpu: bool) -> list[Optimizer]:
    """Muon for the hidden layers' weights, and AdamW for the first and last layers' and for every bias."""
    first, *hidden, last = (weight for weight in network.parameters() if weight.ndim > 1)
    groups = [
        {"params": [first, last], "weight_decay": _WEIGHT_DECAY},
        {"params": [weight for weight in network.parameters() if weight.ndim == 1], "weight_decay": 0.0},
    ]
    adam = AdamW(groups, betas=(0.9, 0.99), fused=on_gpu, capturable=on_gpu)
    return [Muon(hidden, {"weight_decay": _WEIGHT_DECAY}), adam]


def _as_cuda_graph(take_step: Callable[[], Tensor]) -> Callable[[], Tensor]:
    """Records the step's thousand small kernels once, since launching them takes longer than they run."""
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(_STEPS_BEFORE_RECORDING):
            take_step()
    torch.cuda.current_stream().wait_stream(stream)
    with torch.cuda.graph(graph):
        error = take_step()

    def replay() -> Tensor:
        graph.replay()
        return error.clone()

    return replay


def _resume(checkpoint: Path, job: str, network: Network, optimisers: list[Optimizer]) -> int:
    if not checkpoint.exists():
        return 0
    state = read_checkpoint(checkpoint, job)
    network.load_state_dict(state["network"])
    for optimiser, stored in zip(optimisers, state["optimisers"], strict=True):
        optimiser.load_state_dict(stored)
    torch.manual_seed(state["step"])
    log.info("%s: going on from step %d", checkpoint.stem, state["step"])
    return int(state["step"])
