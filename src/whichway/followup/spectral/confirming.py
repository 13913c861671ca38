"""A second opinion on claimed links, where the series are not linear.

A linear model cannot allow for a curved effect of a third series or of the target's own past, so a
source that knows of that effect seems to drive. The regression test of `analyse` can.
"""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from whichway.analysis import network, rivals, usable_columns
from whichway.analysis.autoregression import z_scores
from whichway.analysis.methods import chosen
from whichway.analysis.preparation import prepare
from whichway.analysis.settings import REGRESSION, Settings
from whichway.core.arrays import Array
from whichway.followup.spectral.fitting import Fitted
from whichway.followup.spectral.model import floored
from whichway.followup.spectral.windows import gathered
from whichway.inference.leastsquares import orthonormal, residual
from whichway.inference.nodes import CLIP
from whichway.inference.permutation import ROWS_FOR_NONLINEAR
from whichway.recording import Recording

# The chance that linear series are taken for curved ones. It is small as the second test is dear.
_LEVEL = 0.001
# A false link has about the product of the shares of variance that curves have in its source and
# its target. If it shows in n rows, the larger of those shows in some multiple of √n.
_ROWS_PER_ROOT, _ROWS_PER_COLUMN, _FEWEST, _STRETCHES = 10, 8, 1000, 16
# Curves are sought this much further back than the order, and products among so many latest values.
_FURTHER, _FACTORS = 3, 24
# A clear link shows in the first eighth of a long record. That look has this share of the level.
_EARLY_PART, _EARLY_ROWS, _EARLY_SHARE = 8, 2000, 0.1


def second_opinions(
    fitted: Fitted, names: list[Hashable], claims: Array, settings: Settings
) -> Array:
    """Source by target: the nonlinear test's p for each claim with a curved end, and else NaN."""
    out, bent = np.full(claims.shape, np.nan), np.zeros(len(names), bool)
    if (ends := np.flatnonzero(claims.any(axis=0) | claims.any(axis=1))).size:
        bent[ends] = curved(fitted, [fitted.names.index(names[i]) for i in ends])
    doubted, settings = claims & (bent | bent[:, None]), replace(settings, nonlinear=True)
    if doubted.any() and (start := _start(fitted.recording, settings)):
        early = _tested(start, names, doubted, fitted.order, settings) / _EARLY_SHARE
        settled = early * doubted.sum() <= settings.alpha
        out[settled], doubted = early[settled], doubted & ~settled
    if doubted.any():
        late = _tested(fitted.recording, names, doubted, fitted.order, settings)
        out[doubted] = np.minimum(late[doubted] / (1 - _EARLY_SHARE), 1)
    return out


