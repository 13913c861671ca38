"""Which series comes first? Cross mapping at delays of both signs, for every pair of a table."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import xarray as xr

from whichway.core.arrays import Array
from whichway.core.embedding import step
from whichway.core.progress import Report
from whichway.followup import results
from whichway.followup.smap.series import Series
from whichway.indices._dimension import Dimension, is_auto
from whichway.indices.ccm_lags import ccm_lags, checked_delays
from whichway.reading.options import Missing
from whichway.recording import as_recording

MOST_SERIES = 200
_PEAK = ("best_skill", "best_delay", "low_delay", "high_delay")


def cross_map(
    data: Any,
    *,
    columns: Sequence[Hashable] | None = None,
    time: Hashable = None,
    trial: Hashable = None,
    shape: str | None = None,
    missing: Missing = None,
    delays: Iterable[int] = range(-10, 11),
    m: Dimension = "auto",
    tau: int = 1,
    theiler: int = 0,
    progress: Report | None = None,
) -> xr.Dataset:
    """How well each series is estimated from each other's states, by delay (Ye et al. 2015).

    A driver leaves its trace in what it drives, and does so afterwards. So the skill of a real
    source peaks at a delay of 0 or more. This describes each pair, and is no test.

    Parameters
    ----------
    data, columns, time, trial, shape, missing
        As in `analyse`.
    delays
        Rows by which the source's sample comes before the target's latest. Ye et al. plot the
        lag, which is −delay.
    m, tau
        A state is the target's latest `m` samples, `tau` rows apart. "auto" gives each series the
        number that `indices.simplex` finds.
    theiler
        Rows this few steps apart, or fewer, are never neighbours.
    progress
        Called with the pairs done and their total.

    Returns
    -------
    xarray.Dataset
        `skill(source, target, delay)` is the correlation of the source and its estimate.
        `best_delay` and `best_skill` give each curve's peak, and `low_delay` and `high_delay`
        how far it reaches within two standard errors. `m(target)` has the dimensions.

    References
    ----------
    Sugihara et al. (2012), Science.

    Ye et al. (2015), Scientific Reports.

    Examples
    --------
    >>> import numpy as np
    >>> from whichway.followup.cross_map import cross_map
    >>> x = np.random.default_rng(0).normal(size=503)
    >>> found = cross_map({"x": x[3:], "y": x[:-3]}, m=1)  # y repeats x three steps later
    >>> found.best_delay.sel(source="x", target="y").item()
    3.0
    """
    steps, theiler, auto = checked_delays(delays), step("theiler", theiler, 0), is_auto(m, tau)
    recording = as_recording(
        data, columns=columns, time=time, trial=trial, shape=shape, missing=missing
    )
    series = Series(recording, "a cross map", least=2)
    if series.count > MOST_SERIES:
        raise ValueError(f"a cross map takes {MOST_SERIES} series at most, not {series.count}")
    lengths = series.dimensions(m, tau, 1, theiler)

    skill = np.full((series.count, series.count, len(steps)), np.nan)
    peaks = np.full((4, series.count, series.count), np.nan)
    pairs, notes = list(combinations(range(series.count), 2)), []
    for done, pair in enumerate(pairs, 1):
        for source, target in (pair, pair[::-1]):
            options: Any = {"m": lengths[target], "tau": tau, "theiler": theiler, "direction": "xy"}
            curve = ccm_lags(series.trials(source), series.trials(target), delays=steps, **options)
            skill[source, target] = curve.xy
            if curve.note:
                notes.append(f"{series.names[source]} → {series.names[target]}: {curve.note}.")
            else:
                peaks[:, source, target] = _peak(steps, curve.xy, curve.n)
        if progress:
            progress(done, len(pairs))
    if np.isnan(peaks).all():
        raise ValueError(f"no pair can be cross mapped. {notes[0]}")

    names, both = series.labels(range(series.count)), ("source", "target")
    variables = {
        "skill": ((*both, "delay"), skill),
        **{name: (both, one) for name, one in zip(_PEAK, peaks, strict=True)},
        "m": ("target", lengths),
    }
    return results.stamp(
        xr.Dataset(variables, {"source": names, "target": names, "delay": steps}), "cross_map",
        notes=[*series.notes, *notes], m_by_simplex=auto, tau=tau, theiler=theiler,
        step=recording.step,
    )  # fmt: skip


def _peak(delays: Array, skills: Array, rows: int) -> tuple[float, int, int, int]:
    """The highest skill, its delay, and the ends of the stretch that chance could make the highest.

    A peak can be as broad as a state, and its top is then anywhere.
    """
    top = int(np.nanargmax(skills))
    lower = np.flatnonzero(~(skills >= skills[top] - 2 * (1 - skills[top] ** 2) / np.sqrt(rows)))
    before, after = lower[lower < top].max(initial=-1), lower[lower > top].min(initial=len(skills))
    return skills[top], delays[top], delays[before + 1], delays[after - 1]
