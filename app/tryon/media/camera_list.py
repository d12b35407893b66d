"""The cameras that the system knows by name, numbered as OpenCV numbers them. None is opened."""

import json
import os
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

V4L_FOLDER = Path("/sys/class/video4linux")
DEVICE_FOLDER = Path("/dev")


@dataclass(frozen=True)
class CameraInfo:
    index: int
    name: str


def list_cameras() -> list[CameraInfo]:
    """Twins get a number after their name, so that a name picks one camera."""
    find = {"win32": _directshow_cameras, "darwin": _avfoundation_cameras}.get(sys.platform, _v4l_cameras)
    seen: Counter[str] = Counter()
    cameras = []
    for index, name in find():
        seen[name] += 1
        cameras.append(CameraInfo(index, name if seen[name] == 1 else f"{name} ({seen[name]})"))
    return cameras


def is_forbidden(camera: CameraInfo) -> bool:
    """Whether the user lacks the right to open it. Only Linux can tell beforehand."""
    device = DEVICE_FOLDER / f"video{camera.index}"
    return device.exists() and not os.access(device, os.R_OK | os.W_OK)


def _v4l_cameras() -> list[tuple[int, str]]:
    cameras = []
    for node in V4L_FOLDER.glob("video[0-9]*"):
        with suppress(OSError, ValueError):  # It was unplugged meanwhile.
            # A camera's further nodes carry metadata, not pictures.
            if int((node / "index").read_text()) == 0:
                name = (node / "name").read_text("utf-8", "replace").strip()
                # USB cameras repeat their name after a colon, cut off at 31 letters.
                first, _, rest = name.partition(": ")
                cameras.append(
                    (int(node.name.removeprefix("video")), first if first.startswith(rest) else name)
                )
    return sorted(cameras)


def _directshow_cameras() -> list[tuple[int, str]]:
    import av

    try:
        devices = av.enumerate_input_devices("dshow")
    except (av.FFmpegError, ValueError):
        return []
    return list(enumerate(device.description for device in devices if "video" in device.media_types))


def _avfoundation_cameras() -> list[tuple[int, str]]:
    try:
        report = subprocess.check_output(["system_profiler", "SPCameraDataType", "-json"], timeout=10)
        devices = json.loads(report).get("SPCameraDataType", [])
    except (OSError, subprocess.SubprocessError, ValueError):
        return []
    devices.sort(key=lambda device: device.get("spcamera_unique-id", ""))  # OpenCV's order.
    return list(enumerate(device.get("_name", "Camera") for device in devices))
