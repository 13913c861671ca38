"""For each target: its error against θ, and the strengths that act on it over time."""

import numpy as np
import xarray as xr
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

MOST_TARGETS, MOST_SOURCES = 6, 6
# Okabe and Ito's palette, which survives the common kinds of colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_MOST_POINTS, _LONGEST_NAME = 2000, 24


def draw(dataset: xr.Dataset) -> Figure:
    """A row for each target, with the most clearly nonlinear if there are too many."""
    places = np.flatnonzero(dataset.best_theta.notnull())
    total = len(places)
    if "p" in dataset:
        places = places[np.argsort(dataset.p.values[places], kind="stable")]
    places = np.sort(places[:MOST_TARGETS])
    widths = [3.2, 1] if dataset.theta.size > 1 else [1]
    figure = Figure(figsize=(8.5, 0.6 + 2 * len(places)), layout="constrained")
    rows = figure.subplots(
        len(places), len(widths), squeeze=False, width_ratios=widths, sharex="col"
    )
    for row, place in zip(rows, places, strict=True):
        _strengths(row[0], dataset.isel(target=place))
        if len(widths) > 1:
            _errors(row[1], dataset.isel(target=place))
    for axes in rows.flat:
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=8)
    rows[-1, 0].set_xlabel(
        "Row, with the trials end to end" if "trial" in dataset.coords else "Time"
    )
    if len(widths) > 1:
        rows[-1, 1].set_xlabel("θ")
    if total > len(places):
        figure.suptitle(f"{len(places)} of {total} targets", fontsize=9)
    return figure


def short(name: object) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"


def _strengths(axes: Axes, one: xr.Dataset) -> None:
    values, time = one.coefficient.values, one.time.values
    if "trial" in one.coords or time.dtype.kind not in "iufM":
        time = np.arange(len(time))
    # Series in unlike units can share an axis only as standard deviations.
    values = values * one.spread.values[:, None] / one.spread.sel(source=one.target).item()
    shown = np.sort(np.argsort(-np.nanmean(abs(values), axis=1), kind="stable")[:MOST_SOURCES])
    rows = np.flatnonzero(~np.isnan(values[0]))
    span = slice(0, rows[min(len(rows), _MOST_POINTS) - 1] + 1)
    # A row between two gaps has no line, and many rows' lines would hide each other.
    crowded = len(rows) > 300
    style = {"linewidth": 0 if crowded else 1.1, "marker": ".", "markersize": 2.5, "mew": 0}
    lines = []
    for turn, source in enumerate(shown):
        lines += axes.plot(time[span], values[source, span], color=COLOURS[turn], **style)  # type: ignore[arg-type]
    axes.axhline(0, color="0.4", linewidth=0.6, zorder=0)
    names = [short(name) for name in one.source.values[shown]]
    axes.legend(
        lines,
        names,
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        frameon=False,
        fontsize=8,
        markerscale=4,
    )
    cuts = [f"the {len(shown)} strongest"] * (len(shown) < len(values))
    cuts += [f"first {_MOST_POINTS:,} rows"] * (len(rows) > _MOST_POINTS)
    title = f"Effects on {short(one.target.item())}" + f" ({', '.join(cuts)})" * bool(cuts)
    axes.set_title(title, loc="left", fontsize=10)
    axes.set_ylabel("SD per SD")
    if time.dtype.kind == "M":
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(axes.xaxis.get_major_locator()))


def _errors(axes: Axes, one: xr.Dataset) -> None:
    theta, errors = one.best_theta.item(), one.error / one.spread.sel(source=one.target).item()
    axes.plot(one.theta, errors, ".-", color="0.25", linewidth=1, markersize=4)
    axes.plot(theta, errors.sel(theta=theta), "o", color="0.25", fillstyle="none", markersize=8)
    title = f"θ = {theta:g}" + (f", p = {one.p_adjusted.item():.2g}" if "p" in one else "")
    axes.set_title(title, loc="left", fontsize=10)
    axes.set_ylabel("Error, in SD")
    axes.yaxis.set_major_formatter(ticker.ScalarFormatter(useOffset=False))
