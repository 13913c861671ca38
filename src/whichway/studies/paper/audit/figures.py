"""One experiment's net index under both settings, at the longest length that both have."""

import json

import numpy as np
import xarray as xr
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from whichway import indices
from whichway.core import labels
from whichway.core.atomic import Paths
from whichway.figures import curves, layout, maps, summaries
from whichway.studies.paper.audit.changes import shared_cells
from whichway.studies.paper.audit.regimes import Regime, regimes

_SIDES = ("Published", "Corrected")
_REGIME_COLOURS = ("0.92", layout.COLOURS[0], layout.COLOURS[4], "black")
_TAIL = 2


@layout.styled
def write_side_by_side(published: xr.Dataset, corrected: xr.Dataset, paths: Paths) -> Figure:
    """Draw two cubes of one experiment, and save the figure to each path."""
    shared = [net.isel(T=-1) for net in shared_cells(published, corrected)]
    name = labels.experiment(published.attrs["experiment"])
    title = f"{name}, {labels.length(int(shared[0]['T']))}, {layout.NET}"
    if "coupling_xy" in published.dims:
        # Each side keeps its own grid, so that a coarse one does not blur the other.
        keep = {key: shared[0][key].values for key in ("method_name", "T", "run")}
        figure = _maps([published.sel(keep), corrected.sel(keep)], title)
    elif "perturbation" in published.dims:
        figure = _perturbations(published, shared, title)
    else:
        figure = _curves(published, shared, title)
    return layout.save(figure, paths)


def _curves(cube: xr.Dataset, nets: list[xr.DataArray], title: str) -> Figure:
    both = list(map(curves.Line, _SIDES, layout.COLOURS, nets))
    if cube.attrs["system"] == "ulam":
        return curves.draw_ulam(cube, both, title, "D")
    return curves.draw(cube, both, title, "D")[0]


def _perturbations(cube: xr.Dataset, nets: list[xr.DataArray], title: str) -> Figure:
    methods = labels.ordered_methods(nets[0].method_name.values)
    names = [labels.variant(name) for name in nets[0].perturbation.values]
    figure, axes = layout.panels(
        len(methods),
        f"{title}: mean ± 1 sd over {layout.runs(nets[0])}, averaged outside synchrony",
        height=1.6,
        gap=(0.2, 0.55),
        margins=(0.85, 0.15, 0.62, 0.4),
    )
    rows = np.arange(len(names))
    statistics = [summaries.mean_and_sd(summaries.without_synchronised(net)) for net in nets]
    for place, (method, panel) in enumerate(zip(methods, axes, strict=True)):
        sizes = []
        for side, (label, both) in enumerate(zip(_SIDES, statistics, strict=True)):
            mean, sd = (part.sel(method_name=method).mean("coupling").values for part in both)
            y = rows + 0.3 * side - 0.15
            panel.errorbar(mean, y, xerr=sd, fmt="o", color=layout.COLOURS[side], label=label)
            sizes += (np.abs(mean) + sd)[np.isfinite(mean)].tolist()
        # Scaling a series by 10 multiplies the indices that have its unit squared by 100.
        if sizes and 0 < curves.WIDE_RANGE * np.median(sizes) < max(sizes):
            panel.set_xscale("symlog", linthresh=10 ** np.ceil(np.log10(np.median(sizes))))
            panel.xaxis.set_major_formatter(lambda x, _: f"{x:g}".replace("-", "−"))
            panel.set_title("symlog axis", loc="left", fontsize=6, color="0.35")
        panel.set_title(indices.label(method), loc="right")
        panel.set_yticks(rows, names if place % layout.COLUMNS == 0 else [""] * len(names))
        panel.set(xlabel=layout.with_unit("D", cube, method), ylim=(len(names) - 0.5, -0.5))
        panel.grid(axis="y", color="0.92")
    anchor = (0.5, 1 - 0.2 / figure.get_figheight())
    figure.legend(
        *axes[0].get_legend_handles_labels(), loc="upper center", bbox_to_anchor=anchor, ncols=2
    )
    return figure


def _maps(cubes: list[xr.Dataset], title: str) -> Figure:
    methods = labels.ordered_methods(cubes[0].method_name.values)
    settings = [json.loads(cube.attrs["system_options"]) for cube in cubes]
    note = "; ".join(
        f"{side}: " + ", ".join(f"{key} = {value}" for key, value in options.items())
        for side, options in zip(_SIDES, settings, strict=True)
    )
    figure, axes = maps.panels(
        2 * (len(methods) + 1),
        f"{title}: mean over {layout.runs(cubes[0])}",
        f"{note}. Each map has its own colour scale. Grey: no value.",
    )
    colours = ListedColormap(_REGIME_COLOURS)
    for side, cube, panel in zip(_SIDES, cubes, axes, strict=False):
        maps.show(panel, regimes(cube), cmap=colours, vmin=-0.5, vmax=len(Regime) - 0.5)
        panel.set_title(f"Orbits, {side.lower()}", loc="left")
    keys = [Patch(color=_REGIME_COLOURS[kind], label=kind.name.capitalize()) for kind in Regime]
    anchor = (0.03, 1 - 0.34 / figure.get_figheight())
    figure.legend(handles=keys, loc="upper left", bbox_to_anchor=anchor, ncols=len(keys))

    means = [summaries.net(cube.value).mean("run") for cube in cubes]
    for place, method in enumerate(methods, start=1):
        for side, mean, panel in zip(_SIDES, means, axes[2 * place :], strict=False):
            maps.show_net(figure, panel, mean.sel(method_name=method), _TAIL)
            panel.set_title(f"{indices.label(method)}, {side.lower()}", loc="left")
    return figure
