import cv2
import numpy as np
import pytest


@pytest.fixture
def make_set(tmp_path):
    """Each made-up person is a texture of their own, and each photo that texture with fresh noise."""

    def make(people=4, photos=4, noise=8.0, name="set"):
        rng = np.random.default_rng(0)
        for person in range(people):
            folder = tmp_path / name / f"person {person + 1}"
            folder.mkdir(parents=True)
            texture = cv2.resize(rng.uniform(0, 255, (3 + 2 * person, 12 - person, 3)), (40, 48))
            for photo in range(photos):
                pixels = rng.normal(texture, noise).clip(0, 255).astype(np.uint8)
                cv2.imwrite(str(folder / f"{photo + 1}.png"), pixels)
        return tmp_path / name

    return make
