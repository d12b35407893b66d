"""What a room, a camera and a covering do to an aligned crop."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from tryon.wearers.crops import CROP_SHAPE, MM_PER_PIXEL, surface
from tryon_training.recogniser.coverings import cut_off, hat, heavy_glasses, mask, sunglasses

_COVERINGS = (None, None, None, None, None, cut_off, heavy_glasses, sunglasses, hat, mask)
_WOBBLE_PX = 1.0
_TURN_PX_PER_MM = 0.04


@dataclass(frozen=True)
class Conditions:
    light: tuple[float, float, float] = (0.0, 0.0, 1.0)
    """Towards the lamp, in head space."""
    ambient: float = 1.0
    """The share of the light that comes from all around."""
    level: float | None = None
    """The face's median grey level in full light, before any burns out; None leaves it as it is."""
    blur_px: float = 0.0
    noise: float = 0.0
    """In grey levels."""
    covering: Callable[[np.ndarray, np.random.Generator], np.ndarray] | None = None

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Conditions":
        light = (rng.normal(0, 1.2), rng.normal(0, 0.7), 1.0)
        ambient, blur, noise = rng.random(3) ** 2 * (1.0, 1.8, 6.0)
        return cls(
            light, ambient, rng.uniform(20, 330), blur, noise, _COVERINGS[rng.integers(len(_COVERINGS))]
        )

    def applied(self, crop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        direct = np.maximum(_normals() @ self.light, 0) / np.linalg.norm(self.light)
        # No two faces have the average head's shape, or quite the same shadows.
        shading = misaligned((self.ambient + (1 - self.ambient) * direct) ** (1 / 2.2), rng)
        lit = crop * shading * (self.level / max(np.median(crop), 1) if self.level else 1)
        if self.blur_px:
            lit = cv2.GaussianBlur(lit, (0, 0), self.blur_px)
        grain = cv2.GaussianBlur(rng.standard_normal(CROP_SHAPE), (0, 0), rng.uniform(0.2, 0.8))
        seen = (lit + self.noise * grain).round().clip(0, 255).astype(np.uint8)
        return self.covering(seen, rng) if self.covering else seen


TRYING = {
    "as taken": Conditions(),
    "out of focus": Conditions(blur_px=1.8, noise=1.0),
    "lit from one side": Conditions(light=(3.0, 0.3, 1.0), ambient=0.005, noise=0.5),
    "dim": Conditions(level=15, blur_px=0.8),
    "noisy": Conditions(noise=10.0),
    "overexposed": Conditions(level=260),
    "cut off": Conditions(covering=cut_off),
    "in heavy glasses": Conditions(covering=heavy_glasses),
    "in a hat": Conditions(covering=hat),
    "in a mask": Conditions(covering=mask),
    "in sunglasses": Conditions(covering=sunglasses),
}
"""Whatever two faces share makes them more alike, so strangers are tried in the wearer's conditions."""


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
