"""The strongest links' spectra and, for many series, a matrix of each band."""

import math

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from whichway.analysis.listing import shortened
from whichway.followup.spectral.wording import ranked

_MOST_PANELS, _MOST_MATRICES, _MOST_LABELS = 12, 6, 24
_WIDTH, _PANEL_HEIGHT, _MATRIX_HEIGHT = 8.0, 1.55, 2.7
_BLUE, _ORANGE, _GREY = "#0072b2", "#e69f00", "#59636e"
_SHADES = {"link": (_BLUE, "Link"), "mixed": (_ORANGE, "Mixing could explain it")}


def draw(dataset: xr.Dataset) -> Figure:
    pairs = ranked(dataset)
    shown = pairs[:_MOST_PANELS] if len(pairs) > _MOST_PANELS else sorted(pairs)
    across = 2 if len(shown) <= 2 else 3
    heights = [max(_PANEL_HEIGHT * math.ceil(len(shown) / across), 2.0) + 0.8]
    if len(shown) < len(pairs):
        heights.insert(
            0, _MATRIX_HEIGHT * math.ceil(min(dataset.sizes["band"], _MOST_MATRICES) / 3)
        )
    figure = Figure((_WIDTH, sum(heights)), layout="constrained")
    parts = figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    if len(shown) < len(pairs):
        _matrices(parts[0], dataset)
        parts[-1].suptitle(f"The {len(shown)} strongest of {len(pairs):,} directed pairs", size=10)
    grid = parts[-1].subplots(math.ceil(len(shown) / across), across, squeeze=False)
    top = max(float(dataset["granger"].values[pair].max()) for pair in shown) or 1.0
    for place, ax in enumerate(grid.flat):
        if place >= len(shown):
            ax.remove()
            continue
        _spectrum(ax, dataset, shown[place], top)
        ax.tick_params(labelleft=place % across == 0, labelbottom=place + across >= len(shown))
        if place + across >= len(shown):
            ax.set_xlabel(f"Frequency ({dataset['frequency'].attrs['units']})", size=9)
    parts[-1].supylabel("Granger causality (log ratio)", size=9)
    keys = [
        Line2D([], [], color=_BLUE, label="As recorded"),
        Line2D([], [], color=_GREY, ls="--", lw=0.8, label="Time reversed"),
        *(Patch(color=colour, alpha=0.3, lw=0, label=text) for colour, text in _SHADES.values()),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    return figure


def _spectrum(ax: Axes, dataset: xr.Dataset, pair: tuple[int, int], top: float) -> None:
    frequency, values = dataset["frequency"].values, dataset["granger"].values[pair]
    edges = np.stack([dataset["low"].values, dataset["high"].values], axis=1)
    for name, (colour, _) in _SHADES.items():
        for low, high in edges[dataset[name].values[pair]]:
            inside = np.array([low, *frequency[(low < frequency) & (frequency < high)], high])
            under = np.interp(inside, frequency, values)
            ax.fill_between(inside, under, color=colour, alpha=0.3, lw=0)
            # A weak link has no area to speak of, so its band is marked on the axis too.
            ax.fill_between([low, high], -0.06 * top, -0.02 * top, color=colour, alpha=0.6, lw=0)
    ax.plot(frequency, dataset["reversed"].values[pair], color=_GREY, ls="--", lw=0.8)
    ax.plot(frequency, values, color=_BLUE, marker="." if len(frequency) < 20 else "")
    names = (shortened(dataset["source"].values[place], 16) for place in pair)
    ax.set_title(" → ".join(names), size=9)
    ax.set_ylim(-0.06 * top, 1.05 * top)
    ax.margins(x=0)
    ax.tick_params(labelsize=8)
    ax.spines[["top", "right"]].set_visible(False)


def _matrices(part: SubFigure, dataset: xr.Dataset) -> None:
    """The bands with most links, in their own order."""
    averages, link = dataset["band_granger"].values, dataset["link"].values
    bands = np.sort(np.argsort(-link.sum(axis=(0, 1)), kind="stable")[:_MOST_MATRICES])
    names = [shortened(name, 12) for name in dataset["source"].values]
    ticks = range(0, len(names), math.ceil(len(names) / _MOST_LABELS))
    labels, size = [names[tick] for tick in ticks], 8 if len(ticks) <= 12 else 5.5
    grid = part.subplots(math.ceil(len(bands) / 3), min(len(bands), 3), squeeze=False)
    for ax in grid.flat[len(bands) :]:
        ax.remove()
    top = np.nanmax(averages[..., bands]) or 1
    for ax, band in zip(grid.flat, bands, strict=False):
        ax.set_facecolor("#d8dde3")
        image = ax.imshow(averages[..., band], "Blues", vmin=0, vmax=top, interpolation="none")
        sources, targets = np.nonzero(link[..., band])
        ax.scatter(targets, sources, min((90 / len(names)) ** 2, 16), "#d55e00", linewidths=0)
        ax.set_xticks(ticks, labels, size=size, rotation=90 * (len("".join(labels)) > 20))
        ax.set_yticks(ticks, labels, size=size)
        ax.tick_params(length=0)
        ax.set_title(shortened(dataset["band"].values[band], 30), size=9)
    bar = part.colorbar(image, ax=list(grid.flat[: len(bands)]), shrink=0.6, aspect=30)
    bar.ax.tick_params(labelsize=8)
    part.suptitle(
        "Each band's average, from a row's series to a column's. A dot is a link", size=10
    )
