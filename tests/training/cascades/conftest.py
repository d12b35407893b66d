import cv2
import numpy as np
import pytest

import portrait
from tryon_training.boosting.data import Sources


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """Twenty labelled views of the demo portrait, and the parts of it that show no face."""
    root = tmp_path_factory.mktemp("photos")
    faces, rooms = root / "faces", root / "rooms"
    faces.mkdir()
    rooms.mkdir()
    rng = np.random.default_rng(0)
    for number in range(20):
        pixels, (right, left) = portrait.moved(
            (70, 60), rng.uniform(0.7, 1.1), rng.uniform(-9, 9), (140, 150)
        )
        cv2.imwrite(str(faces / f"{number}.png"), pixels)
        (faces / f"{number}.eye").write_text("#LX\tLY\tRX\tRY\n{}\t{}\t{}\t{}\n".format(*left, *right))
    for number, part in enumerate(
        [portrait.PIXELS[200:], portrait.PIXELS[:, 320:], portrait.PIXELS[:, :150]]
    ):
        cv2.imwrite(str(rooms / f"{number}.png"), part)
    return Sources(faces, rooms)
