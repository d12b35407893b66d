"""The demo portrait, and moved copies of it, with the pupils' true places."""

import cv2
import numpy as np

from tryon.locations import DEMO_PORTRAIT

PIXELS = cv2.imread(str(DEMO_PORTRAIT))
PUPILS = np.array([[202.7, 100.6], [245.5, 103.0]])
"""Right, then left; model-labelled, by MediaPipe."""
SPAN = float(np.linalg.norm(PUPILS[1] - PUPILS[0]))


def moved(centre=(320, 200), scale=1.5, roll=0.0, size=(640, 480)):
    """The picture with the point between the eyes at `centre`, rolled anticlockwise; and its pupils."""
    middle = PUPILS.mean(axis=0)
    matrix = cv2.getRotationMatrix2D(tuple(middle), roll, scale)
    matrix[:, 2] += centre - middle
    pixels = cv2.warpAffine(PIXELS, matrix, size, flags=cv2.INTER_CUBIC, borderValue=(120, 120, 120))
    return pixels, PUPILS @ matrix[:, :2].T + matrix[:, 2]


def eye_error(found, true):
    """The worse eye's error as a share of the span."""
    return np.linalg.norm(np.asarray(found) - true, axis=1).max() / np.linalg.norm(true[1] - true[0])
