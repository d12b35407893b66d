"""The window on software OpenGL: frame time, swapping, start-up, idle CPU and memory.

Each trial runs in a process of its own under Xvfb. `--soak MINUTES` lengthens the memory run.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measuring import Row, data_folder, print_rows

TRIALS = Path(__file__).resolve().parent / "trials" / "window_trials.py"
PEER_START = "import cv2, numba, trimesh, OpenGL.GL, imgui_bundle, time; print(time.time())"
STARTS = 3


def rows(soak_minutes: float = 0.5) -> Iterator[Row]:
    clip = next((data_folder() / "videos").glob("talking_leaning.*"))
    with tempfile.TemporaryDirectory() as home:

        def run(*arguments: object) -> Any:
            command = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", sys.executable, *map(str, arguments)]
            environment = os.environ | {"TRYON_HOME": home, "LIBGL_ALWAYS_SOFTWARE": "1"}
            environment |= {"XDG_CONFIG_HOME": home, "HOME": home}  # For the pictures and videos saved.
            return json.loads(subprocess.check_output(command, env=environment))

        yield from _frame_rows(run(TRIALS, "frames", clip))
        yield _start_row(run(__file__, "--starts"))
        idle = run(TRIALS, "idle")
        yield Row("Window on a still photo: CPU", f"{idle:.1%} of a core", "", "next to none", idle < 0.02)
        samples = run(TRIALS, "memory", clip, soak_minutes)
        if not any(Path(home).rglob("*.mp4")):
            raise SystemExit(
                "The memory trial saved no video, so its peak would be too low. Run it for longer."
            )
        yield from _memory_rows(samples, soak_minutes)


def _frame_rows(ms: dict[str, list[float]]) -> Iterator[Row]:
    whole, alone, four = (statistics.median(ms[name]) for name in ("whole", "alone", "four"))
    ours, peer = f"{whole:.1f} ms, {whole / alone:.2f}×", f"{alone:.1f} ms, the video alone"
    yield Row("A whole window frame at 1280×720", ours, peer, "≤ 3×", whole <= 3 * alone)
    yield Row("The same, comparing four pairs", f"{four:.1f} ms, {four / alone:.2f}×", peer, "", None)
    median, worst = statistics.median(ms["swapping"]), max(ms["swapping"])
    ours, peer = (
        f"{worst:.1f} ms, {worst / median:.2f}× the median",
        f"{max(ms['whole']):.1f} ms with no swap",
    )
    yield Row("Slowest frame while swapping through the catalogue", ours, peer, "≤ 2×", worst <= 2 * median)


def _start_row(seconds: list[list[float]]) -> Row:
    ours, peer = (statistics.median(times) for times in seconds)
    figures = f"{ours:.2f} s, {ours / peer:.2f}×", f"{peer:.2f} s, the imports alone"
    return Row("Start to the first picture with glasses", *figures, "≤ 1.5×", ours <= 1.5 * peer)


def _memory_rows(samples: list[list[float]], minutes: float) -> Iterator[Row]:
    peak = max(window + loader for window, loader in samples)
    yield Row("Peak memory of the window and its loader", f"{peak:.0f} MB", "", "under 600 MB", peak < 600)
    third = len(samples) // 3
    middle, last = (max(window for window, _ in part) for part in (samples[third:-third], samples[-third:]))
    flat = last - middle < 10 if minutes >= 30 else None
    what = f"Growth of the window's memory in the last third of {minutes:g} minutes' use"
    yield Row(what, f"{last - middle:+.0f} MB", "", "flat over 30 minutes", flat)


def _time_starts() -> list[list[float]]:
    """Ours and the peer's, by turns, after one of each to warm the caches. Each prints when it is done."""
    commands = ([str(TRIALS), "start"], ["-c", PEER_START])
    seconds: list[list[float]] = [[], []]
    for _ in range(STARTS + 1):
        for command, taken in zip(commands, seconds, strict=True):
            began = time.time()
            taken.append(float(subprocess.check_output([sys.executable, *command])) - began)
    return [taken[1:] for taken in seconds]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--soak", type=float, default=0.5, metavar="MINUTES")
    parser.add_argument("--starts", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.starts:
        print(json.dumps(_time_starts()))
    else:
        print_rows(rows(options.soak))
