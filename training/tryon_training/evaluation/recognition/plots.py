"""The studies' results as pictures."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tryon_training.evaluation.plotting import new_figure, save_figure
from tryon_training.evaluation.recognition.fusion import CIRCLES, GRIDS, Matcher, Metric, Rates
from tryon_training.evaluation.recognition.report import FUSION_TABLES, fused_rates
from tryon_training.evaluation.recognition.windows import (
    BY_COUNT,
    BY_SIDE,
    SIDES_PX,
    TESTED_WINDOWS,
    DescriptorRates,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_RATE = "Named rightly (%)"


def save_plots(rates: Rates, windows: Mapping[str, DescriptorRates], folder: Path) -> list[Path]:
    figures = {
        folder / "recognition-grids.png": _by_grid(rates),
        folder / "recognition-fusion.png": _fused(rates),
        folder / "recognition-windows.png": _by_sampling(windows),
    }
    for path, figure in figures.items():
        save_figure(figure, path)
    return list(figures)


def _by_grid(rates: Rates) -> "Figure":
    figure = new_figure(10, 4)
    for axes, metric in zip(figure.subplots(1, 2, sharey=True), Metric, strict=True):
        for circle in CIRCLES:
            per_cent = [100 * rates.single[Matcher(circle, grid, metric)] for grid in GRIDS]
            style = "o-" if circle.points == 8 else "s--"
            axes.plot(GRIDS, per_cent, style, color=f"C{circle.radius - 1}", ms=4, label=f"LBP{circle}")
        axes.set(title=metric.capitalize(), xlabel="Cells along each side of the grid")
        axes.grid(alpha=0.3)
    figure.supylabel(_RATE, fontsize="medium")
    axes.legend(ncols=2, fontsize="small")
    return figure


def _fused(rates: Rates) -> "Figure":
    figure = new_figure(15, 5)
    low, high = 100 * min(rates.fused.values()), 100 * max(rates.fused.values())
    places, names = range(len(CIRCLES)), list(map(str, CIRCLES))
    for axes, (title, metrics) in zip(figure.subplots(1, 3), FUSION_TABLES.items(), strict=True):
        table = 100 * np.array(fused_rates(rates, *metrics), float)
        # The colours stop short of the darkest, so that black figures can be read on all of them.
        axes.imshow(table, cmap="Greens", vmin=low, vmax=low + 1.6 * (high - low) + 0.1)
        for row, column in np.argwhere(np.isfinite(table)):
            axes.text(column, row, f"{table[row, column]:.1f}", ha="center", va="center", fontsize="small")
        axes.set_title(title, fontsize="medium")
        axes.set(xticks=places, xticklabels=names, yticks=places, yticklabels=names)
    return figure


def _by_sampling(study: Mapping[str, DescriptorRates]) -> "Figure":
    figure = new_figure(10, 4)
    sweeps = (
        (BY_SIDE, SIDES_PX, f"Side of {TESTED_WINDOWS[-1]} tested windows (pixels)"),
        (BY_COUNT, TESTED_WINDOWS, f"Tested windows of {SIDES_PX[-1]} pixels"),
    )
    for axes, (samplings, values, label) in zip(figure.subplots(1, 2, sharey=True), sweeps, strict=True):
        for name, rates in study.items():
            axes.plot(values, [100 * rates.sampled[sampling] for sampling in samplings], "o-", label=name)
        axes.set(xlabel=label, xticks=values)
        axes.grid(alpha=0.3)
    figure.supylabel(_RATE, fontsize="medium")
    axes.legend()
    return figure
