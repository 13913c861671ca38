"""Each method's estimates along a sweep, with the truth and the published values."""

import json
from collections.abc import Mapping
from typing import Any

import matplotlib
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from whichway.core import labels
from whichway.core.atomic import Paths
from whichway.figures.layout import COLOURS, STYLE, panels, runs, save
from whichway.studies.accuracy import wording
from whichway.studies.accuracy.cases import SANTA_FE
from whichway.studies.accuracy.design import FIGURES

_AXES = {
    "coupling": ("coupling", "Coupling λ"),
    "length": ("T", "Length T"),
    "redundant": ("channels", "Channels in each series"),
    "stacking": ("channels", "Copies"),
}
# A power of ten above an axis would run into the two-line titles.
_STYLE: dict[Any, Any] = STYLE | {"axes.formatter.limits": (-6, 6)}
_COLOURS = dict(zip(wording.METHODS, COLOURS, strict=False))


@matplotlib.rc_context(_STYLE)
def write_figure(name: str, cubes: Mapping[str, xr.Dataset], paths: Paths) -> Figure:
    """Draw one figure from the cubes that `FIGURES` names, and save it to each path."""
    figure = _recorded(cubes[name]) if name == SANTA_FE else _simulated(name, cubes)
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, texts = axes.get_legend_handles_labels()
        entries |= dict(zip(texts, handles, strict=True))
    figure.legend(entries.values(), entries, loc="lower center", ncols=len(entries))
    return save(figure, paths)


def _simulated(name: str, cubes: Mapping[str, xr.Dataset]) -> Figure:
    """A column for each system and sweep, with the link above and the reverse below."""
    along, label = _AXES[name]
    first = cubes[FIGURES[name][0]]
    columns = [(system, sweep) for system in first.system.values for sweep in FIGURES[name]]
    figure, grid = _grid(name, first, len(columns))
    usual = json.loads(first.attrs["settings"]).get("coupling")
    for place, axes in enumerate(grid):
        row, column = divmod(place, len(columns))
        system, sweep = columns[column]
        way = wording.WAYS[system][row]
        _panel(axes, cubes[sweep].sel(system=system, direction=way), along)
        title = wording.SYSTEMS[system] + (f", λ = {usual[system]:g}" if usual else "")
        title += ", rotated" * (sweep == "rotated")
        axes.set(title=f"{title}\n{wording.direction(system, way)}", xlabel=label)
        if along == "T":
            axes.set_xscale("log")
        if sweep == "rotated":
            _same_scale(axes, grid[place - 1])
    return figure


def _recorded(cube: xr.Dataset) -> Figure:
    """A column for each method and a row for each direction, all on one scale."""
    methods = list(cube.method_name.values)
    figure, grid = _grid(SANTA_FE, cube, len(methods))
    for place, axes in enumerate(grid):
        row, column = divmod(place, len(methods))
        way, method = cube.direction.values[row], methods[column]
        part = cube.sel(direction=way, method_name=[method])
        part["published"] = part.published.where(method == "tende")
        _panel(axes, part.sel(source="recorded"), "source_history")
        baseline = part.value.sel(source="shifted", method_name=method)
        _curve(axes, baseline, "source_history", "0.45", "Shifted source")
        title = f"{wording.METHODS[method]}\n{wording.SANTA_FE_WAYS[way]}"
        axes.set(title=title, xlabel="Source history (samples at 2 Hz)")
    _same_scale(*grid)
    return figure


def _grid(name: str, cube: xr.Dataset, columns: int) -> tuple[Figure, list[Axes]]:
    fixed = json.loads(cube.attrs["settings"])
    details = [labels.length(fixed["T"])] if "T" in fixed else []
    details += [f"target history {fixed['target_history']}"] if name == SANTA_FE else []
    details.insert(0, f"Mean ± standard deviation of {runs(cube)}")
    figure, grid = panels(
        2 * columns,
        f"{wording.CAPTIONS[name]}\n{'; '.join(details)}",
        height=1.45,
        gap=(0.5, 0.72),
        margins=(0.6, 0.18, 0.78, 0.65),
        columns=columns,
    )
    for axes in grid[::columns]:
        axes.set_ylabel("Transfer entropy (nats)")
    return figure, grid


def _panel(axes: Axes, part: xr.Dataset, along: str) -> None:
    at = part[along]
    for method in part.method_name.values:
        own = part.sel(method_name=method)
        _curve(axes, own.value, along, _COLOURS[method], wording.METHODS[method])
        doubted = own.value.mean("run").where((own.reliable == 0).any("run"))
        _marks(axes, at, doubted, "o", "Unreliable in some run")
    if part.truth.notnull().any():
        axes.plot(at, part.truth, "k--", label="Truth")
    _marks(axes, at, part.published, "D", wording.PUBLISHED)
    if along in ("channels", "source_history"):
        axes.set_xticks(at.values)


def _curve(axes: Axes, values: xr.DataArray, along: str, colour: str, label: str) -> None:
    mean, spread = values.mean("run"), values.std("run")
    axes.plot(values[along], mean, "o-", color=colour, label=label)
    axes.fill_between(values[along], mean - spread, mean + spread, color=colour, alpha=0.2, lw=0)


def _marks(axes: Axes, at: xr.DataArray, values: xr.DataArray, marker: str, label: str) -> None:
    if values.notnull().any():
        axes.plot(at, values, marker, color="k", fillstyle="none", ms=4.5, mew=0.7, label=label)


def _same_scale(*grid: Axes) -> None:
    lows, highs = zip(*(axes.get_ylim() for axes in grid), strict=True)
    for axes in grid:
        axes.set_ylim(min(lows), max(highs))
