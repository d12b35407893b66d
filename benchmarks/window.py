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
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from measuring import Row, data_folder, print_rows
from releases import ROOT, released_tree

TRIALS = Path(__file__).resolve().parent / "trials" / "window_trials.py"
PEER_START = "import cv2, numba, trimesh, OpenGL.GL, imgui_bundle, time; print(time.time())"
STARTS = 3


def rows(soak_minutes: float = 0.4, only: str | None = None) -> Iterator[Row]:
    """On a clip of someone who wears glasses, so that erasing is at work on every frame."""
    clip = next((data_folder() / "videos").glob("still_wearing_glasses.*"))
    with tempfile.TemporaryDirectory() as home:
        run = partial(_run, Path(home), ROOT)
        if only in (None, "frames"):
            with released_tree() as tree:
                theirs = _run(Path(home) / "released", tree, tree / TRIALS.relative_to(ROOT), "frames", clip)
            products = sorted((data_folder() / "products" / "optica").glob("*/front.jpg"))[2:15:3]
            yield from _frame_rows(run(TRIALS, "frames", clip, *products), theirs)
        if only in (None, "start"):
            yield _start_row(run(__file__, "--starts"))
        if only in (None, "idle"):
            idle = run(TRIALS, "idle")
            yield Row(
                "Window on a still photo: CPU", f"{idle:.1%} of a core", "", "next to none", idle < 0.02
            )
        if only in (None, "memory"):
            samples = run(TRIALS, "memory", clip, soak_minutes)
            if not any(Path(home).rglob("*.mp4")):
                raise SystemExit(
                    "The memory trial saved no video, so its peak is too low. Run it for longer."
                )
            yield from _memory_rows(samples, soak_minutes)


def _run(home: Path, tree: Path, *arguments: object) -> Any:
    """Runs a script on the `tryon` of `tree`, under Xvfb. Returns the JSON that it prints."""
    home.mkdir(exist_ok=True)
    command = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", sys.executable, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(tree / "app"), "LIBGL_ALWAYS_SOFTWARE": "1"}
    environment |= dict.fromkeys(("TRYON_HOME", "XDG_CONFIG_HOME", "HOME"), str(home))
    return json.loads(subprocess.check_output(command, env=environment))


def _frame_rows(ms: dict[str, list[float]], released_ms: dict[str, list[float]]) -> Iterator[Row]:
    def beside(name: str, peer_ms: list[float], peer: str) -> tuple[str, str, float]:
        ours, theirs = statistics.median(ms[name]), statistics.median(peer_ms)
        return f"{ours:.1f} ms, {ours / theirs:.2f}×", f"{theirs:.1f} ms, {peer}", ours / theirs

    ours, peer, ratio = beside("whole", released_ms["whole"], "the release")
    yield Row("A whole window frame at 1280×720, erasing and covering", ours, peer, "≤ 1.4×", ratio <= 1.4)
    for what, name, peer_ms, peer in (
        ("The same, beside the video alone", "whole", ms["alone"], "the video alone"),
        ("The same, with a prescription", "lenses", released_ms["whole"], "the release, with none"),
        ("The same, comparing four pairs", "four", released_ms["four"], "the release"),
    ):
        yield Row(what, *beside(name, peer_ms, peer)[:2], "", None)
    median, worst = statistics.median(ms["swapping"]), max(ms["swapping"])
    ours = f"{worst:.1f} ms, {worst / median:.2f}× the median"
    peer = f"{max(ms['whole']):.1f} ms with no swap"
    yield Row("Slowest frame while swapping through the catalogue", ours, peer, "≤ 2×", worst <= 2 * median)
    usual, slow, worst = np.percentile(ms["building"], (50, 95, 100))
    ours = f"{usual:.1f} ms; {slow:.1f} ms; {worst:.1f} ms"
    what = "A frame while five product photos become pairs: median; 95th percentile; slowest"
    yield Row(what, ours, f"{median:.1f} ms while swapping", "", None)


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
    parser.add_argument("--soak", type=float, default=0.4, metavar="MINUTES")
    parser.add_argument("--only", choices=("frames", "start", "idle", "memory"))
    parser.add_argument("--starts", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.starts:
        print(json.dumps(_time_starts()))
    else:
        print_rows(rows(options.soak, options.only))
