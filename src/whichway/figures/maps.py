"""The net index over both couplings of the two-way Hénon maps: Figure 5."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from whichway import indices
from whichway.core import labels
from whichway.figures import layout, summaries
from whichway.figures.summaries import Cubes


def henon_bi(cubes: Cubes, experiment: str, tail: int) -> Figure:
    """Map the run means, with colour scales cut at the percentiles `tail` and 100 − `tail`."""
    cube = cubes[experiment]
    T = int(cube["T"].max())
    means = summaries.net(cube.value.sel(T=T)).mean("run")
    methods = labels.ordered_methods(means.method_name.values)
    title = (
        f"{labels.experiment(experiment)} maps, {labels.length(T)}: "
        f"mean of {layout.NET} over {layout.runs(cube)}"
    )
    note = f"Colour scales end at ±max(|p{tail}|, |p{100 - tail}|) of each map. Grey: no value."
    figure, axes = panels(len(methods), title, note)
    for method, panel in zip(methods, axes, strict=True):
        show_net(figure, panel, means.sel(method_name=method), tail)
        layout.name_panel(panel, layout.with_unit(indices.label(method), cube, method), "left")
    return figure


def panels(count: int, title: str, note: str) -> tuple[Figure, list[Axes]]:
    """Return a figure with `count` panels over the two couplings, and `note` under its title."""
    figure, axes = layout.panels(
        count, title, height=1.05, gap=(0.72, 0.56), margins=(0.4, 0.64, 0.7, 0.36)
    )
    figure.text(0.5, 1 - 0.34 / figure.get_figheight(), note, ha="center")
    for place, panel in enumerate(axes):
        panel.set_xlabel("Coupling λ, X → Y")
        if place % layout.COLUMNS == 0:
            panel.set_ylabel("Coupling λ, Y → X")
        panel.locator_params(nbins=4, steps=[1, 2, 5, 10])
    return figure, axes


def show(panel: Axes, grid: xr.DataArray, **colours: Any) -> QuadMesh:
    """Fill `panel` with values over the two couplings."""
    x, y = _edges(grid.coupling_xy.values), _edges(grid.coupling_yx.values)
    values = grid.transpose("coupling_yx", "coupling_xy").values
    return panel.pcolormesh(x, y, values, rasterized=True, **colours)


def show_net(figure: Figure, panel: Axes, grid: xr.DataArray, tail: int) -> None:
    """Fill `panel` with a net index, on a colour scale that leaves out `tail` percent each side."""
    limit = summaries.percentile_limit(grid.values, tail)
    limit = limit if limit > 0 else 1.0
    bar = figure.colorbar(
        show(panel, grid, cmap=layout.DIVERGING, vmin=-limit, vmax=limit),
        cax=panel.inset_axes((1.04, 0, 0.05, 1)),
        extend="both",
        ticks=MaxNLocator(5, symmetric=True, steps=[1, 2, 5, 10]),
    )
    bar.ax.ticklabel_format(style="plain")
    if grid.isnull().all():
        layout.mark_empty(panel)


def _edges(centres: np.ndarray) -> np.ndarray:
    """Return cell edges halfway between the centres, which may be uneven or just one."""
    half = np.diff(centres) / 2 if len(centres) > 1 else np.array([0.005])
    return np.concatenate([centres[:1] - half[0], centres[:-1] + half, centres[-1:] + half[-1]])
