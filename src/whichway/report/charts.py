"""The page's panels."""

import numpy as np

from whichway.analysis import Analysis, Scan
from whichway.analysis.listing import shortened
from whichway.analysis.result import Name
from whichway.core.arrays import Array
from whichway.indices.ccm import Curve
from whichway.recording.spacing import spelled
from whichway.report.plot import Plot

_SERIES_SIZE = (1020, 130)
_MOST_STRETCHES = 900
_MOST_TRIAL_MARKS = 100
# Fewer surrogates than this cannot place a quantile of 2.5%.
_FEWEST_FOR_TAILS = 39
# A clock that moves less than this, in the series' standard deviations, would not show.
_FLAT = 0.01


def series(analysis: Analysis, name: Name) -> Plot:
    """A series or a condition over time, with what the clock explains and its trials' ends."""
    recording = analysis.recording
    values = (recording.series | recording.conditions)[name]
    size, time, ends = len(values), recording.time, recording.ends
    explained = clock(analysis, name)
    reach = values if explained is None else np.append(values, explained)
    plot = Plot([0, size - 1], reach, ("", ""), _SERIES_SIZE)
    if time is None:
        plot.x_ticks = plot.x.ticks(10, whole=True)
    else:
        places = np.unique(np.linspace(0, size - 1, 13)[1::2].round().astype(int))
        plot.x_ticks = [(place, spelled(time[place])) for place in places]
    _trace(plot, "series", np.arange(size), values, ends)
    if explained is not None:
        trials = zip([0, *ends[:-1]], ends, strict=True)
        rows = np.concatenate([np.arange(*trial, analysis.stride) for trial in trials])
        _trace(plot, "clock", rows, explained, analysis.ends)
    if len(ends) <= _MOST_TRIAL_MARKS:
        plot.rules("boundary", ends[:-1] - 0.5)
    return plot


def clock(analysis: Analysis, name: Name) -> Array | None:
    """What the clock explains of a series, unless that is only its mean."""
    if name not in analysis.clock or not np.isfinite(explained := analysis.clock[name]).any():
        return None
    least = _FLAT * np.nanstd(analysis.recording.series[name])
    return explained if np.nanmax(explained) - np.nanmin(explained) > least else None


def _trace(plot: Plot, style: str, rows: Array, values: Array, ends: Array) -> None:
    if len(rows) <= 2 * _MOST_STRETCHES:
        plot.line(style, np.insert(rows, ends, 0), np.insert(values, ends, np.nan))
    else:
        # The least and greatest of each stretch draw the same picture, spikes included.
        starts = np.linspace(0, len(rows), _MOST_STRETCHES, endpoint=False).astype(int)
        extremes = [extreme.reduceat(values, starts) for extreme in (np.fmin, np.fmax)]
        plot.line(style, np.repeat(rows[starts], 2), np.stack(extremes, 1).ravel())


def shape(analysis: Analysis, source: Name, target: Name) -> Plot:
    """The target's mean in bins of the source, with a 95% band, and its spread if that changes."""
    effect = analysis.effects[source, target]
    x, mean, error, spread = effect.profile
    low, high = mean - 1.96 * error, mean + 1.96 * error
    spreads = [spread] * (effect.form == "distribution")
    across, up = (
        "log " * (name in analysis.logged) + shortened(name, most)
        for name, most in ((source, 36), (target, 16))
    )
    plot = Plot(x, np.concatenate([low, high, *spreads]), (across, up))
    plot.band("forward", x, low, high)
    plot.line("forward", x, mean)
    plot.dots("forward", x, mean)
    for one in spreads:
        plot.line("backward", x, one)
    return plot


def delays(scan: Scan, chosen: int) -> Plot:
    """The estimate at each delay, over the middle 95% of its null, with the `chosen` one marked."""
    low, high = np.quantile(scan.null, [0.025, 0.975] if _has_tails(scan) else [0, 1])
    plot = Plot(scan.delays, [low, high, *scan.values], ("Delay (rows)", _estimate(scan)))
    plot.band("null", np.array(plot.x[:2]), np.full(2, low), np.full(2, high))
    plot.line("forward", scan.delays, scan.values)
    plot.dots("forward", scan.delays, scan.values)
    marked = scan.delays == chosen
    plot.dots("estimate", scan.delays[marked], scan.values[marked])
    plot.x_ticks = plot.x.ticks(6, whole=True)
    return plot


def null_band(scan: Scan) -> str:
    """What the band of `delays` stands for."""
    if scan.regression:
        return "95% of its null"
    return f"{'95%' if _has_tails(scan) else 'range'} of {len(scan.null)} surrogates"


def _has_tails(scan: Scan) -> bool:
    return len(scan.null) >= _FEWEST_FOR_TAILS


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
