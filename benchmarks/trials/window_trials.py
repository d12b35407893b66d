"""The trials of ../window.py. Each needs a display, and prints its result as JSON.

They import inside functions, so that the start-up trial pays for nothing but the program itself.
"""

import itertools
import json
import mmap
import os
import queue
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

FRAMES = 150
SIZE = (1280, 720)


@contextmanager
def opened(source: int | Path, **launch: Any) -> Iterator[Any]:
    """The window, opened in the same steps as by the command."""
    from tryon.session.startup import Launch, Startup

    startup = Startup(Launch(source, **launch))
    with closing(startup):
        from tryon.ui.window import open_window

        with open_window(startup) as window:
            yield window


def start() -> float:
    """The time at which the demo portrait is on the screen with glasses."""
    import tryon.cli.commands  # noqa: F401
    from tryon.locations import DEMO_PORTRAIT

    with opened(DEMO_PORTRAIT) as window:
        while not (window.view.video_view.crop and window.view.session.shown.faces):
            window.step()
        return time.time()


def idle() -> float:
    """The share of a core used once the gallery is complete."""
    from tryon.locations import DEMO_PORTRAIT

    with opened(DEMO_PORTRAIT) as window:
        _settle(window)
        began, used = time.monotonic(), time.process_time()
        while time.monotonic() < began + 4:
            window.step()
        return (time.process_time() - used) / (time.monotonic() - began)


def frames(clip: str, *products: str) -> dict[str, list[float]]:
    """Milliseconds from a camera's frame to the screen. The next is given only then, so nothing overlaps."""
    pictures, waiting = clip_pictures(clip), queue.SimpleQueue[Any]()
    stand_in_for_camera(waiting.get)
    with opened(0) as window:
        from tryon.render.gl.opengl import GL

        session, show_alone = window.view.session, _plain_player()

        def show_whole(picture: Any) -> None:
            waiting.put(picture)
            before = session.inputs.live
            while session.inputs.live is before:
                window.step()

        def timed(show: Callable[[Any], None], picture: Any = None) -> float:
            picture = next(pictures) if picture is None else picture
            began = time.perf_counter()
            show(picture)
            GL.glFinish()
            return 1000 * (time.perf_counter() - began)

        _settle(window, lambda: timed(show_whole))
        ms: dict[str, list[float]] = {"alone": [], "whole": [], "swapping": [], "four": [], "lenses": []}
        for _ in range(FRAMES // 10):
            ms["alone"] += [timed(show_alone, session.inputs.live.frame.pixels) for _ in range(10)]
            ms["whole"] += [timed(show_whole) for _ in range(10)]
        for _ in session.library.entries:
            session.selection.step(1)
            ms["swapping"] += [timed(show_whole) for _ in range(10)]
        session.selection.wear("panto")
        _give_prescription(session)
        ms["lenses"] = [timed(show_whole) for _ in range(FRAMES // 2)]
        session.fitting.clear()
        for _ in range(3):
            session.selection.compare_another()
        ms["four"] = [timed(show_whole) for _ in range(FRAMES // 3)]
        session.selection.stop_comparing()
        ms["building"] = []
        for photo in map(Path, products):
            before = session.selection.choice
            session.open(photo)
            while session.selection.choice == before:
                ms["building"].append(timed(show_whole))
            ms["building"] += [timed(show_whole) for _ in range(10)]
        waiting.put(next(pictures))
        return ms


def memory(clip: str, minutes: str) -> list[tuple[float, float]]:
    """Resident MB of the window and of its loader, each second, while a shopper tries everything."""
    pictures = clip_pictures(clip, kept=False)
    stand_in_for_camera(lambda: time.sleep(1 / 40) or next(pictures))
    with opened(0) as window:
        view, session, samples = window.view, window.view.session, []
        _give_prescription(session)
        swaps = [lambda: session.selection.step(1), lambda: session.selection.step_colourway(1)] * 5
        script = [session.toggle_recording, *swaps, session.saver.save_video, *[session.compare] * 3]
        script += [session.saver.save_picture, *[view.go_back] * 2, *[view.toggle_explaining] * 2]
        while not session.inputs.live:  # There is nothing to record until the camera has started.
            window.step()
        for action in itertools.islice(itertools.cycle(script), round(60 * float(minutes))):
            action()
            until = time.monotonic() + 1
            while time.monotonic() < until:
                window.step()
            samples.append(megabytes_in_use())
        return samples


def megabytes_in_use() -> tuple[float, float]:
    """Resident in this process, and in its children. Libraries that both use are counted twice."""

    def resident(process: str) -> float:
        return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20

    children = [
        pid for task in Path("/proc/self/task").glob("*/children") for pid in task.read_text().split()
    ]
    return resident("self"), sum(map(resident, children))


def _give_prescription(session: Any) -> None:
    from tryon.glasses.prescription import Prescription

    session.fitting.type_pd("62")
    session.fitting.set_prescription(Prescription.of((-3, -3), (-1, -1), (90, 90)))


def _settle(window: Any, step: Callable[[], object] | None = None) -> None:
    while not window.view.session.library.idle:
        (step or window.step)()
    until = time.monotonic() + 2
    while time.monotonic() < until:
        (step or window.step)()


def clip_pictures(clip: str, kept: bool = True) -> Iterator[Any]:
    """The clip, fitted to the camera's size, for ever. If kept, it is decoded once and played to and fro."""
    import cv2
    import numpy as np

    from tryon.media.video import VideoReader

    def decoded() -> Iterator[Any]:
        with VideoReader(Path(clip)) as reader:
            for frame in reader:
                height, width = frame.pixels.shape[:2]
                scale = SIZE[1] / height
                placing = np.array([[scale, 0, (SIZE[0] - scale * width) / 2], [0, scale, 0]])
                yield cv2.warpAffine(frame.pixels, placing, SIZE, borderMode=cv2.BORDER_REPLICATE)

    if not kept:
        return itertools.chain.from_iterable(decoded() for _ in itertools.count())
    forwards = list(itertools.islice(decoded(), FRAMES))
    return itertools.cycle(forwards + forwards[::-1])


def stand_in_for_camera(next_picture: Callable[[], Any]) -> None:
    from types import SimpleNamespace

    import cv2

    capture = SimpleNamespace(isOpened=lambda: True, set=lambda *_: True, release=lambda: None)
    capture.grab, capture.retrieve = lambda: True, lambda: (True, next_picture())
    cv2.VideoCapture = lambda *_: capture


def _plain_player() -> Callable[[Any], None]:
    """Shows a picture over the whole window, by the upload and blit that the mirror uses, and no more."""
    import glfw

    from tryon.ui.layout import Rect
    from tryon.ui.widgets.screen import Picture

    picture = Picture()

    def show(pixels: Any) -> None:
        picture.load(pixels)
        picture.blit(Rect(0, 0, *SIZE))
        glfw.swap_buffers(glfw.get_current_context())

    return show


if __name__ == "__main__":
    os.environ.setdefault("PYOPENGL_ERROR_CHECKING", "0")  # As the `tryon` command has it.
    trial = {trial.__name__: trial for trial in (start, idle, frames, memory)}[sys.argv[1]]
    print(json.dumps(trial(*sys.argv[2:])), flush=True)
    os._exit(0)  # The stand-in camera's clip is still open, and would complain as Python shuts down.
