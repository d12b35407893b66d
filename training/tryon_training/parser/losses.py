"""What the network is asked to lessen."""

import torch
from torch import Tensor
from torch.nn import functional

from tryon_training.parser.batches import CLEAR, DARK, NONE, Batch
from tryon_training.parser.imaging import grey, grow
from tryon_training.parser.network import ParserNetwork, Prediction

_MASK_WEIGHTS = (0.4, 1.8, 1.5, 0.6, 1.3)
"""Of lenses, hair, ears, headwear and objects."""
_PLAINLY_SHOWS = 0.02
_HALF_SEEN = 0.2
_STRONG_GLARE = 0.8
"""In units of the band's contrast. Under this much, an eye may be replaced."""


def losses_of(network: ParserNetwork, batch: Batch, real_rims: Tensor | None) -> dict[str, Tensor]:
    """Each loss by name. `real_rims` is a frozen copy's chance of a rim on the real wearers."""
    predicted, made = network(batch.bands), batch.made
    masks = functional.binary_cross_entropy_with_logits(
        predicted.masks, batch.masks, batch.known, reduction="none"
    )
    losses = _erasing(predicted, batch)
    if real_rims is not None:
        losses["real"] = _real_rims(predicted.rims[made:], real_rims, batch.eyes[made:])
    return losses | {
        "masks": (masks.mean(dim=(0, 2, 3)) * masks.new_tensor(_MASK_WEIGHTS)).sum(),
        "kinds": _kinds(predicted.kinds, batch),
    }


def _real_rims(odds: Tensor, seen: Tensor, eyes: Tensor) -> Tensor:
    """The network is shy of real pairs, so it learns to be sure of the rims that it once half saw.

    Its current answer won't do as the label: the rims would then grow until they filled the band.
    """
    rims = (seen > _HALF_SEEN) * (1 - eyes)
    kept = 0.08 * (1 - grow((seen > 0.08).float(), 1)) + (seen < 0.5) * (1.5 * eyes + 0.1 * grow(eyes, 2))
    return (0.4 * functional.softplus(-odds) * rims + functional.softplus(odds) * kept).mean()


def _erasing(predicted: Prediction, batch: Batch) -> dict[str, Tensor]:
    """On the faces with a rendered pair."""
    made, erasable = batch.made, (batch.kinds != DARK).view(-1, 1, 1, 1)
    bands, bare, rims, zone = batch.bands[:made], batch.bare, batch.rims, batch.zone * erasable
    # The fill is given the noise, as the app gives it grain, so that the network never makes any up.
    odds, fill = predicted.rims[:made], predicted.fill[:made] + batch.noise
    miss = ((bands + predicted.correction[:made]).lerp(fill, odds.sigmoid()) - bare) * erasable
    unhidden = (1 - rims) * (1 - grey((bands - bare).abs()) / _STRONG_GLARE).clamp(min=0)
    return {
        "colour": 4 * miss.abs().mean() + 4 * functional.avg_pool2d(miss, 4).abs().mean(),
        # A green or violet patch gives a lens away long before a grey one does.
        "hue": 5 * (miss - grey(miss)).abs().mean(),
        "edges": 3 * (miss.diff(dim=2).abs().mean() + miss.diff(dim=3).abs().mean()),
        "fill": 1.5 * ((fill - bare).abs() * (rims * erasable + 0.1 * zone)).mean(),
        # A rim must be replaced whole. Other pixels may be, where that pays, as under glare.
        "rims": 2 * (functional.softplus(-odds) * rims).mean()
        + (functional.softplus(odds) * (1 - rims) * (0.6 - zone * (0.55 - 0.1 * unhidden))).mean(),
        "eyes": 3 * (odds.sigmoid() * batch.eyes[:made] * unhidden * zone).mean(),
    }


def _kinds(odds: Tensor, batch: Batch) -> Tensor:
    made = functional.cross_entropy(odds[: batch.made], batch.kinds, reduction="none", label_smoothing=0.01)
    # Asking it to see a pair that blur or a hand has hidden would teach it to see pairs on bare faces.
    shows = (batch.bands[: batch.made] - batch.bare).square().mean(dim=(1, 2, 3))
    weights = torch.where(batch.kinds == NONE, 2, (shows / _PLAINLY_SHOWS).clamp(max=1))
    # A real wearer whose lenses have no label only has to be taken for a wearer.
    prior = functional.logsigmoid(torch.stack([-batch.darkness, batch.darkness], dim=1))
    real = odds[batch.made :].log_softmax(dim=1)[:, CLEAR : DARK + 1] + prior
    return 0.1 * (made * weights).mean() - 0.05 * real.logsumexp(dim=1).mean()
