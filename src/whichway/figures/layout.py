"""The look that all figures share, and their grid of panels."""

import json
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import matplotlib
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from whichway.core.atomic import Paths, replacing

# Okabe and Ito's palette, and a red-blue scale: both survive the common kinds of colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
DIVERGING = matplotlib.colormaps["RdBu_r"].with_extremes(bad="0.6")
# Inches: the full width of a two-column page.
WIDTH = 7.2
COLUMNS = 4
NET = "D = (X → Y) − (Y → X)"

STYLE: dict[Any, Any] = {
    "font.size": 7,
    "axes.titlesize": 7.5,
    "axes.titlepad": 4,
    # A fixed height spares Matplotlib a measuring pass over every panel.
    "axes.titley": 1.0,
    "axes.labelpad": 2,
    "axes.linewidth": 0.6,
    "axes.formatter.limits": (-3, 4),
    "axes.formatter.useoffset": False,
    "figure.titlesize": 8.5,
    "legend.frameon": False,
    "lines.linewidth": 0.9,
    "lines.markersize": 2.2,
    "savefig.dpi": 200,
    # Journals refuse the default Type 3 fonts.
    "pdf.fonttype": 42,
} | {
    f"{axis}tick.{key}": value
    for axis in "xy"
    for key, value in {"labelsize": 6, "major.size": 2, "major.width": 0.6, "major.pad": 2}.items()
}
styled = matplotlib.rc_context(STYLE)
"""Decorates a function that draws and saves a figure."""


def panels(
    count: int,
    title: str,
    *,
    height: float,
    gap: tuple[float, float],
    margins: tuple[float, float, float, float],
    columns: int = COLUMNS,
) -> tuple[Figure, list[Axes]]:
    """Return a titled figure with `count` panels in rows.

    Sizes are in inches: a panel's height, the gaps (across, down) and the margins (left, right,
    top, bottom). They are fixed because Matplotlib's automatic layout doubles the drawing time.
    """
    left, right, top, bottom = margins
    rows = math.ceil(count / columns)
    width = (WIDTH - left - right - (columns - 1) * gap[0]) / columns
    total = top + bottom + rows * height + (rows - 1) * gap[1]
    figure = Figure(figsize=(WIDTH, total))
    figure.suptitle(title, y=1 - 0.08 / total)
    axes = []
    for place in range(count):
        row, column = divmod(place, columns)
        x = left + column * (width + gap[0])
        y = total - top - height - row * (height + gap[1])
        axes.append(figure.add_axes((x / WIDTH, y / total, width / WIDTH, height / total)))
    return figure, axes


def with_unit(quantity: str, cube: xr.Dataset, method: str) -> str:
    """Return an axis label with the unit that the cube records for `method`. Ratios have none."""
    unit = json.loads(cube.attrs["units"]).get(method)
    return f"{quantity} ({unit})".replace("$", r"\$") if unit not in (None, "", "1") else quantity


def overhang(names: Iterable[str]) -> float:
    """Return the inches by which the longest tick label exceeds those of the built-in indices."""
    return min(0.052 * max(0, max(map(len, names)) - 10), 2.0)


def name_panel(axes: Axes, title: str, loc: Literal["left", "right"]) -> None:
    """Give a panel its title, in smaller type if it would reach the next panel."""
    axes.set_title(title, loc=loc, fontsize=STYLE["axes.titlesize"] * min(1, 24 / len(title)))


def runs(cube: xr.Dataset | xr.DataArray) -> str:
    count = cube.sizes["run"]
    return f"{count} run{'s' * (count != 1)}"


def mark_empty(axes: Axes) -> None:
    axes.text(0.5, 0.5, "no values", ha="center", va="center", transform=axes.transAxes)


def save(figure: Figure, paths: Paths) -> Figure:
    """Write `figure` to each path, in the format of its suffix."""
    for path in map(Path, paths):
        # Without a date, the same values give the same bytes.
        metadata = {"CreationDate": None} if path.suffix == ".pdf" else None
        with replacing(path) as partial:
            figure.savefig(partial, format=path.suffix[1:], metadata=metadata)
    return figure
