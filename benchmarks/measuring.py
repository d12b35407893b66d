"""What every benchmark shares: its data, fair timing, and the row that it reports."""

import os
import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    what: str
    ours: str
    peer: str
    target: str
    met: bool | None
    """None for a figure that has no target."""


def data_folder() -> Path:
    folder = Path(os.environ.get("TRYON_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
    if not folder.is_dir():
        raise SystemExit(f"{folder}: no such folder. Set TRYON_DATA to the folder of test data.")
    return folder


def median_seconds(*jobs: Callable[[], object], repeats: int = 9) -> list[float]:
    """Each job's median time, after a warm-up. They take turns, so that load falls on all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(repeats + 1):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]


def print_rows(rows: Iterable[Row]) -> None:
    """Prints a Markdown table, a row as soon as it is measured."""
    print("| what | Try-on | peer | target | met |\n| --- | --- | --- | --- | --- |", flush=True)
    for row in rows:
        met = {True: "yes", False: "**no**", None: ""}[row.met]
        print(f"| {row.what} | {row.ours} | {row.peer} | {row.target} | {met} |", flush=True)
