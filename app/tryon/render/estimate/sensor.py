"""How soft, how grainy and how colourful the camera's picture of a face is."""

import math
from dataclasses import dataclass, field

import cv2
import numpy as np

from tryon.geometry.camera import Camera
from tryon.geometry.colour import LUMINANCE
from tryon.render.patch import Rectangle
from tryon.tracking.face import Face

SHARPEST_PX = 0.55
_SHARPENED_PX = (0.2, 0.8)
_MOST_SHARPENING = 0.65
_SOFTEST_MM, _SOFTEST_UNSEEN_MM = 1.8, 1.0
"""The second is for eyes that show no edge, as behind a hand or in the dark, whatever the blur."""
_EYE_MM = (20.0, 12.0)
"""Half the size of the patch around each eye."""
_LARGEST_PATCH_PX = 160
_NARROWEST_PATCH = 0.4
_PROBE_PX = 1.5
_FACE_MM = 80.0
_COLOUR_SAMPLES = 32
_MONOCHROME_LEVELS = (0.9, 1.6)
"""A picture whose colours stray no farther than this from one ramp is monochrome, and then not."""
_LEAST_CONTRAST = 4.0
_NOISE_KERNEL = np.outer([1, -2, 1], [1, -2, 1]).astype(np.float32) / 6
"""Blind to ramps and straight edges, and leaves white noise as strong as it was (Immerkær, 1996)."""


@dataclass(frozen=True, eq=False)
class Sensor:
    softness_px: float = SHARPEST_PX
    """The standard deviation of the blur."""
    grain: float = 0.0
    """The standard deviation of the noise, in grey levels."""
    sharpening: float = 0.0
    """The strength of the unsharp mask that the picture has been through."""
    colourfulness: float = 1.0
    """0 for a monochrome picture, else 1."""
    tint: np.ndarray = field(default_factory=lambda: np.ones(3))
    """(3,) RGB: the levels of grey in a monochrome picture, beside their mean. Sepia is not (1, 1, 1)."""


def pixels_per_mm(camera: Camera, face: Face) -> float:
    """The picture's scale at the bridge of the nose."""
    return camera.focal_px / -float(face.pose.position_mm[2])


def estimate_sensor(pixels: np.ndarray, camera: Camera, face: Face) -> Sensor:
    """Measures blur on the eyes, whose edges are sharp in life, and grain on the skin around them."""
    scale = pixels_per_mm(camera, face)
    # A turned face has narrower patches, to keep its outline, which is often out of focus, out of them.
    narrowed = max(float(face.pose.rotation[2, 2]), _NARROWEST_PATCH)
    half = np.minimum(np.multiply(_EYE_MM, (narrowed * scale, scale)), _LARGEST_PATCH_PX)
    found, contrast = [], 0.0
    for pupil in camera.project(face.pose.to_camera(face.head.pupils_mm)):
        box = Rectangle.around(np.array([pupil - half, pupil + half]), 2, camera)
        if box is not None and min(box.width, box.height) >= 5:
            grey = cv2.cvtColor(pixels[box.slices], cv2.COLOR_BGR2GRAY)
            found.append(measure_patch(grey))
            contrast = max(contrast, cv2.meanStdDev(grey)[1].item())
    if not found:
        return Sensor()
    seen = min(sensor.softness_px for sensor in found)
    softness = min(seen, (_SOFTEST_MM if contrast > 2 * _LEAST_CONTRAST else _SOFTEST_UNSEEN_MM) * scale)
    around_face = Rectangle.around(camera.project(face.pose.position_mm[None]), _FACE_MM * scale, camera)
    colourfulness, tint = measure_colour(pixels)
    # A small face before a plain wall is too little of the picture to count in it.
    if colourfulness < 1 and around_face:
        colourfulness = max(colourfulness, measure_colour(pixels[around_face.slices])[0])
    # No lens makes edges much sharper than a pixel.
    sharpening = float(np.interp(seen, _SHARPENED_PX, (_MOST_SHARPENING, 0)))
    grain = min(sensor.grain for sensor in found)
    return Sensor(max(softness, SHARPEST_PX), grain, sharpening, colourfulness, tint)


def measure_colour(pixels: np.ndarray) -> tuple[float, np.ndarray]:
    """`Sensor.colourfulness` and `Sensor.tint`. In a monochrome picture, colour follows from brightness."""
    rows, columns = (side // _COLOUR_SAMPLES | 1 for side in pixels.shape[:2])
    colours = pixels[::rows, ::columns, ::-1].reshape(-1, 3).astype(float)
    grey = colours @ LUMINANCE
    if grey.std() < _LEAST_CONTRAST:  # A blank picture could be of any kind.
        return 1.0, np.ones(3)
    ramp = np.vander(grey / 255, 3)
    fit = np.linalg.solve(ramp.T @ ramp + 1e-6 * np.eye(3), ramp.T @ colours)
    stray = float(np.sqrt(np.mean((colours - ramp @ fit) ** 2)))
    return float(np.interp(stray, _MONOCHROME_LEVELS, (0, 1))), colours.mean(axis=0) / grey.mean()


def measure_patch(grey: np.ndarray) -> Sensor:
    """The softness and grain of a grey patch. A known blur flattens a sharp edge more than a soft one."""
    picture = grey.astype(np.float32)
    noise = np.abs(cv2.filter2D(picture, -1, _NOISE_KERNEL)[1:-1, 1:-1]).ravel()
    # The weaker half of a normal variable's magnitudes has a mean of 0.325 deviations.
    grain = float(np.partition(noise, len(noise) // 2)[: len(noise) // 2].mean() / 0.325)

    probed = cv2.GaussianBlur(picture, (0, 0), _PROBE_PX)
    slopes, flattened = (
        cv2.magnitude(cv2.Sobel(each, -1, 1, 0), cv2.Sobel(each, -1, 0, 1)) for each in (picture, probed)
    )
    # The gradient filter has a blur of its own.
    return Sensor(math.sqrt(max(_variance_from(slopes, flattened, _PROBE_PX) - 0.4, 0.0)), grain)


def blur_variance(grey: np.ndarray, axis: int) -> float:
    """The variance in square pixels of the blur down (0) or across (1) a float32 picture."""
    # A wide probe, since a streak's edge is a long, even ramp.
    probed = cv2.GaussianBlur(grey, (1, 19) if axis == 0 else (19, 1), 2 * _PROBE_PX)
    slopes, flattened = (np.abs(cv2.Sobel(each, -1, axis, 1 - axis)) for each in (grey, probed))
    return _variance_from(slopes, flattened, 2 * _PROBE_PX)


def _variance_from(slopes: np.ndarray, probed_slopes: np.ndarray, probe_px: float) -> float:
    ratio = (_steepest(slopes) + 1e-3) / (_steepest(probed_slopes) + 1e-3)
    return probe_px**2 / max(ratio**2 - 1, 0.02)


def _steepest(slopes: np.ndarray) -> float:
    count = max(slopes.size // 100, 3)
    return float(np.partition(slopes.ravel(), -count)[-count:].mean())
