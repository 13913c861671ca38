"""The series as a vector autoregression that a clock forces. Surrogates change only its errors.

A Fourier transform takes a trial as a loop. Where the ends of a smooth series meet there is a jump
or a kink, which random phases spread over all of it as noise that the series lacks. Its errors are
rough already, so their ends meet as well as any two of them do (Kreiss and Paparoditis 2003). The
clock is fitted together with the lags. Fitted alone, it would take up a slow series' own drift, and
add to each surrogate a roughness that the rest of the real series cancels.
"""

from typing import NamedTuple

import numpy as np

from whichway.analysis.autoregression import SHORT_HISTORY, Lagged
from whichway.analysis.clock import Times
from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.inference.leastsquares import extended, in_turn, orthonormal, residual

# An equation may use one coefficient for this many rows.
_ROWS_PER_COEFFICIENT = 5
# A disturbance may grow by this factor in the longest trial.
_MOST_GROWTH = 1e4


class Model(NamedTuple):
    """`forcing` plus `errors`, by channel and time, are the inputs that give the series.

    The `weights` go by target, source and lag. A trial's first `order` samples are all forcing.
    """

    weights: Array
    forcing: Array
    errors: Array

    @property
    def order(self) -> int:
        return int(self.weights.shape[2])


def fitted(channels: Array, times: Times, clock: Array) -> Model:
    """Fit series with gaps, given the columns `clock`. Lags take an eighth of a trial at most."""
    most = int(np.clip(times.typical // 8, 1, SHORT_HISTORY))
    channels = np.array([_filled(line, times, clock, most) for line in channels])
    weights = _weights(channels, times, clock, most)
    order = np.flatnonzero(weights.any(axis=(0, 1))).max(initial=-1) + 1
    inputs, errors = channels.copy(), np.zeros(channels.shape)
    for lag in range(1, order + 1):
        moved = weights[..., lag - 1] @ channels[:, :-lag]
        inputs[:, lag:] -= moved * (times.positions[lag:] >= lag)
    rows, basis = _clocked(times, clock, order)
    errors[:, rows] = residual(inputs[:, rows], basis)
    return Model(weights[..., :order].copy(), inputs - errors, errors)


@kernel
def driven(inputs: Array, weights: Array) -> Array:
    """Turn `inputs[channel, trial]` into series that start from rest, in place."""
    targets, sources, lags = np.nonzero(weights)
    for trial in range(inputs.shape[1]):
        for t in range(inputs.shape[2]):
            for i in range(len(lags)):
                if lags[i] < t:
                    past = inputs[sources[i], trial, t - lags[i] - 1]
                    inputs[targets[i], trial, t] += weights[targets[i], sources[i], lags[i]] * past
    return inputs


def _clocked(times: Times, clock: Array, order: int) -> tuple[Array, Array]:
    """The rows that have so many lags, and there a basis of the clock and its lags.

    Those add nothing to a trend or a cycle, but let a shift act at once.
    """
    rows = np.flatnonzero(times.positions >= order)
    basis = orthonormal(clock[:, rows])
    for lag in range(1, order + 1):
        basis = extended(basis, clock[:, rows - lag])
    return rows, basis


def _filled(line: Array, times: Times, clock: Array, most: int) -> Array:
    """Gaps get the values that leave the clock and a series' own past the least errors.

    A straight line across them would have kinks.
    """
    if not (gaps := np.isnan(line)).any():
        return line
    from scipy import sparse  # Slow to import.
    from scipy.sparse.linalg import spsolve

    lagged, out = Lagged(line, times.positions, most), np.nan_to_num(line)
    rows, order = np.flatnonzero(~gaps), 0
    if len(lagged.rows) - len(clock) >= _ROWS_PER_COEFFICIENT * lagged.order:
        rows, order = lagged.rows, lagged.best_order(orthonormal(clock[:, lagged.rows]))
    given = np.vstack([line[rows - np.arange(1, order + 1)[:, None]], clock[:, rows]])
    slopes = np.linalg.lstsq(given.T, line[rows], rcond=1e-7)[0]
    own = [1.0, *-slopes[:order]]
    bands = [weight * (times.positions[lag:] >= lag) for lag, weight in enumerate(own)]
    matrix = sparse.diags_array(bands, offsets=-np.arange(order + 1), format="csc")
    # A trial's first errors are as large as the series, and so count for less.
    share = np.clip(np.var(line[rows] - slopes @ given) / (out.var() + 1e-20), 1e-9, 1)
    counted = sparse.diags_array(np.where(times.positions < order, share, 1)) @ matrix[:, gaps]
    wanted = slopes[order:] @ clock - matrix @ out
    out[gaps] = spsolve((counted.T @ matrix[:, gaps]).tocsc(), counted.T @ wanted)
    return np.asarray(out)


def _weights(channels: Array, times: Times, clock: Array, most: int) -> Array:
    """Each series' first own lags, and then any lags one by one, by Schwarz's criterion."""
    count, (rows, clocked) = len(channels), _clocked(times, clock, most)
    past = channels[:, rows - np.arange(1, most + 1)[:, None]].reshape(count * most, -1)
    floor, size = 1e-12 * np.vecdot(past, past), len(rows)
    past, futures = residual(past, clocked), residual(channels[:, rows], clocked)
    sizes, weights = np.vecdot(past, past), np.zeros((count, count * most))
    room = max(size - len(clocked), 0) // _ROWS_PER_COEFFICIENT
    for target, future in enumerate(futures if room else []):
        own = target * most + np.arange(min(most, room))
        squares = future @ future - np.append(0, np.cumsum((in_turn(past[own]) @ future) ** 2))
        scores = size * np.log(squares.clip(1e-12 * size)) + np.log(size) * np.arange(len(squares))
        chosen = own[: scores.argmin()].tolist()
        while len(chosen) < room:
            basis = orthonormal(past[chosen])
            left, spare = residual(future, basis), sizes - np.square(past @ basis.T).sum(axis=1)
            gains = (past @ left) ** 2 / np.where(spare > floor, spare, np.inf)
            # Choosing a column among so many has a cost too (Chen and Chen 2008).
            if size * gains.max() <= np.log(size * len(past) ** 2) * (left @ left + 1e-12 * size):
                break
            chosen.append(int(gains.argmax()))
        weights[target, chosen] = np.linalg.lstsq(past[chosen].T, future)[0]
    by_lag = weights.reshape(count, count, most)
    # A fit to slow series is often a little explosive. One that could overflow is damped.
    companion = np.eye(count * most, k=-count)
    companion[:count] = by_lag.swapaxes(1, 2).reshape(count, -1)
    growth = max(
        abs(np.linalg.eigvals(companion)).max() / _MOST_GROWTH ** (1 / times.lengths.max()), 1
    )
    return np.asarray(by_lag / growth ** np.arange(1, most + 1))
