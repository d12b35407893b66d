"""Fits the network on an endless run of painted drawings, and writes it as ONNX."""

import io
import logging
import warnings
from pathlib import Path

import numpy as np
import torch

from tryon.files.atomic import atomic_path
from tryon.glasses.photo.scheme import WIDTH_PX, Label, network_input
from tryon_training.muon import Muon
from tryon_training.products.network import ProductNet
from tryon_training.products.painting import clutter, painted
from tryon_training.products.shapes import HEIGHT_PX, random_drawing

log = logging.getLogger(__name__)

_RATE = 0.005
_SAVE_STEPS = 200
_BATCH = 12
_NEW_PER_STEP = 4
"""Painting costs about as much as learning, so each picture is used three times."""
_CLUTTER = 0.04
"""The share of pictures that show no glasses."""
_POOL = 1500
_WEIGHTS = {Label.FRONT: 3.0, Label.LENS: 1.5, Label.PAD: 0.7, Label.SIDE: 0.7, Label.CLEAR: 0.7}


def train(steps: int, seed: int, checkpoint: Path) -> ProductNet:
    """Goes on from `checkpoint` if there is one, and saves there every few seconds."""
    torch.manual_seed(seed)
    network = ProductNet().to(memory_format=torch.channels_last)
    hidden = [each for name, each in network.named_parameters() if each.ndim == 4 and "head" not in name]
    others = [each for each in network.parameters() if not any(each is weight for weight in hidden)]
    optimisers = [Muon(hidden, {"lr": 0, "weight_decay": 0.12}), torch.optim.Adam(others, 0)]
    stateful, start = [network, *optimisers], 0
    if checkpoint.is_file():
        start, *states = torch.load(checkpoint, weights_only=True)
        for each, state in zip(stateful, states, strict=True):
            each.load_state_dict(state)
    random = np.random.default_rng([seed, start])
    weights = torch.tensor([_WEIGHTS[label] for label in Label]).repeat_interleave(4)[:, None, None]
    pool = [_example(random) for _ in range(min(steps, 100) + _BATCH)]
    losses = []
    for step in range(start, steps):
        pool = pool[-_POOL:] + [_example(random) for _ in range(_NEW_PER_STEP)]
        chosen = [pool[number] for number in random.choice(len(pool), _BATCH, replace=False)]
        crops, labels = (torch.stack(each).permute(0, 3, 1, 2) for each in zip(*chosen, strict=True))
        with torch.autocast("cpu", torch.bfloat16):
            answer = network.packed(crops)
        loss = torch.nn.functional.binary_cross_entropy_with_logits(answer.float(), labels.float(), weights)
        network.zero_grad()
        loss.backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = _RATE * min((step + 1) / 20, 1, 1.3 * (1 - step / steps))
            optimiser.step()
        losses.append(loss.item())
        if len(losses) == _SAVE_STEPS:
            log.info("Step %d of %d: loss %.4f", step + 1, steps, np.mean(losses))
            losses.clear()
            with atomic_path(checkpoint) as draft:
                torch.save([step + 1, *(each.state_dict() for each in stateful)], draft)
    return network


def exported(network: ProductNet) -> bytes:
    """ONNX, for crops of any height."""
    file = io.BytesIO()
    axes = {name: {0: "crops", 2: "height"} for name in ("crops", "labels")}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval().to(memory_format=torch.contiguous_format),
            (torch.zeros(2, 4, HEIGHT_PX, WIDTH_PX),),
            file,
            input_names=["crops"],
            output_names=["labels"],
            dynamic_axes=axes,
            dynamo=False,
        )
    return file.getvalue()


def _example(random: np.random.Generator) -> tuple[torch.Tensor, torch.Tensor]:
    """An input and its packed labels, with channels last."""
    picture, backdrop, labels = (clutter if random.random() < _CLUTTER else painted)(
        random_drawing(random), random
    )
    # The app only estimates the backdrop.
    backdrop = backdrop + random.normal(0, 0.004)
    crop = torch.from_numpy(network_input(picture[None], backdrop[None].astype(np.float32))[0])
    packed = torch.nn.functional.pixel_unshuffle(torch.from_numpy(labels.astype(np.float32)), 2)
    return crop.permute(1, 2, 0).contiguous().bfloat16(), packed.permute(1, 2, 0).contiguous().half()
