"""Series of different rates, brought to the coarsest of them."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.reading.names import listed
from whichway.recording import spacing
from whichway.recording.axes import Axis
from whichway.recording.grid import Grid

_FEWEST = 5


def periods(coarse: Array, times: Array, centred: bool = False) -> Array:
    """For each of `times`, the place of the sorted `coarse` time in whose period it lies, or −1.

    A period is the calendar's for steps of months. Otherwise it runs on for one step, or for half
    a step either way if `centred`.
    """
    ticks = Axis([], np.concatenate([coarse, times])).ticks
    starts, ticks = ticks[: len(coarse)], ticks[len(coarse) :]
    step = spacing.usual_step(np.diff(starts))
    dated = coarse.dtype.kind == "M"
    if dated and (months := spacing.months_in(np.diff(starts), step)):
        starts, ticks = (one.astype("M8[M]").astype(float) for one in (coarse, times))
        if pd.DatetimeIndex(coarse).day.min() > 24:
            starts -= months - 1
        step = months
    elif dated and step > 0.9 * 86400:
        starts, ticks = (one.astype("M8[D]").astype(float) for one in (coarse, times))
        step /= 86400
    else:
        starts = starts - step * (0.5 if centred else 1e-6)
    places = np.searchsorted(starts, ticks, "right") - 1
    # Periods differ a little, but a skipped one has nothing to meet.
    lengths = np.append(np.diff(starts), np.inf)
    stops = starts + np.where(lengths < 1.5 * step, lengths, step)
    return np.where(ticks < stops[places], places, -1)


def means(values: Array, places: Array, count: int) -> Array:
    """The mean in each period that has at least half the usual number of values."""
    seen = (places >= 0) & ~np.isnan(values)
    sizes = np.bincount(places[seen], minlength=count)
    totals = np.bincount(places[seen], values[seen], count)
    enough = sizes >= (np.median(sizes[sizes > 0]) / 2 if seen.any() else 1)
    return np.where(enough, totals / np.maximum(sizes, 1), np.nan)


def sentence(coarse: list[Hashable], fine: list[Hashable], step: str) -> str:
    return (
        f"The step of {listed(coarse)} is {step}, so the values of {listed(fine)} were averaged "
        "over each such period. To keep the finer step, leave the coarser series out."
    )


def meet(
    series: Mapping[Hashable, Array], grid: Grid, marks: Array | None
) -> tuple[dict[Hashable, Array], Grid, Array | None] | None:
    """All series at the times of the sparsest, if it has a regular step of its own."""
    if (labels := grid.time) is None:
        return None
    strides = {name: _stride(values, grid) for name, values in series.items()}
    stride = max(strides.values(), default=1)
    if stride == 1:
        return None
    coarse = [name for name in series if strides[name] > 0.9 * stride]
    seen = np.flatnonzero(
        ~np.isnan(series[max(coarse, key=lambda n: np.isfinite(series[n]).sum())])
    )
    trials = np.searchsorted(grid.ends, seen, "right")
    places = np.full(len(labels), -1)
    for trial, (start, stop) in enumerate(zip([0, *grid.ends], grid.ends, strict=False)):
        if len(own := np.flatnonzero(trials == trial)) > 1:
            found = periods(labels[seen[own]], labels[start:stop])
            places[start:stop] = np.where(found < 0, -1, found + own[0])
    new = spacing.lay_out(np.arange(len(seen)), Axis([], labels[seen]).ticks, trials, labels[seen])
    met = {name: new.place(means(one, places, len(seen)), np.nan) for name, one in series.items()}
    if marks is not None:
        marks = new.place(means(marks.astype(float), places, len(seen)) == 1, False)
    fine = [name for name in series if name not in coarse]
    note = sentence(coarse, fine, new.step) if fine else f"The step is {new.step}."
    return met, replace(new, notes=[note]), marks


def _stride(values: Array, grid: Grid) -> float:
    """The number of places from one value to the next, if that is regular."""
    missing = np.isnan(values)
    if missing.mean() < 0.45 or len(values) - missing.sum() < _FEWEST:
        return 1
    seen = np.flatnonzero(~missing)
    steps = np.diff(seen)[np.diff(np.searchsorted(grid.ends, seen, "right")) == 0]
    usual = float(np.median(steps)) if len(steps) >= _FEWEST - 1 else 1
    # Months differ in their numbers of days, and more so of working days.
    regular = np.mean(abs(steps - usual) <= 0.15 * usual) >= 0.75 if usual > 1 else False
    return usual if regular and steps.min() > usual / 2 else 1
