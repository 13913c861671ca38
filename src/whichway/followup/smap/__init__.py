"""In which state does one series move another? The S-map and its test of nonlinearity."""

import math
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.embedding import step
from whichway.core.progress import Report
from whichway.followup import results
from whichway.followup.smap.fitting import THETAS, Fit
from whichway.followup.smap.series import Series
from whichway.followup.smap.states import Layout
from whichway.indices._dimension import Dimension, is_auto
from whichway.reading.options import Missing
from whichway.recording import as_recording

# Time grows with the square of the rows, and with the square of the coordinates.
MOST_ROWS, MOST_COORDINATES, MOST_VALUES = 200_000, 50, 10**6
_HIGHEST_THETA, _MOST_THETAS = 100, 100


def smap(
    data: Any,
    *,
    target: Hashable | Sequence[Hashable] = None,
    columns: Sequence[Hashable] | None = None,
    time: Hashable = None,
    trial: Hashable = None,
    condition: Sequence[Hashable] | str = (),
    where: Any = None,
    shape: str | None = None,
    missing: Missing = None,
    theta: float | Sequence[float] | None = None,
    m: Dimension | None = None,
    tau: int = 1,
    horizon: int = 1,
    theiler: int = 0,
    standardise: bool = True,
    surrogates: int | None = None,
    alpha: float = 0.05,
    seed: int = 0,
    progress: Report | None = None,
) -> xr.Dataset:
    """How strongly each series acts on a target at each time, and whether that varies at all.

    The S-map (Sugihara 1994) predicts the target from the state of all the series, by a linear fit
    for each time. The other times have the weight exp(−θ d / d̄), where d is their state's distance
    and d̄ its mean. The fit's slopes are the interaction strengths (Deyle et al. 2016). θ = 0 is
    one linear model, so the dynamics are nonlinear if a higher θ predicts better.

    Parameters
    ----------
    data, columns, time, trial, where, shape, missing
        As in `analyse`. One series is enough.
    target
        The series to predict, or a list of them. By default, each in turn.
    condition
        Series that are part of the state and of each fit, but are neither sources nor targets.
    theta
        One θ, or some to choose from by the least squared error. By default, twelve from 0 to 8.
    m, tau
        The state has the latest `m` samples of each series, `tau` rows apart. "auto" gives each
        the number that `indices.simplex` finds. The default is 1, or "auto" for a lone series.
    horizon
        Rows from the state to the predicted sample.
    theiler
        A fit leaves out its own row, and those up to this many steps away.
    standardise
        Measure distances in standard deviations, and not in the series' own units.
    surrogates
        How many of each of two kinds the test of nonlinearity uses; 0 for no test. The default is
        5 / `alpha` − 1, at least 99, or no test if `theta` is one number.
    alpha
        The chance allowed of calling any linear target nonlinear.
    seed
        Fixes the surrogates.
    progress
        Called with the surrogates done and their total.

    Returns
    -------
    xarray.Dataset
        `coefficient(source, target, time)` is the change in the target `horizon` rows after `time`
        for a unit change in the source at `time`, in their own units. Over `target` and `time` are
        `intercept`, and the `predicted` and `observed` value that many rows later. Over `target`
        and `theta` are `skill`, a correlation, and `error`, a root mean square. Over `target` are
        `best_theta`, `n`, and the test's `statistic`, `p`, `p_adjusted` and `nonlinear`. `spread`
        is each source's standard deviation. If a state has earlier samples too,
        `coefficient_by_lag` has the slopes on them all.

    References
    ----------
    Sugihara (1994), Philosophical Transactions of the Royal Society A.

    Deyle et al. (2016), Proceedings of the Royal Society B.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.ulam(200, 0.4)
    >>> found = ww.smap({"x": x, "y": y}, target="y")
    >>> found.coefficient.dims, found.nonlinear.item()
    (('source', 'target', 'time'), True)
    """
    thetas = _thetas(theta)
    surrogates = _surrogates(surrogates, alpha, len(thetas))
    seed = checks.whole("seed", seed, 0, 2**32 - 1)
    horizon, theiler = step("horizon", horizon), step("theiler", theiler, 0)
    standardise = checks.flag("standardise", standardise)
    is_auto(1 if m is None else m, tau)
    data = data.to_frame() if isinstance(data, pd.Series) else data
    recording = as_recording(
        data, columns=columns, time=time, trial=trial, where=where, shape=shape, missing=missing,
        condition=[condition] if isinstance(condition, str) else condition,
    )  # fmt: skip
    series = Series(recording, "an S-map", least=1)
    targets = series.places("target", target)
    if m is None:
        m = "auto" if len(series.channels) == 1 else 1
    _check_size(len(series.channels), series.length)
    lengths = series.dimensions(m, tau, horizon, theiler)
    _check_size(sum(lengths), series.length)

    layout = Layout(lengths, int(tau), horizon, theiler, recording.ends, recording.where)
    spreads = np.ones(len(lengths)) if standardise else series.spreads / series.spreads.max()
    scales = np.repeat(spreads, lengths)
    fit = Fit(series, layout, targets, scales, thetas)
    variables, coords = fit.variables(), fit.coordinates()
    if surrogates:
        variables |= _tested(fit, surrogates, alpha, seed, progress)
    return results.stamp(
        xr.Dataset(variables, coords), "smap", notes=[*series.notes, *fit.notes],
        m=dict(zip(map(str, series.names), lengths, strict=True)), m_by_simplex=m == "auto",
        tau=tau, horizon=horizon, theiler=theiler, standardise=standardise, surrogates=surrogates,
        alpha=float(alpha), seed=seed, step=recording.step,
        most_tested_rows=layout.most_tested_rows,
    )  # fmt: skip


