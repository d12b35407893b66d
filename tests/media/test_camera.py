import json
import os
import subprocess
import sys
import threading
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from stand_in_camera import Cameras
from tryon.media import camera
from tryon.media.camera import CameraSource
from tryon.media.camera_list import CameraInfo, list_cameras
from tryon.media.frame import Frame
from window_driver import wait_for

PICTURE = np.arange(4 * 6 * 3, dtype=np.uint8).reshape(4, 6, 3)


def steady(_):
    return PICTURE


@pytest.fixture
def cameras(tmp_path, monkeypatch):
    monkeypatch.setattr(camera, "RETRY_SECONDS", 0.02)
    monkeypatch.setattr(camera, "PATIENCE_SECONDS", 1e6)
    return Cameras(tmp_path, monkeypatch.setattr)


@pytest.fixture
def start(cameras):
    sources = []

    def started(*arguments, **options):
        frames = []
        sources.append(CameraSource(*arguments, **options))
        sources[-1].start(frames.append)
        return sources[-1], frames

    yield started
    for source in sources:
        source.close(wait_seconds=60)


def test_cameras_are_listed_once_each_by_a_name_of_their_own(cameras):
    cameras.plug(10, "Webcam C270", steady)
    cameras.plug(0, "Integrated Camera: Integrated C", steady)
    cameras.plug(2, "Webcam C270", steady)
    assert list_cameras() == [
        CameraInfo(0, "Integrated Camera"),
        CameraInfo(2, "Webcam C270"),
        CameraInfo(10, "Webcam C270 (2)"),
    ]


def test_macos_cameras_are_numbered_by_their_ids(monkeypatch):
    listed = [
        {"_name": "FaceTime", "spcamera_unique-id": "EAB7"},
        {"_name": "C310", "spcamera_unique-id": "0x11"},
    ]
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: json.dumps({"SPCameraDataType": listed}))
    assert list_cameras() == [CameraInfo(0, "C310"), CameraInfo(1, "FaceTime")]


def test_windows_microphones_are_not_cameras(monkeypatch):
    listed = [
        SimpleNamespace(description=name, media_types=[kind])
        for name, kind in [("Mic", "audio"), ("Cam", "video")]
    ]
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(av, "enumerate_input_devices", lambda _: listed)
    assert list_cameras() == [CameraInfo(0, "Cam")]


def test_it_asks_for_mjpg_the_resolution_and_one_buffer(cameras, start):
    device = cameras.plug(0, "Cam", steady)
    _, frames = start(None, (1920, 1080))
    wait_for(lambda: len(frames) > 1)
    assert device.settings == [
        (cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little")),
        (cv2.CAP_PROP_FRAME_WIDTH, 1920),
        (cv2.CAP_PROP_FRAME_HEIGHT, 1080),
        (cv2.CAP_PROP_BUFFERSIZE, 1),
    ]
    assert frames[1].time > frames[0].time and not frames[0].still
    assert np.array_equal(frames[0].pixels, PICTURE)


@pytest.mark.parametrize(
    ("platform", "backend", "on_main_thread"),
    [("win32", cv2.CAP_DSHOW, False), ("darwin", cv2.CAP_AVFOUNDATION, True)],
)
def test_each_system_is_opened_in_the_way_it_needs(
    cameras, start, monkeypatch, platform, backend, on_main_thread
):
    device = cameras.plug(0, "Cam", steady)
    monkeypatch.setattr(camera, "list_cameras", lambda: [CameraInfo(0, "Cam")])
    monkeypatch.setattr(camera, "sys", SimpleNamespace(platform=platform))
    camera._in_use.clear()
    _, frames = start(None)
    wait_for(lambda: frames)
    [(asked, thread)] = device.openings
    assert (asked, thread is threading.current_thread()) == (backend, on_main_thread)


def test_rotation_is_clockwise_and_grey_becomes_colour(cameras, start):
    cameras.plug(0, "Cam", lambda _: PICTURE[..., 0].copy())
    _, frames = start(0, rotation=90)
    assert np.array_equal(wait_for(lambda: frames)[0].pixels, np.rot90(PICTURE[..., [0, 0, 0]], -1))


def test_a_replugged_camera_is_found_again_under_its_new_index(cameras, start):
    cameras.plug(0, "Shop camera", steady)
    source, frames = start("Shop camera")
    wait_for(lambda: frames)
    cameras.unplug(0)
    wait_for(lambda: source.trouble == camera.UNPLUGGED)
    cameras.plug(4, "Shop camera", lambda _: PICTURE + 1)
    wait_for(lambda: frames[-1].pixels[0, 0, 0] == 1)
    assert source.trouble != camera.UNPLUGGED


def test_a_busy_camera_shows_the_placeholder_until_it_is_free(cameras, start):
    device = cameras.plug(0, "Cam", steady)
    device.busy = True
    source, frames = start(None, placeholder=lambda: Frame(PICTURE, still=True))
    assert wait_for(lambda: frames)[0].still
    assert source.trouble == camera.BUSY
    device.busy = False
    wait_for(lambda: len(frames) > 1)
    assert not frames[1].still


def test_a_forbidden_camera_names_the_group(cameras, start, monkeypatch):
    cameras.plug(0, "Cam", steady).busy = True
    (cameras.folder / "dev").mkdir()
    (cameras.folder / "dev" / "video0").touch()
    monkeypatch.setattr(os, "access", lambda *_: False)
    source, _ = start(None)
    assert "“video” group" in wait_for(lambda: source.trouble)


def test_an_index_is_never_swapped_for_another_camera(cameras, start):
    other = cameras.plug(0, "Cam", steady)
    source, frames = start(3)
    assert wait_for(lambda: source.trouble) == camera.MISSING
    assert not frames and not other.openings


def test_a_hung_camera_is_reported_and_does_not_hold_up_closing(cameras, start, monkeypatch):
    device = cameras.plug(0, "Cam", steady)
    device.answering.clear()
    monkeypatch.setattr(camera, "PATIENCE_SECONDS", 0.05)
    source, _ = start(0)
    wait_for(lambda: device.in_use and source.trouble == camera.SILENT)
    source.close()
    device.answering.set()
    wait_for(lambda: not device.in_use)


def test_a_low_frame_rate_is_reported(cameras, start, monkeypatch):
    monkeypatch.setattr(camera, "SLOW_RATE", 200)
    cameras.plug(0, "Cam", steady, rate=60)
    source, _ = start(0)
    assert wait_for(lambda: source.trouble) == camera.SLOW
