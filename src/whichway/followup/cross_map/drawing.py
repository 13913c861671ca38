"""For each pair, the skill of both cross maps against the delay."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from whichway.followup.smap.drawing import COLOURS, short

MOST_PAIRS, _COLUMNS = 12, 3


def draw(dataset: xr.Dataset) -> Figure:
    """A panel for each pair, those with the highest peaks first."""
    peaks = dataset.best_skill.values
    peaks = np.triu(np.nan_to_num(np.fmax(peaks, peaks.T) + 2), 1)
    pairs = sorted(zip(*np.nonzero(peaks), strict=True), key=lambda pair: -peaks[pair])
    shown = pairs[:MOST_PAIRS]
    columns = min(len(shown), _COLUMNS)
    rows = -(-len(shown) // columns)
    figure = Figure(figsize=(2 + 2.4 * columns, 0.9 + 2.3 * rows), layout="constrained")
    panels = figure.subplots(rows, columns, squeeze=False, sharey=True).ravel()
    for axes, pair in zip(panels, shown, strict=False):
        lines, names = [], []
        for (source, target), colour, style in zip((pair, pair[::-1]), COLOURS, "-:", strict=False):
            one = dataset.isel(source=source, target=target)
            lines += axes.plot(one.delay, one.skill, style, marker=".", color=colour, markersize=4)
            axes.plot(one.best_delay, one.best_skill, "o", color=colour, fillstyle="none")
            names.append(f"{short(one.source.item())} → {short(one.target.item())}")
        axes.legend(
            lines, names, loc="lower left", bbox_to_anchor=(0, 1), frameon=False, fontsize=8
        )
        axes.axvline(0, color="0.6", linewidth=0.6, zorder=0)
        axes.axhline(0, color="0.6", linewidth=0.6, zorder=0)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=8)
    for axes in panels[len(shown) :]:
        axes.remove()
    figure.supxlabel("Delay in steps (above 0, the source comes first)", fontsize=10)
    figure.supylabel("Cross-map skill ρ", fontsize=10)
    if len(pairs) > len(shown):
        figure.suptitle(f"The {len(shown)} highest of {len(pairs):,} pairs", fontsize=9)
    return figure
