"""Random numbers, shapes and camera faults for whole batches of bands, on any device.

Images are (n, channels, height, width), BGR from 0 to 1. Lengths are pixels of the band, from its centre.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

from tryon.parsing import network as layout
from tryon.parsing.band import BAND_SIZE
from tryon_training.precision import fast

WIDTH, HEIGHT = BAND_SIZE


class Dice:
    """Draws a value for each of `count` samples, shaped (count, channels, 1, 1) to go with images."""

    def __init__(self, count: int, device: torch.device) -> None:
        self.count, self.device = count, device
        self.x = (torch.arange(WIDTH, device=device) - (WIDTH - 1) / 2).view(1, 1, 1, -1)
        self.y = (torch.arange(HEIGHT, device=device) - (HEIGHT - 1) / 2).view(1, 1, -1, 1)

    def between(self, low: float, high: float, channels: int = 1) -> Tensor:
        return torch.empty(self.count, channels, 1, 1, device=self.device).uniform_(low, high)

    def normal(self, deviation: float, channels: int = 1) -> Tensor:
        return torch.empty(self.count, channels, 1, 1, device=self.device).normal_(0, deviation)

    def chance(self, share: float) -> Tensor:
        """1 or 0."""
        return torch.empty(self.count, 1, 1, 1, device=self.device).bernoulli_(share)

    def pick(self, images: Tensor) -> Tensor:
        return torch.randint(len(images), (self.count,), device=self.device)

    def colour(self) -> Tensor:
        """Mostly muted, at times vivid."""
        grey = self.between(0, 1) ** 1.5
        return grey.lerp(self.between(0, 1, 3) ** 1.5, self.between(0, 1))

    def clouds(self, cell: int) -> Tensor:
        """Smooth noise of about unit spread, with blobs of `cell` pixels."""
        coarse = torch.randn(self.count, 1, HEIGHT // cell + 2, WIDTH // cell + 2, device=self.device)
        return enlarged(coarse * 1.4)

    def turned(self, x: Tensor, y: Tensor, angle: Tensor) -> tuple[Tensor, Tensor]:
        """Each pixel's coordinates along axes that start at (x, y) and are turned by `angle`."""
        across, down, cos, sin = self.x - x, self.y - y, angle.cos(), angle.sin()
        return across * cos + down * sin, down * cos - across * sin

    def texture(self, textures: Tensor) -> Tensor:
        """A part of a grey scene, from 0 to 1."""
        x, y = self.turned(self.normal(80), self.normal(80), self.normal(0.8))
        zoom = self.between(1 / 250, 1 / 40)
        return sample(textures[self.pick(textures)] / 255, x * zoom, y * zoom, "reflection")


def sample(images: Tensor, x: Tensor, y: Tensor, beyond: str = "border") -> Tensor:
    """The images at (n, 1, height, width) coordinates that run from -1 to 1 across them."""
    grid = torch.stack(torch.broadcast_tensors(x[:, 0], y[:, 0]), dim=-1)
    return functional.grid_sample(images, grid, padding_mode=beyond, align_corners=False)


def blur(images: Tensor, sigma: Tensor, right: Tensor | float = 0.0, down: Tensor | float = 0.0) -> Tensor:
    """A Gaussian blur of each image by its own amount, with a shift."""

    def matrix(size: int, shift: Tensor | float) -> Tensor:
        steps = torch.arange(size, device=images.device)
        # The clamp keeps far weights from being denormal, which is very slow on a CPU.
        return (((steps[:, None] - steps - shift) / sigma).square() * -0.5).clamp(min=-40).softmax(dim=-1)

    rows, columns = fast(matrix(images.shape[2], down)), fast(matrix(images.shape[3], right))
    return (rows @ (fast(images).flatten(1, 2) @ columns[:, 0].mT).view(images.shape)).float()


def enlarged(images: Tensor) -> Tensor:
    """Bilinearly, to the band's size. On a GPU, products are far faster than `interpolate` on many planes."""
    rows, columns = images.shape[2:]
    wide = fast(images) @ _stretching(columns, WIDTH, images.device)
    return (_stretching(rows, HEIGHT, images.device).T @ wide).float()


def _stretching(before: int, after: int, device: torch.device) -> Tensor:
    return fast(functional.interpolate(torch.eye(before, device=device)[None], after, mode="linear")[0])