def _start(recording: Recording, settings: Settings) -> Recording | None:
    """The first rows of a long recording, if every series is well seen in them."""
    rows = max(recording.ends[-1] // _EARLY_PART, _EARLY_ROWS, int(2 * (settings.season or 0)) + 1)
    if 3 * rows > recording.ends[-1]:
        return None
    series, conditions = (
        {name: values[:rows] for name, values in part.items()}
        for part in (recording.series, recording.conditions)
    )
    for values in (series | conditions).values():
        if 2 * len(seen := values[~np.isnan(values)]) < rows or not np.ptp(seen):
            return None
    time, where = (None if one is None else one[:rows] for one in (recording.time, recording.where))
    ends = np.append(recording.ends[recording.ends < rows], rows)
    return replace(
        recording, series=series, conditions=conditions, ends=ends, time=time, where=where
    )


def _tested(
    recording: Recording, names: list[Hashable], asked: Array, order: int, settings: Settings
) -> Array:
    """Source by target: the regression test's p where it is `asked` and can run, and else NaN."""
    data, out = prepare(recording, settings), np.full(asked.shape, np.nan)
    # The delays must cover the linear model's. Far beyond those, they only cost time and power.
    least = -(-order // data.step)
    delays = min(
        max(min(len(data.delays), least + 2 * _FURTHER), least), data.times.lengths.max() - 1
    )
    if delays != len(data.delays):
        data = replace(data, settings=replace(settings, max_delay=max(delays, 1) * data.step))
    usable, places = usable_columns(recording, data)[0], np.argwhere(asked).tolist()
    ways = [(data.names.index(names[i]), data.names.index(names[j])) for i, j in places]
    idle = set(usable) - {end for way in ways for end in way}
    unasked = {(source, target) for source in usable for target in idle}
    methods = chosen(REGRESSION, settings)
    found = network.infer(data, usable, methods, unasked, set(), lambda *_: None)
    for (i, j), (source, target) in zip(places, ways, strict=True):
        if (source, target) in found.evidence:
            # Mixing, the third rival, is left to the time-reversed test.
            beaten = found.evidence[source, target][REGRESSION].note in (rivals.ECHO, rivals.LEAK)
            own = found.findings[source, target].evidence[REGRESSION][source]
            out[i, j] = 1 if beaten else own.p
    return out


def curved(fitted: Fitted, series: list[int]) -> Array:
    """Which of `series` have errors that a square, a cube or a product of past values predicts.

    This is the test of Ramsey (1969) and Tsay (1986) on the best term of each kind. It has White's
    variance, so a changing spread is no curve.
    """
    windows, model, lags = fitted.windows, fitted.forward, fitted.windows.lags + _FURTHER
    rows = windows.rows[windows.rows.searchsorted(lags) :]
    if len(rows) <= ROWS_FOR_NONLINEAR:
        return np.zeros(len(series), bool)
    most = max(int(_ROWS_PER_ROOT * len(rows) ** 0.5), _ROWS_PER_COLUMN * windows.width, _FEWEST)
    if len(rows) > most:
        starts = np.arange(_STRETCHES) * len(rows) // _STRETCHES
        rows = rows[(starts[:, None] + np.arange(most // _STRETCHES)).ravel()]
    window = gathered(windows.values, rows, lags)
    errors = model.filter[series] @ window[: windows.width]
    errors = (errors / np.sqrt(model.covariance.diagonal()[series, None])).clip(-CLIP, CLIP)
    errors -= errors.mean(axis=1, keepdims=True)
    terms, tried = _best_terms(errors, window[windows.count :], windows.count)
    clock = np.ones((1, len(rows))) if fitted.clock is None else fitted.clock[:, rows]
    if fitted.clock is not None:
        # A curve may act on a series with its cycles, as in an oscillator.
        given = fitted.recording.series | fitted.recording.conditions
        whole = np.nan_to_num([z_scores(given[name]) for name in fitted.names])
        more = _best_terms(errors, gathered(whole, rows, lags)[windows.count :], windows.count)[0]
        terms, tried = np.concatenate([terms, more]), 2 * tried
    # What the model already has of a term would only add to the variance.
    past = slice(windows.count, windows.width)
    gram = floored(windows.grams[1])[past, past] * (len(rows) / len(windows.rows))
    terms = residual(terms, orthonormal(clock))
    terms -= np.linalg.solve(gram, window[past] @ terms.T).T @ window[past]
    scores = terms.reshape(-1, *errors.shape) * errors
    bar = ndtri(_LEVEL / tried / 2) ** 2
    return (scores.sum(axis=-1) ** 2 > bar * np.vecdot(scores, scores)).any(axis=0)


def _best_terms(errors: Array, past: Array, count: int) -> tuple[Array, float]:
    """The product, square and cube that go best with each row of errors, and of how many."""
    errors, past = errors.astype(np.float32), past.astype(np.float32)
    factors = past.clip(-CLIP, CLIP, out=past)[: max(_FACTORS, count)]
    products = [abs((factors * one) @ factors.T).argmax() for one in errors]
    first, second = np.divmod(products, len(factors))
    powers = past * past
    best = [factors[first] * factors[second], powers[abs(errors @ powers.T).argmax(axis=1)]]
    # This is Hermite's cubic, which holds nothing of a Gaussian series' line.
    powers -= 3
    powers *= past
    best.append(powers[abs(errors @ powers.T).argmax(axis=1)])
    return np.concatenate(best, dtype=float), len(errors) * (2 * len(past) + len(factors) ** 2 / 2)
