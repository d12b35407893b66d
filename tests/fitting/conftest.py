import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tryon.media.frame import Frame
from tryon.tracking.camera import Camera
from tryon.tracking.face import Face, Pose, PupilDistance, TrackedFrame
from tryon.tracking.head import average_head


@pytest.fixture
def scene():
    """Makes a tracked frame with an average head at each of the given places."""

    def make(*positions_mm, pixels=None, turn=(0, 0, 0), still=False):
        pixels = np.full((720, 1280, 3), 128, np.uint8) if pixels is None else pixels
        camera, head = Camera.with_field_of_view(*pixels.shape[1::-1]), average_head()
        rotation = Rotation.from_euler("yxz", turn, degrees=True).as_matrix()
        poses = [Pose(rotation, np.array(position, float)) for position in positions_mm]
        pd = PupilDistance(head.pd_mm, "iris", 2.5)
        faces = [
            Face(n, (0, 0, 1, 1), camera.project(pose.to_camera(head.pupils_mm)), pose, pd, head)
            for n, pose in enumerate(poses)
        ]
        return TrackedFrame(Frame(pixels, still=still), camera, tuple(faces))

    return make
