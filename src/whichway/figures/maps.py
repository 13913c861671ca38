"""The net index over both couplings of the two-way Hénon maps: Figure 5."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from whichway import labels, summaries
from whichway.figures import layout
from whichway.summaries import Cubes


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
    figure, axes = layout.panels(
        len(methods), title, height=1.05, gap=(0.72, 0.56), margins=(0.4, 0.64, 0.7, 0.36)
    )
    note = f"Colour scales end at ±max(|p{tail}|, |p{100 - tail}|) of each map. Grey: no value."
    figure.text(0.5, 1 - 0.34 / figure.get_figheight(), note, ha="center")
    x, y = _edges(means.coupling_xy.values), _edges(means.coupling_yx.values)
    for place, (method, panel) in enumerate(zip(methods, axes, strict=True)):
        grid = means.sel(method_name=method).transpose("coupling_yx", "coupling_xy").values
        limit = summaries.percentile_limit(grid, tail)
        limit = limit if limit > 0 else 1.0
        mesh = panel.pcolormesh(
            x, y, grid, cmap=layout.DIVERGING, vmin=-limit, vmax=limit, rasterized=True
        )
        panel.set_title(layout.with_unit(labels.method(method), cube, method), loc="left")
        panel.set_xlabel("Coupling λ, X → Y")
        if place % layout.COLUMNS == 0:
            panel.set_ylabel("Coupling λ, Y → X")
        panel.locator_params(nbins=4, steps=[1, 2, 5, 10])
        bar = figure.colorbar(
            mesh,
            cax=panel.inset_axes((1.04, 0, 0.05, 1)),
            extend="both",
            ticks=MaxNLocator(5, symmetric=True, steps=[1, 2, 5, 10]),
        )
        bar.ax.ticklabel_format(style="plain")
        if np.isnan(grid).all():
            layout.mark_empty(panel)
    return figure


def _edges(centres: np.ndarray) -> np.ndarray:
    """Return cell edges halfway between the centres, which may be uneven or just one."""
    half = np.diff(centres) / 2 if len(centres) > 1 else np.array([0.005])
    return np.concatenate([centres[:1] - half[0], centres[:-1] + half, centres[-1:] + half[-1]])
