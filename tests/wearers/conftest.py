from dataclasses import replace

import numpy as np
import pytest

from portrait import moved
from tryon.media.frame import Frame
from tryon.tracking.options import TrackingOptions
from tryon.tracking.tracker import open_tracker


@pytest.fixture(scope="session")
def tracker():
    return open_tracker(TrackingOptions())


@pytest.fixture(scope="session")
def photo(tracker):
    """Tracks the demo portrait, moved as `portrait.moved` moves it."""
    return lambda **moves: tracker.track(Frame(moved(**moves)[0], still=True))


@pytest.fixture
def camera(photo):
    """Gives the next live frame: of "eileen", of a "stranger" with a wholly other face, or of "nobody"."""
    still, indices = photo(), iter(range(10**9))
    pictures = {"stranger": np.ascontiguousarray(still.frame.pixels[400::-1])}

    def frame_of(who, face_id=0):
        frame = Frame(pictures.get(who, still.frame.pixels), next(indices))
        faces = () if who == "nobody" else (replace(still.faces[0], id=face_id),)
        return replace(still, frame=frame, faces=faces)

    return frame_of
