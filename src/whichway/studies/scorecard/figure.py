"""The scorecard on one page."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from whichway import indices
from whichway.core.atomic import Paths
from whichway.figures.layout import COLOURS, WIDTH, save, styled
from whichway.studies.scorecard import wording
from whichway.studies.scorecard.scores import ALPHA, POOLED
from whichway.studies.scorecard.wording import MEASURES

# Each with the value that chance, or a valid test, would give.
_DOTS = {
    "direction": 0.5,
    "tracking": 0.0,
    "false_positive_none": ALPHA,
    "false_positive_reverse": ALPHA,
}
_CURVES = {"power_T": "T", "power_noise": "Noise, in standard deviations", "seconds": "T"}
_MARKERS = "os^Dv"


@styled
def write_figure(scores: pd.DataFrame, paths: Paths) -> Figure:
    """Draw the summary and save it to each path, in the format of its suffix."""
    methods = list(scores.method.unique())
    tall = 0.75 + 0.15 * len(methods)
    figure = Figure(figsize=(WIDTH, 2 * tall + 2.7), layout="constrained")
    rows = figure.add_gridspec(3, height_ratios=[tall + 0.2, 2.5, tall])
    top, middle, bottom = (figure.add_subfigure(rows[row]) for row in range(3))
    for axes, name in zip(top.subplots(1, len(_DOTS), sharey=True), _DOTS, strict=True):
        _dots(axes, scores[scores.measure == name], name, methods)
    top.legend(*top.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    for axes, name in zip(middle.subplots(1, len(_CURVES)), _CURVES, strict=True):
        _curves(axes, scores[(scores.measure == name) & (scores.system == POOLED)], name)
    middle.legend(*middle.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    for axes, name in zip(bottom.subplots(1, 2, sharey=True), "fg", strict=True):
        _grid(axes, scores[scores.measure == name], name, methods)
    figure.suptitle("The scorecard. Bars are 95% intervals; dashes mark chance, or 5%.")
    return save(figure, paths)


def _reach(rows: pd.DataFrame) -> np.ndarray:
    return np.abs([rows.value - rows.low, rows.high - rows.value])


def _name_rows(axes: Axes, methods: list[str]) -> None:
    axes.set_yticks(range(len(methods)), map(indices.label, methods))
    axes.set_ylim(len(methods) - 0.5, -0.5)


def _dots(axes: Axes, scores: pd.DataFrame, name: str, methods: list[str]) -> None:
    looks = zip(cycle(COLOURS), cycle(_MARKERS))
    for system, rows in scores.groupby("system", sort=False):
        place, label = rows.method.map(methods.index), wording.system(system)
        if system == POOLED:
            axes.errorbar(
                rows.value, place, xerr=_reach(rows), fmt="ko", ms=3, label=label, zorder=3
            )
        else:
            colour, marker = next(looks)
            axes.plot(rows.value, place + 0.25, marker, color=colour, mew=0, ms=2.8, label=label)
    axes.axvline(_DOTS[name], color="0.5", linestyle="--", linewidth=0.6)
    axes.hlines(
        np.arange(len(methods)) + 0.6, 0, 1, "0.92", lw=0.5, transform=axes.get_yaxis_transform()
    )
    if name != "tracking":
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_title(MEASURES[name].title)
    _name_rows(axes, methods)


def _curves(axes: Axes, scores: pd.DataFrame, name: str) -> None:
    for number, (method, rows) in enumerate(scores.groupby("method", sort=False)):
        lap, colour = divmod(number, len(COLOURS))
        axes.errorbar(
            rows.level.astype(float),
            rows.value,
            yerr=_reach(rows),
            color=COLOURS[colour],
            linestyle=("-", "--", ":")[lap % 3],
            marker=_MARKERS[lap % len(_MARKERS)],
            elinewidth=0.4,
            label=indices.label(method),
        )
    if _CURVES[name] == "T" and scores.value.notna().any():
        axes.set_xscale("log")
        axes.set_xticks(scores.level.unique().astype(float), scores.level.unique())
        axes.xaxis.set_minor_locator(NullLocator())
    if name != "seconds":
        axes.set_ylim(-0.03, 1.03)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    elif scores.value.notna().any():
        axes.set_yscale("log")
    axes.set(title=MEASURES[name].title, xlabel=_CURVES[name])


def _grid(axes: Axes, scores: pd.DataFrame, name: str, methods: list[str]) -> None:
    families = scores.level.unique()
    values = scores.pivot(index="method", columns="level", values="value").loc[methods, families]
    # Darker is worse: a shift by the index's whole size, or four times the scatter.
    harm = values.to_numpy() if name == "f" else np.log2(values.to_numpy()) / 2
    axes.imshow(harm, cmap="Oranges", vmin=0, vmax=1.6, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        text = "–" if np.isnan(value) else MEASURES[name].form.format(value)
        colour = "white" if harm[row, column] > 1.1 else "black"
        axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=6)
    axes.set_xticks(range(len(families)), families, parse_math=False)
    axes.set_title(f"Perturbed Ulam lattice. {MEASURES[name].title}")
    _name_rows(axes, methods)
