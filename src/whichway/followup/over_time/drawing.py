"""Each link's effect against time, with the windows in which it is claimed."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from whichway.analysis.drawing.scene import COLOURS, GREY, INK, PALE
from whichway.analysis.listing import shortened
from whichway.followup.over_time.wording import claimed

_MOST_PANELS, _FEWEST_PANELS, _MOST_MARKS = 12, 2, 120
_LINK, _CHANGE = COLOURS[1], COLOURS[-1]


def draw(dataset: xr.Dataset) -> Figure:
    """A panel for each link that is claimed, or for the two that come nearest."""
    ways = claimed(dataset)
    least = np.fmin.reduce(dataset.p.values, axis=2)
    nearest = sorted(map(tuple, np.argwhere(np.isfinite(least)).tolist()), key=least.__getitem__)
    shown = list(dict.fromkeys([*ways, *nearest]))[
        : np.clip(len(ways), _FEWEST_PANELS, _MOST_PANELS)
    ]
    columns = 1 + (len(shown) > 4)
    rows = -(-len(shown) // columns)
    figure = Figure((6.2 + 2.4 * (columns - 1), 0.9 + 1.45 * rows), layout="constrained")
    panels = figure.subplots(rows, columns, sharex=True, squeeze=False).ravel()
    for axes, (source, target) in zip(panels, shown, strict=False):
        _panel(axes, dataset.isel(source=source, target=target))
    for axes in panels[len(shown) :]:
        axes.remove()
    for axes in panels[: len(shown)][-columns:]:
        axes.tick_params(labelbottom=True)
        axes.set_xlabel("Time in the trial" if dataset.attrs["trials"] > 1 else "Time", size=9)
    keys = [
        Line2D([], [], color=_LINK, marker="o", ms=4, ls="", label="link found"),
        Patch(color=PALE, label="95% interval, not corrected"),
        Line2D([], [], color=_CHANGE, ls="--", label="change"),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False, fontsize=8)
    if len(ways) > len(shown):
        figure.suptitle(f"{len(shown)} of {len(ways):,} links", size=9)
    return figure


def _panel(axes: Axes, link: xr.Dataset) -> None:
    time, effect, found = link.time.values, link.effect.values, link.link.values
    if time.dtype.kind == "m":
        time = time / np.timedelta64(1, "s")
    axes.axhline(0, color=GREY, lw=0.6)
    axes.fill_between(time, link.low.values, link.high.values, color=PALE, lw=0)
    few = len(time) <= _MOST_MARKS
    axes.plot(time, effect, color=INK, lw=0.9, marker="o" * few or None, ms=3, mfc="white")
    axes.plot(time[found], np.nan_to_num(effect[found]), "o", color=_LINK, ms=4.5 if few else 2)
    if link.changed:
        when = link.change_time.values
        when = when / np.timedelta64(1, "s") if when.dtype.kind == "m" else when[()]
        axes.axvline(when, color=_CHANGE, ls="--", lw=1.1)
    names = " → ".join(shortened(link[end].item(), 24) for end in ("source", "target"))
    if 2 * link.curved.sum() > found.sum():
        names += " is a curve; its slope"
    else:
        names += ","
    axes.set_title(f"{names} at delay {int(link.effect_delay)}", size=9, loc="left")
    axes.set_ylabel(f"Effect, {link.effect_unit.item()}", size=8)
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    if time.dtype.kind == "M":
        axes.xaxis.set_major_locator(locator := AutoDateLocator(maxticks=8))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
