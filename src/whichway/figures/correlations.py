"""Correlation matrices: Figures 2 and S1."""

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from whichway import indices
from whichway.core import labels
from whichway.figures import layout, summaries
from whichway.figures.summaries import Cubes


def between_indices(cubes: Cubes) -> Figure:
    """Figure 2: Pearson correlations below the diagonal and Spearman above."""
    methods = labels.ordered_methods(m for c in cubes.values() for m in c.method_name.values)
    matrices, nets = {}, []
    for experiment in labels.ordered_experiments(cubes):
        by_length = []
        for T in cubes[experiment]["T"].values.tolist():
            value = cubes[experiment].value.sel(T=T)
            by_length.append(_matrix(summaries.net(value), experiment, methods))
            title = f"{labels.experiment(experiment)}\n{labels.length(T)}"
            if experiment in ("linear", "ulam"):
                for direction, label in labels.DIRECTIONS.items():
                    one_way = value.sel(direction=direction)
                    matrices[f"{title}, {label}"] = _matrix(one_way, experiment, methods)
            else:
                matrices[f"{title}, D"] = by_length[-1]
        nets.append(_mean(by_length))
    matrices["Mean of the systems\nD"] = _mean(nets)

    names = [indices.label(method) for method in methods]
    room = layout.overhang(names)
    figure, axes = layout.panels(
        len(matrices),
        "Correlations between indices: Pearson below the diagonal, Spearman above",
        height=max(1.36, 0.09 * len(names)),
        gap=(0.12, 0.42),
        margins=(0.68 + room, 0.72, 0.66, 0.68 + room),
    )
    for place, (panel, (title, matrix)) in enumerate(zip(axes, matrices.items(), strict=True)):
        image = _show(panel, matrix.to_numpy())
        panel.set_title(title, fontsize=7)
        panel.axline((0, 0), slope=1, color="white", linewidth=0.6)
        left, lowest = place % layout.COLUMNS == 0, place + layout.COLUMNS >= len(axes)
        panel.set_yticks(range(len(names) * left), names * left)
        panel.set_xticks(range(len(names) * lowest), names * lowest, rotation=90)
        # Beyond a dozen or so, the names have to shrink to fit side by side.
        inches = panel.get_position().width * layout.WIDTH
        panel.tick_params("x", labelsize=min(6, 66 * inches / len(names)))
    _colour_bar(figure, image, f"Correlation (grey: undefined); {layout.NET}")
    return figure


def with_baseline(cubes: Cubes) -> Figure:
    """Figure S1: how well each index on the changed Ulam series follows its own baseline."""
    table = summaries.correlations_with_baseline(cubes)
    table = table[labels.ordered_methods(table.columns)]
    names = [indices.label(method) for method in table.columns]
    changes = [labels.variant(name) for name in table.index]
    figure, (panel,) = layout.panels(
        1,
        f"Ulam lattice: correlation of {layout.NET} with its baseline",
        height=max(1.6, 0.27 * len(table)),
        gap=(0, 0),
        margins=(
            1.05 + max(layout.overhang(changes) - 0.2, 0),
            0.72,
            0.35,
            0.68 + 0.6 * layout.overhang(names),
        ),
        columns=1,
    )
    image = _show(panel, table.to_numpy())
    panel.set_xticks(range(len(names)), names, rotation=30, ha="right", rotation_mode="anchor")
    panel.set_yticks(range(len(table)), changes)
    panel.set(xlabel="Index", ylabel="Change to the series")
    panel.tick_params(labelsize=7)
    for (row, column), value in np.ndenumerate(table.to_numpy()):
        if np.isfinite(value):
            colour = "white" if abs(value) > 0.6 else "black"
            panel.text(column, row, f"{value:z.2f}", ha="center", va="center", color=colour)
    _colour_bar(figure, image, "Pearson correlation (grey: undefined)")
    return figure


def _matrix(value: xr.DataArray, experiment: str, methods: list[str]) -> pd.DataFrame:
    pearson, spearman = (
        summaries.correlations(value, experiment, kind).reindex(index=methods, columns=methods)
        for kind in ("pearson", "spearman")
    )
    matrix = pearson.where(np.tri(len(methods), dtype=bool), spearman)
    # A cell that one index lacks may be dropped for all, but a plug-in must not move the others.
    built_in = [name for name in value.method_name.values if name in indices.INDICES]
    if 0 < len(built_in) < value.sizes["method_name"]:
        own = _matrix(value.sel(method_name=built_in), experiment, methods)
        matrix.loc[built_in, built_in] = own.loc[built_in, built_in]
    return matrix


def _mean(matrices: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(matrices).groupby(level=0, sort=False).mean()


def _show(panel: Axes, matrix: np.ndarray) -> AxesImage:
    return panel.imshow(
        matrix, cmap=layout.DIVERGING, vmin=-1, vmax=1, aspect="auto", interpolation="nearest"
    )


def _colour_bar(figure: Figure, image: AxesImage, label: str) -> None:
    axes = figure.add_axes((1 - 0.6 / layout.WIDTH, 0.25, 0.1 / layout.WIDTH, 0.55))
    figure.colorbar(image, cax=axes, label=label, ticks=[-1, -0.5, 0, 0.5, 1])
