"""Each system's score, and the cost, against size and length."""

from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from whichway.core.atomic import Paths
from whichway.figures.layout import COLOURS, panels, save, styled
from whichway.studies.networks.design import BASE

_ACROSS = {"size": ("sizes", "Series"), "T": ("lengths", "Rows")}
_MARKERS = "osD^vP*"


@styled
def write_figure(means: pd.DataFrame, paths: Paths) -> Figure:
    """Draw the tidy form of `network_table`: two panels for each system, and two for the cost."""
    subjects = [
        (name, rows, *(("f1", "F1") if rows.f1.notna().any() else ("any_false", "Any false link")))
        for name, rows in means.groupby("system", sort=False)
    ]
    subjects.append(("mean of all systems", means, "seconds", "CPU seconds"))
    figure, axes = panels(
        2 * len(subjects),
        "Recovery of direct links, against the number of series and of rows",
        height=0.95,
        gap=(0.4, 0.58),
        margins=(0.45, 0.12, 0.72, 0.38),
        columns=6,
    )
    for (name, rows, score, label), *pair in zip(subjects, axes[::2], axes[1::2], strict=True):
        pair[1].sharey(pair[0])
        for panel, across in zip(pair, _ACROSS, strict=True):
            _draw(panel, rows, across, score)
        pair[0].set_title(name, loc="left")
        pair[0].set_ylabel(label)
        if score == "seconds":
            pair[0].set_yscale("log")
        else:
            pair[0].set_ylim(-0.05, 1.05)
            pair[0].set_yticks([0, 0.5, 1])
    top = 1 - 0.22 / figure.get_figheight()
    figure.legend(handles=axes[0].lines, loc="upper center", bbox_to_anchor=(0.5, top), ncols=6)
    return save(figure, paths)


def _draw(axes: Axes, rows: pd.DataFrame, across: str, score: str) -> None:
    sweep, label = _ACROSS[across]
    rows = rows[rows.sweep.isin([BASE, sweep])]
    methods = rows.groupby("method", sort=False)
    for place, ((name, own), colour, marker) in enumerate(
        zip(methods, cycle(COLOURS), cycle(_MARKERS))
    ):
        # Hollow markers, and the first method on top, keep equal scores visible.
        axes.plot(
            own.groupby(across)[score].mean(),
            label=name,
            zorder=3 - place / len(methods),
            color=colour,
            marker=marker,
            markersize=3.2,
            markeredgewidth=0.6,
            fillstyle="none",
        )
    ticks = sorted(set(rows[across]))
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.set_xticks([], minor=True)
    axes.set_xlabel(label)
