"""The page's panels."""

import numpy as np
from numpy.typing import NDArray

from whichway.analysis import Scan
from whichway.indices.ccm import Curve
from whichway.recording import Recording
from whichway.recording.spacing import spelled
from whichway.report.plot import Plot

_SERIES_SIZE = (1020, 130)
_MOST_STRETCHES = 900
_MOST_TRIAL_MARKS = 100


def series(recording: Recording, values: NDArray) -> Plot:
    """A series over time, with the ends of its trials."""
    size, time, ends = len(values), recording.time, recording.ends
    plot = Plot([0, size - 1], values, ("", ""), _SERIES_SIZE)
    if time is None:
        plot.x_ticks = plot.x.ticks(10, whole=True)
    else:
        places = np.unique(np.linspace(0, size - 1, 13)[1::2].round().astype(int))
        plot.x_ticks = [(place, spelled(time[place])) for place in places]
    if size <= 2 * _MOST_STRETCHES:
        plot.line("series", np.insert(np.arange(size), ends, 0), np.insert(values, ends, np.nan))
    else:
        # The least and greatest of each stretch draw the same picture, spikes included.
        starts = np.linspace(0, size, _MOST_STRETCHES, endpoint=False).astype(int)
        extremes = [extreme.reduceat(values, starts) for extreme in (np.fmin, np.fmax)]
        plot.line("series", np.repeat(starts, 2), np.stack(extremes, 1).ravel())
    if len(ends) <= _MOST_TRIAL_MARKS:
        plot.rules("boundary", ends[:-1] - 0.5)
    return plot


def null(scan: Scan) -> Plot:
    """The estimate beside a histogram of its surrogates."""
    low, high = min(scan.null.min(), scan.value), max(scan.null.max(), scan.value)
    counts, edges = np.histogram(scan.null, 40, (low, high))
    plot = Plot(edges, [0, int(counts.max())], (_estimate(scan), "Surrogates"))
    outline = np.repeat(edges, 2)[1:-1]
    plot.band("null", outline, np.zeros(len(outline)), np.repeat(counts, 2))
    plot.rules("estimate", [scan.value])
    plot.y_ticks = plot.y.ticks(4, whole=True)
    return plot


def delays(scan: Scan) -> Plot:
    """The estimate at each delay, over the middle 95% of its surrogates."""
    low, high = np.quantile(scan.null, [0.025, 0.975])
    plot = Plot(scan.delays, [low, high, *scan.values], ("Delay (rows)", _estimate(scan)))
    plot.band("null", np.array(plot.x[:2]), np.full(2, low), np.full(2, high))
    plot.line("forward", scan.delays, scan.values)
    plot.dots("forward", scan.delays, scan.values)
    plot.dots("estimate", [scan.delay], [scan.value])
    plot.x_ticks = plot.x.ticks(6, whole=True)
    return plot


def convergence(curve: Curve) -> Plot:
    """Cross-map skill both ways against library size, with one standard deviation."""
    ways = {"forward": (curve.xy, curve.xy_sd), "backward": (curve.yx, curve.yx_sd)}
    reach = [mean + side * sd for mean, sd in ways.values() for side in (-1, 1)]
    plot = Plot(curve.sizes, np.append(reach, [0, 0.2]), ("Library size (rows)", "Skill ρ"))
    for style, (mean, sd) in ways.items():
        plot.band(style, curve.sizes, mean - sd, mean + sd)
        plot.line(style, curve.sizes, mean)
    return plot


def _estimate(scan: Scan) -> str:
    return f"Estimate ({scan.unit})" if scan.unit not in ("", "1") else "Estimate"
