"""When is a link present, and did it change?

`windows` lays out the windows, and `sources` the terms. `whole` chooses one target's model, `local`
refits it in each window, `change` compares the fits, and `scan` does so for all targets and weighs
the rivals of each link.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import xarray as xr

from whichway.analysis import MOST_COLUMNS, MOST_VALUES, usable_columns
from whichway.analysis.preparation import Prepared, prepare
from whichway.analysis.wording import duration, effect_unit, tried
from whichway.core.arrays import Array
from whichway.core.parallel import one_blas_thread
from whichway.core.progress import Report
from whichway.followup import parts, results, trialwise
from whichway.followup.over_time.scan import Scan
from whichway.followup.over_time.windows import Windows
from whichway.inference.pvalues import CORRECTIONS, SMALLEST_P
from whichway.reading.names import listed
from whichway.reading.options import Missing
from whichway.recording import Recording, as_recording

__all__ = ["over_time"]

MOST_TESTS = 10**7
_MEANINGS = {
    "link": "whether the link is claimed in the window",
    "p": "p over all delays and terms",
    "p_adjusted": "p corrected for all windows and links too",
    "delay": "the link's best delay in the window, in rows; 0 for no link",
    "strength": "what the link's best term adds, in nats",
    "curved": "whether that term is a curve or a product, which effect does not describe",
    "effect": "slope at effect_delay, in effect_unit",
    "low": "lower end of the effect's 95% interval",
    "high": "upper end of the effect's 95% interval",
    "effect_delay": "the one delay at which effect is given, in rows",
    "changed": "whether the link is claimed to differ between times",
    "p_change": "p of a constant link",
    "p_change_adjusted": "p of a constant link, corrected for all links",
    "change_time": "where one change fits best, if the link changed",
    "n": "rows of the target in the window",
}


def over_time(
    data: Any,
    *,
    window: int | None = None,
    step: int | None = None,
    columns: Sequence[Hashable] | None = None,
    time: Hashable | None = None,
    trial: Hashable | None = None,
    condition: Sequence[Hashable] | str = (),
    where: Any = None,
    shape: str | None = None,
    missing: Missing = None,
    alpha: float = 0.05,
    control: Literal["familywise", "fdr"] = "familywise",
    delay: int | None = None,
    max_delay: int | None = None,
    history: int | None = None,
    trend: int | None = None,
    season: float | None = None,
    logarithm: bool | None = None,
    nonlinear: bool | None = None,
    stride: int | None = None,
    progress: Report | None = None,
) -> xr.Dataset:
    """Find the direct links in each window of time, and test whether each link changed.

    Each target's clock and parents are chosen on the whole record, as in `analyse`, and its model
    is fitted anew in each window. With trials, a window takes the same rows of every trial, so
    `window=1` gives the links at each moment.

    Parameters
    ----------
    data, columns, time, trial, condition, where, shape, missing
        As in `analyse`.
    window
        The rows in a window, within one trial. Over all trials it must hold 15. By default it is
        an eighth of the record or a twentieth of a trial, and holds at least 100.
    step
        The rows from the start of one window to that of the next. By default, `window`.
    alpha, control
        "familywise": `alpha` is the chance allowed of any false claim, of a link in a window or of
        a change. "fdr": it is the share of claims that may be false. Each kind has half of it.
    delay, max_delay, history, trend, season, logarithm, nonlinear, stride
        As in `analyse`. They are chosen from the data if they are None.
    progress
        Called with the targets done and their total.

    Returns
    -------
    xarray.Dataset
        Over `source`, `target` and `time`: `link`, `p`, `p_adjusted`, `delay` (rows), `strength`
        (nats), `curved`, and `effect` with its 95% interval from `low` to `high`. Over `source` and
        `target`: `changed`, `p_change`, `p_change_adjusted`, `change_time`, `effect_delay` and
        `effect_unit`. `time` is the middle of a window, and `start` and `end` are its first and
        last rows' times.

    References
    ----------
    Ding, Bressler, Yang and Liang (2000), Biological Cybernetics 83, 35–45, for windows across
    trials. Andrews (1993), Econometrica 61, 821–856, for a change at an unknown time.

    Examples
    --------
    >>> import numpy as np, whichway as ww
    >>> x, y = np.random.default_rng(0).normal(size=(2, 1200))
    >>> y[600:] += 0.5 * x[599:-1]
    >>> found = ww.over_time({"x": x, "y": y}, window=300).sel(source="x", target="y")
    >>> found.link.values.tolist(), bool(found.changed), int(found.change_time)
    ([False, False, True, True], True, 600)
    """
    settings = parts.settings(
        alpha=alpha, control=control, delay=delay, max_delay=max_delay, history=history,
        trend=trend, season=season, logarithm=logarithm, nonlinear=nonlinear, stride=stride,
    )  # fmt: skip
    recording = as_recording(
        data, columns=columns, time=time, trial=trial, condition=condition, where=where,
        shape=shape, missing=missing,
    )  # fmt: skip
    windows, count = Windows(recording, window, step), len(recording.series)
    reasons = [f"{name} cannot be used: {why}" for name, why in recording.unusable.items()]
    if not 2 <= count <= MOST_COLUMNS:
        said = "".join(f" {one}" for one in (*(f"{why}." for why in reasons), *recording.notes))
        raise ValueError(f"over_time takes 2 to {MOST_COLUMNS} series, and found {count}.{said}")
    if count * recording.ends[-1] > MOST_VALUES or count**2 * len(windows.starts) > MOST_TESTS:
        raise ValueError(
            f"over_time takes {MOST_VALUES:,} values and {MOST_TESTS:,} pairs times windows at "
            "most; choose fewer columns or rows, or a longer step"
        )
    with one_blas_thread():
        prepared = prepare(recording, settings)
        if stride is None and prepared.step > windows.longest_stride:
            prepared = prepare(recording, replace(settings, stride=windows.longest_stride))
        prepared, notes = trialwise.levelled(prepared, always=False)
        usable, obstacles = usable_columns(recording, prepared)
        for i in set(prepared.common) & set(usable):
            name = prepared.names[i]
            obstacles[name] = f"{name} is the same in every trial, so it is only allowed for"
        notes += ["; ".join(obstacles.values()) + "."] * bool(obstacles)
        if len(series := [i for i in usable if i not in prepared.common]) < 2:
            raise ValueError(f"over_time needs two series that it can test. {' '.join(notes)}")
        scan = Scan(prepared, series, windows, progress or (lambda *_: None))
    if np.isnan(scan.p).all():
        raise ValueError(
            f"no window of {windows.length:,} has enough complete rows for a test; the fullest has "
            f"{scan.n.max():,}. Take a longer window"
        )
    return _dataset(recording, prepared, windows, scan, notes)


def _dataset(
    recording: Recording, data: Prepared, windows: Windows, scan: Scan, notes: list[str]
) -> xr.Dataset:
    from scipy.special import stdtrit  # Slow to import.

    alpha, control = data.settings.alpha, data.settings.control
    families = 1 + np.isfinite(scan.p_change).any()

    def corrected(p: Array) -> Array:
        out, tested = np.full(p.shape, np.nan), np.isfinite(p)
        out[tested] = families * CORRECTIONS[control](p[tested], alpha / families)
        return out.clip(SMALLEST_P, 1)

    names, p, p_change = list(recording.series), corrected(scan.p), corrected(scan.p_change)
    link, changed = p <= alpha, p_change <= alpha
    reach = stdtrit(np.maximum(scan.n - 2, 1), 0.975) * scan.error
    logged = data.logarithm[: len(names)]
    cells, pairs = ("source", "target", "time"), ("source", "target")
    variables = {
        "link": (cells, link),
        "p": (cells, scan.p.clip(SMALLEST_P)),
        "p_adjusted": (cells, p),
        "delay": (cells, scan.delay * data.step * link),
        "strength": (cells, np.where(link, scan.strength, np.nan)),
        "curved": (cells, link & ~scan.linear),
        "effect": (cells, scan.slope),
        "low": (cells, scan.slope - reach),
        "high": (cells, scan.slope + reach),
        "effect_delay": (pairs, scan.slope_delay * data.step),
        "effect_unit": (pairs, [[effect_unit(a, b) for b in logged] for a in logged]),
        "changed": (pairs, changed),
        "p_change": (pairs, scan.p_change.clip(SMALLEST_P)),
        "p_change_adjusted": (pairs, p_change),
        "change_time": xr.DataArray(windows.labels(scan.change_at), dims=pairs).where(changed),
        "n": (cells[1:], scan.n),
    }
    coords = {
        "source": results.labels(names),
        "target": results.labels(names),
        "time": windows.labels(windows.starts + windows.length // 2),
        "start": ("time", windows.labels(windows.starts)),
        "end": ("time", windows.labels(windows.starts + windows.length - 1)),
    }
    dataset = xr.Dataset(variables, coords)
    for name, meaning in _MEANINGS.items():
        dataset[name].attrs["long_name"] = meaning

    notes = [*recording.notes, *notes]
    if data.step > 1:
        notes.append(f"One row in {data.step} was used.")
    if allowed := data.clock.phrases(data.step):
        notes.append(f"Allowed for: {listed(allowed)}.")
    if beyond := windows.span - windows.length - windows.starts[-1]:
        notes.append(f"Rows at the end that are in no window: {beyond:,}.")
    if empty := int(np.isnan(scan.p).all(axis=(0, 1)).sum()):
        notes.append(f"Too few complete rows for a test: {empty:,} of the windows.")
    if len(ways := np.argwhere(scan.discounted.any(axis=2) & ~link.any(axis=2))):
        notes.append(parts.DISCOUNTED.format(listed(f"{names[a]} → {names[b]}" for a, b in ways)))
    said = tried(scan.delays, data.step, recording.step)
    if data.delays[-1] > scan.delays[-1]:
        longest = duration(data.delays[-1] * data.step, recording.step)
        said = f"{said[:-1]}, and up to {longest} where the whole record shows a link."
    return results.stamp(
        dataset, "over_time", notes=notes, alpha=alpha, control=control, window=windows.length,
        window_step=windows.step, trials=windows.trials, step=recording.step,
        tried=said, nonlinear=data.curved,
    )  # fmt: skip
