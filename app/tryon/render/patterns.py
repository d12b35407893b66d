"""Pictures that the shaders read, made here so that none has to be shipped. All are RGBA uint8."""

import cv2
import numpy as np

_SIZE = 256

# Left, top, right and bottom, as shares of the picture, and brightness, where 0.5 is white paper.
_FURNITURE = (
    (0.00, 0.00, 1.00, 0.27, 0.62),  # Ceiling.
    (0.00, 0.62, 1.00, 1.00, 0.13),  # Floor.
    (0.14, 0.33, 0.25, 0.66, 0.05),  # Doorway.
    (0.29, 0.38, 0.37, 0.47, 0.16),  # Picture.
    (0.27, 0.54, 0.44, 0.66, 0.06),  # Sofa.
    (0.63, 0.36, 0.73, 0.65, 0.09),  # Shelves.
    (0.64, 0.43, 0.72, 0.44, 0.35),
    (0.64, 0.51, 0.72, 0.52, 0.35),
    (0.82, 0.32, 0.90, 0.56, 0.95),  # A far window.
    (0.36, 0.64, 0.66, 0.76, 0.27),  # Desk.
    (0.44, 0.53, 0.57, 0.63, 0.03),  # The screen that is being looked at.
    (0.45, 0.54, 0.56, 0.62, 0.70),
    (0.58, 0.17, 0.68, 0.20, 1.00),  # Lamp.
)


def blotches() -> np.ndarray:
    """Tortoiseshell that tiles: noise with the wavelengths of its flecks, drawn out sideways."""
    cycles = np.hypot(1.4 * np.fft.rfftfreq(_SIZE, 1 / _SIZE), np.fft.fftfreq(_SIZE, 1 / _SIZE)[:, None])
    spectrum = np.fft.rfft2(np.random.default_rng(3).standard_normal((_SIZE, _SIZE)))
    field = np.fft.irfft2(spectrum * cycles / (1 + (cycles / 11) ** 3.1))
    return _as_rgba(0.48 + 0.36 * field / field.std())


def furnished_room() -> np.ndarray:
    """What a lens shows of the room behind the camera, out of focus; it spans half of all directions."""
    room = np.full((_SIZE, _SIZE), 0.36, np.float32)
    for *corners, brightness in _FURNITURE:
        left, top, right, bottom = (round(share * _SIZE) for share in corners)
        room[top:bottom, left:right] = brightness
    room = 0.5 * cv2.GaussianBlur(room, (0, 0), 3.5) + 0.5 * cv2.GaussianBlur(room, (0, 0), 10)
    # It darkens towards the floor and to either side, which is what makes a mirror look curved.
    place = np.linspace(-1, 1, _SIZE)
    return _as_rgba(room * np.interp(place, (-0.6, 0.7), (1.5, 0.35))[:, None] * (1 - 0.7 * place**2))


def _as_rgba(grey: np.ndarray) -> np.ndarray:
    return cv2.cvtColor((255 * np.clip(grey, 0, 1)).astype(np.uint8), cv2.COLOR_GRAY2RGBA)
