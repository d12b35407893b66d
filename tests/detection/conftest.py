from pathlib import Path

import cv2
import pytest

import portrait


@pytest.fixture(scope="session")
def grey():
    return cv2.cvtColor(portrait.PIXELS, cv2.COLOR_BGR2GRAY)


@pytest.fixture(scope="session")
def haar():
    """The path of one of the Haar cascades that OpenCV's wheel brings."""
    return lambda name: Path(cv2.data.haarcascades) / f"haarcascade_{name}.xml"