def grow(masks: Tensor, pixels: int) -> Tensor:
    """Dilates masks that are nowhere negative. On a CPU this is far faster than pooling."""
    for _ in range(pixels):
        padded = functional.pad(masks, (1,) * 4)
        rows = padded[..., :-2].maximum(padded[..., 1:-1]).maximum(padded[..., 2:])
        masks = rows[:, :, :-2].maximum(rows[:, :, 1:-1]).maximum(rows[:, :, 2:])
    return masks


def grey(images: Tensor) -> Tensor:
    return images.mean(dim=1, keepdim=True)


def edge(inside: Tensor, softness: Tensor | float = 1.0) -> Tensor:
    """A mask from a signed distance."""
    return (inside / softness + 0.5).clamp(0, 1)


def relit(images: Tensor, sockets: Tensor, dice: Dice) -> Tensor:
    """With light from one side, and at times hard shadows, or a lamp overhead that darkens the `sockets`."""
    along, _ = dice.turned(dice.normal(20), dice.normal(10), dice.between(0, math.tau))
    harsh = dice.chance(0.07)
    slope = (dice.chance(0.5) * dice.between(0, 0.5)).lerp(dice.between(0, 0.97), harsh)
    slope = slope * (along / dice.between(8, 70)).tanh()
    shadow = edge(dice.clouds(32) - 0.5, dice.between(0.05, 0.6)) * dice.chance(0.12) * dice.between(0.2, 0.6)
    overhead = (dice.chance(0.1) * dice.between(0.2, 0.75)).lerp(dice.between(0, 1).sqrt() * 0.93, harsh)
    return images * ((1 + slope) * (1 - shadow) * (1 - overhead * blur(sockets, dice.between(2, 6))))


def photographed(images: Tensor, dice: Dice) -> tuple[Tensor, Tensor]:
    """One camera's colour and sharpness, on (n, 3k, height, width) for k versions of each picture.

    Returns them and, separately, its noise.
    """
    versions = images.unflatten(1, (-1, 3))
    # A filter, or coloured light: strong contrast, a cast, and skin that may be burnt out.
    filtered = dice.chance(0.12)
    gain = dice.normal(0.07, 3) + dice.normal(0.15) - dice.chance(0.2) * dice.between(0, 1.3)
    gain = gain + filtered * (dice.normal(0.16, 3) + dice.between(0, 0.7))
    gamma = (dice.normal(0.18) + filtered * dice.between(0, 0.5)).exp()
    versions = (versions.clamp(min=1e-3).log() * gamma[:, None] + gain[:, None]).exp().clamp(max=1)
    brightness = versions.mean(dim=2)
    chroma = blur((versions - brightness[:, :, None]).flatten(1, 2), dice.between(0.2, 1.1))
    chroma = chroma * dice.normal(0.25).exp() * dice.chance(0.9)
    # Cameras sharpen, and small or moving faces are soft.
    blurry = dice.chance(0.18)
    soft = blur(brightness, dice.between(0.6, 1.0) + blurry * 2 * dice.between(0, 1) ** 2)
    softening = torch.where(blurry > 0, 1, dice.between(-1.0, 0.2))
    images = chroma + brightness.lerp(soft, softening).repeat_interleave(3, dim=1)
    haze = dice.chance(0.25) * dice.between(0, 0.2)
    specks = torch.randn_like(images[:, :4])
    noise = blur(specks[:, :1] + specks[:, 1:] * dice.between(0, 0.8), dice.between(0.2, 0.8))
    return (images + haze * (0.7 - images)).clamp(0, 1), noise * 0.035 * dice.between(0, 1) ** 3


def statistics(bands: Tensor) -> tuple[Tensor, Tensor]:
    """The mean colour and the contrast by which the app normalises each band."""
    middle = bands[:, :, layout.MIDDLE[0], layout.MIDDLE[1]]
    mean = middle.mean(dim=(2, 3), keepdim=True)
    deviation = (middle - mean).square().mean(dim=(2, 3), keepdim=True).sqrt()
    return mean, deviation.mean(dim=1, keepdim=True) + layout.CONTRAST_FLOOR / 255


def normalised(bands: Tensor, mean: Tensor, contrast: Tensor) -> Tensor:
    return ((bands - mean) / contrast).clamp(-layout.MOST_DEVIATIONS, layout.MOST_DEVIATIONS)
