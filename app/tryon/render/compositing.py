"""Lays a drawn layer over the camera's pixels, in linear light, with the camera's softness and grain."""

import math
from functools import cache

import cv2
import numpy as np

from tryon.compiled import kernel
from tryon.render.conditions import Conditions
from tryon.render.passes import ADDED_WHITE, Layer
from tryon.render.srgb import LINEAR_STEPS, TO_LINEAR, TO_SRGB

_GRAIN_TILE = 256
_BOX_FILTER_PX = 0.29
"""The blur that averaging a pixel's samples has already brought."""


def soften(layer: Layer, softness_px: float, size: tuple[int, int]) -> Layer:
    """Blurs a layer like the camera's picture, and brings it to the size that it has there."""
    enlarged = size[0] / layer.added.shape[1]
    spent = _BOX_FILTER_PX**2 + (1 / 6 if enlarged > 1 else 0)
    blur = math.sqrt(max((softness_px / enlarged) ** 2 - spent, 0.1))
    taps = cv2.getGaussianKernel(2 * math.ceil(2 * blur) + 1, blur, cv2.CV_32F)
    pictures = [cv2.sepFilter2D(picture, -1, taps, taps) for picture in (layer.added, layer.passed)]
    if layer.added.shape[1::-1] != size:
        pictures = [cv2.resize(picture, size) for picture in pictures]
    return Layer(*pictures)


def composite(
    behind: np.ndarray, layer: Layer, shade: np.ndarray, conditions: Conditions, seed: int
) -> np.ndarray:
    """A new BGR picture. Where the layer is empty and there is no shade, it equals `behind` exactly."""
    picture = np.array(behind, order="C")
    black = conditions.light.black[::-1].astype(np.float32)
    offset = seed * 97 % _GRAIN_TILE, seed * 53 % _GRAIN_TILE
    grain = np.float32(conditions.sensor.grain)
    _composite(picture, layer.added, layer.passed, shade, black, _noise(), grain, *offset, TO_LINEAR, TO_SRGB)
    return picture


@cache
def _noise() -> np.ndarray:
    """Mostly the same in each channel, as it is after a camera's processing."""
    draws = np.random.default_rng(0).standard_normal((_GRAIN_TILE, _GRAIN_TILE, 4), np.float32)
    return 0.96 * draws[..., 3:] + 0.35 * draws[..., :3]


@kernel
def _composite(
    picture: np.ndarray,
    added: np.ndarray,
    passed: np.ndarray,
    shade: np.ndarray,
    black: np.ndarray,
    noise: np.ndarray,
    grain: float,
    noise_x: int,
    noise_y: int,
    to_linear: np.ndarray,
    to_srgb: np.ndarray,
) -> None:
    one, per_byte, per_white = np.float32(1), np.float32(1 / 255), np.float32(1 / ADDED_WHITE)
    for y in range(picture.shape[0]):
        for x in range(picture.shape[1]):
            for channel in range(3):
                through, light = passed[y, x, channel], added[y, x, channel]
                if through & shade[y, x, channel] == 255 and light == 0:
                    continue
                kept = np.float32(through) * per_byte * np.float32(shade[y, x, channel]) * per_byte
                linear = to_linear[picture[y, x, channel]] * kept + black[channel] * (one - kept)
                linear = min(linear + np.float32(light) * per_white, one)
                level = to_srgb[np.uint32(linear * np.float32(LINEAR_STEPS) + np.float32(0.5))]
                # The glasses take away some of the picture's own noise, and only that is made up.
                speck = noise[
                    np.uint32(y + noise_y) % _GRAIN_TILE, np.uint32(x + noise_x) % _GRAIN_TILE, channel
                ]
                level += speck * grain * np.sqrt(one - np.float32(through) * per_byte)
                picture[y, x, channel] = min(max(level + np.float32(0.5), np.float32(0)), np.float32(255))
