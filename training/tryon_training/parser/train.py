"""Fits the network to the packs, with a checkpoint from which a stopped run goes on."""

import copy
import logging
import math
import shutil
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from tryon.progress import progress_bar
from tryon_training.checkpoints import read_checkpoint, write_checkpoint
from tryon_training.parser.batches import NONE, Batch, Batches
from tryon_training.parser.losses import losses_of
from tryon_training.parser.network import ParserNetwork, to_onnx
from tryon_training.replay import replayed

log = logging.getLogger(__name__)

CHECKPOINT = "parser.checkpoint"

_SECONDS_BETWEEN_CHECKPOINTS = 30
_REAL_SHARE = 1 / 6
_WARM_UP = 0.02
_SORTING_AT = (0.1, 0.3, 0.6)
_FREEZING_AT = 0.5
"""Shares of the schedule."""
_WORTH_COMPILING = (100_000, 10)
"""Samples and minutes. Compiling takes a minute or two, and saves a fifth of each step."""


@dataclass(frozen=True)
class ParserRecipe:
    """Training ends after `samples` or `minutes`, whichever comes first; the rates fall to zero by then."""

    samples: int
    minutes: float
    batch: int
    uses: int
    """How often each batch is learnt from."""
    rate: float


ON_CPU = ParserRecipe(samples=1_500_000, minutes=45, batch=24, uses=4, rate=2e-3)
ON_GPU = ParserRecipe(samples=3_000_000, minutes=10, batch=160, uses=1, rate=4e-3)


def train(
    folder: Path,
    recipe: ParserRecipe,
    device: torch.device,
    seed: int,
    lenses: Mapping[str, str] | None = None,
) -> bytes:
    """The ONNX file of a network trained on the packs in `folder`, where the checkpoint is kept too."""
    torch.manual_seed(seed)
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    trainer = _Trainer(Batches(folder, device, lenses), recipe)
    checkpoint, job = folder / CHECKPOINT, f"{recipe} {seed} {trainer.batches.face_count}"
    if checkpoint.exists():
        trainer.resume(checkpoint, job)
    sortings = [share for share in _SORTING_AT if share > trainer.done]
    if len(sortings) < len(_SORTING_AT):
        trainer.sort_faces()
    with progress_bar() as bar:
        task, saved_at = bar.add_task("Training, per cent", total=100), time.monotonic()
        while trainer.done < 1:
            trainer.step()
            bar.update(task, completed=int(100 * trainer.done))
            if sortings and trainer.done > sortings[0]:
                sortings.pop(0)
                trainer.sort_faces()
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS or trainer.done >= 1:
                trainer.save(checkpoint, job)
                saved_at = time.monotonic()
    return to_onnx(trainer.network.eval())


class _Trainer:
    def __init__(self, batches: Batches, recipe: ParserRecipe) -> None:
        self.batches, self._recipe = batches, recipe
        self.network = ParserNetwork().to(batches.device)
        self._earlier = copy.deepcopy(self.network).eval()
        matrices = [weights for weights in self.network.parameters() if weights.ndim == 2]
        others = [weights for weights in self.network.parameters() if weights.ndim != 2]
        self._optimisers = (
            torch.optim.Muon(matrices, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0, fused=True),
        )
        self._samples, self._seconds = 0, 0.0
        real = math.ceil(recipe.batch * _REAL_SHARE)
        draw = partial(batches.draw, recipe.batch - real, real)
        self._stream = replayed(draw, Batch.mirrored, recipe.uses)
        is_long = recipe.samples > _WORTH_COMPILING[0] and recipe.minutes > _WORTH_COMPILING[1]
        compiling = is_long and batches.device.type == "cpu" and shutil.which("g++")
        self._losses_of = torch.compile(losses_of, dynamic=False) if compiling else losses_of
        self._losses: defaultdict[str, list[Tensor]] = defaultdict(list)

    @property
    def done(self) -> float:
        """The share of the schedule."""
        return max(self._samples / self._recipe.samples, self._seconds / 60 / self._recipe.minutes)

    def step(self) -> None:
        start, done = time.monotonic(), self.done
        self.network.zero_grad()
        batch = next(self._stream)
        with torch.no_grad():
            taught = self._earlier(batch.bands[batch.made :]).rims.sigmoid() if done >= _FREEZING_AT else None
        losses = self._losses_of(self.network, batch, taught)
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 2.0)
        rate = self._recipe.rate * min(0.02 + done / _WARM_UP, 1, 1.4 * (1 - done))
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        for name, value in losses.items():
            self._losses[name].append(value.detach())
        self._samples += self._recipe.batch
        self._seconds += time.monotonic() - start
        if done < _FREEZING_AT <= self.done:
            self._earlier.load_state_dict(self.network.state_dict())

    def sort_faces(self) -> None:
        self.network.eval()
        with torch.no_grad():
            chances = []
            for first in range(0, self.batches.face_count, 256):
                bands = self.batches.plain_bands(slice(first, first + 256))
                chances.append(self.network(bands).kinds.softmax(dim=1)[:, NONE])
        self.network.train()
        log.info("Learning from %d bare faces and %d wearers", *self.batches.sort(1 - torch.cat(chances)))

    def save(self, checkpoint: Path, job: str) -> None:
        parts = [part.state_dict() for part in self._stateful()]
        write_checkpoint(checkpoint, job, samples=self._samples, seconds=self._seconds, parts=parts)
        means = ", ".join(f"{name} {torch.stack(values).mean():.3f}" for name, values in self._losses.items())
        log.info("%.0f%% done, %d samples. Losses: %s", min(100 * self.done, 100), self._samples, means)
        self._losses.clear()

    def resume(self, checkpoint: Path, job: str) -> None:
        state = read_checkpoint(checkpoint, job)
        for part, stored in zip(self._stateful(), state["parts"], strict=True):
            part.load_state_dict(stored)
        self._samples, self._seconds = state["samples"], state["seconds"]
        torch.manual_seed(self._samples)
        log.info("Going on from %d samples", self._samples)

    def _stateful(self) -> tuple[nn.Module | torch.optim.Optimizer, ...]:
        return self.network, self._earlier, *self._optimisers