def _thetas(theta: float | Sequence[float] | None) -> Array:
    if theta is None:
        return THETAS
    several = isinstance(theta, Iterable) and not isinstance(theta, str) and np.ndim(theta) > 0
    given = [checks.real("theta", one, zero=True) for one in (theta if several else [theta])]  # type: ignore[union-attr]
    if not 0 < len(given) <= _MOST_THETAS or max(given) > _HIGHEST_THETA:
        raise ValueError(f"theta must be 1 to {_MOST_THETAS} numbers from 0 to {_HIGHEST_THETA}")
    return np.array(sorted(set(given)))


def _surrogates(given: int | None, alpha: float, thetas: int) -> int:
    if not 1e-4 <= checks.real("alpha", alpha) < 1:
        raise ValueError(f"alpha must be at least 0.0001 and below 1, not {alpha}")
    if given is None:
        return max(99, math.ceil(5 / alpha) - 1) if thetas > 1 else 0
    if checks.whole("surrogates", given, 0, 10**6) and (given + 1) * alpha < 1:
        least = math.ceil(1 / alpha) - 1
        raise ValueError(f"surrogates must be 0, or at least {least} for p to reach {alpha}")
    return int(given)


def _check_size(coordinates: int, rows: int) -> None:
    if coordinates > MOST_COORDINATES:
        raise ValueError(
            f"an S-map's state has {MOST_COORDINATES} coordinates at most, and this would have "
            f"{coordinates}; choose fewer columns or a lower m"
        )
    if rows > (most := min(MOST_ROWS, MOST_VALUES // coordinates)):
        raise ValueError(
            f"an S-map with {coordinates} coordinates takes {most:,} rows at most, and there are "
            f"{rows:,}; choose a part of the record"
        )


def _tested(
    fit: Fit, surrogates: int, alpha: float, seed: int, progress: Report | None
) -> dict[str, Any]:
    from whichway.analysis.clock import Times
    from whichway.followup.smap import nonlinearity
    from whichway.followup.smap.surrogates import both_kinds

    done = count(1)

    def advance() -> None:
        if progress:
            progress(next(done), 2 * surrogates)

    values = np.full((3, len(fit.targets)), np.nan)
    defined = ~np.isnan(fit.best_theta)
    targets = np.array(fit.targets)[defined].tolist()
    series = fit.series
    times = Times(series.recording.ends, series.recording.time)
    makers = both_kinds(series.values, series.channels, times)
    values[:, defined] = nonlinearity.against_surrogates(
        series.channels, fit.scales, fit.layout, makers, targets, surrogates, seed, advance
    )
    found = dict(zip(nonlinearity.Tested._fields, values, strict=True))
    found["nonlinear"] = found["p_adjusted"] <= alpha
    return {name: ("target", one) for name, one in found.items()}
