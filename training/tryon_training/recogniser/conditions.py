"""What a room and a camera do to an aligned crop."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from tryon.wearers.crops import CROP_SHAPE, MM_PER_PIXEL, surface

_WOBBLE_PX = 1.0
_TURN_PX_PER_MM = 0.04


@dataclass(frozen=True)
class Conditions:
    light: tuple[float, float, float] = (0.0, 0.0, 1.0)
    """Towards the lamp, in head space."""
    ambient: float = 1.0
    """The share of the light that comes from all around."""
    exposure: float = 1.0
    blur_px: float = 0.0
    noise: float = 0.0
    """In grey levels."""

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Conditions":
        light = (rng.normal(0, 1.2), rng.normal(0, 0.7), 1.0)
        ambient, blur, noise = rng.random(3) ** 2 * (0.5, 1.8, 6.0)
        return cls(light, ambient, rng.uniform(0.25, 1.2), blur, noise)

    def applied(self, crop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        direct = np.maximum(_normals() @ self.light, 0) / np.linalg.norm(self.light)
        # No two faces have the average head's shape, or quite the same shadows.
        shading = misaligned((self.ambient + (1 - self.ambient) * direct) ** (1 / 2.2), rng)
        lit = crop * self.exposure * shading
        if self.blur_px:
            lit = cv2.GaussianBlur(lit, (0, 0), self.blur_px)
        grain = cv2.GaussianBlur(rng.standard_normal(CROP_SHAPE), (0, 0), rng.uniform(0.2, 0.8))
        return (lit + self.noise * grain).round().clip(0, 255).astype(np.uint8)


TRYING = {
    "as taken": Conditions(),
    "out of focus": Conditions(blur_px=1.8, noise=1.0),
    "lit from one side": Conditions(light=(3.0, 0.3, 1.0), ambient=0.005, noise=0.5),
    "dim": Conditions(exposure=0.15, blur_px=0.8),
    "noisy": Conditions(noise=10.0),
}
"""Whatever two faces share makes them more alike, and wearers and strangers share a room and a camera."""


def misaligned(crop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """As if the tracker had misjudged the face's shape and turn a little."""
    height, width = CROP_SHAPE
    wobble = cv2.resize(rng.normal(0, _WOBBLE_PX, (5, 4, 2)), (width, height), interpolation=cv2.INTER_CUBIC)
    depths = surface()[..., 2:] - np.median(surface()[..., 2])
    places = np.dstack(np.meshgrid(range(width), range(height))) + wobble
    x, y = np.moveaxis(places + depths * rng.normal(0, _TURN_PX_PER_MM, 2), 2, 0).astype(
        np.float32, order="C"
    )
    return cv2.remap(crop, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


@cache
def _normals() -> np.ndarray:
    down, across = np.gradient(surface()[..., 2], MM_PER_PIXEL)
    normals = np.dstack([-across, down, np.ones(CROP_SHAPE)])
    return normals / np.linalg.norm(normals, axis=2, keepdims=True)
