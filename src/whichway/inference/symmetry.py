"""Whether one series leads another, or both are views of the same signals.

Two noisy views predict each other, since together they see the signal better. But any mixtures of
independent signals have a cross-covariance that is symmetric in the lag, also after one filter is
applied to both (Nolte et al. 2006; Winkler et al. 2016). A lagged link breaks that symmetry.
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.inference.leastsquares import f_test
from whichway.inference.nodes import fading_sum

# Enough lags to take out a trend and a rhythm. The filter need not whiten, only be the same.
_FILTER_LAGS = 3
# A link through slow series is spread over about 3, or 15, delays.
_FADING = 0.67, 0.93


def asymmetry(pair: Array, weights: Array, delay: int, whiten: bool) -> float:
    """The p-value of a symmetric cross-covariance between two series, with NaN for gaps.

    Half the error rate goes to `delay`, and half to sums over many delays.
    """
    pair = pair - np.nanmean(pair, axis=1, keepdims=True)
    pair /= np.nanstd(pair, axis=1, keepdims=True) + 1e-300
    a, b = np.nan_to_num((_filtered(pair, weights) if whiten else pair) * weights)
    contrasts = [(a[:-delay] * b[delay:] - b[:-delay] * a[delay:], 0.5)] if delay else []
    for factor in _FADING:
        before_a, before_b = (fading_sum(one, factor, np.arange(len(a)))[:-1] for one in (a, b))
        contrasts.append((before_a * b[1:] - before_b * a[1:], 0.5 / len(_FADING)))
    least = 1.0
    for contrast, share in contrasts:
        if np.count_nonzero(contrast) > 4:
            variance, df = _long_run_variance(contrast[contrast != 0])
            least = min(least, float(f_test(contrast.sum() ** 2, variance * df, 1, df + 1)) / share)
    return least


def _filtered(pair: Array, weights: Array) -> Array:
    """The errors of one autoregression that is fitted to both."""
    known = np.isfinite(pair).sum()
    for order in range(_FILTER_LAGS, 0, -1):
        padded = np.pad(pair, [(0, 0), (order, 0)], constant_values=np.nan)
        lags = np.array(
            [padded[:, order - lag : padded.shape[1] - lag] for lag in range(order + 1)]
        )
        complete = np.isfinite(lags).all(axis=0)
        if complete.sum() >= 0.6 * known:
            rows = (lags * weights)[:, complete]
            gram = rows @ rows.T
            return pair - np.tensordot(np.linalg.lstsq(gram[1:, 1:], gram[1:, 0])[0], lags[1:], 1)
    return pair


def _long_run_variance(values: Array) -> tuple[float, float]:
    """The variance of a sum of dependent values, from their slowest frequencies, and its df.

    This is the equal-weighted periodogram of Lazarus et al. (2018), with a test that is a t test.
    """
    count = max(round(len(values) ** (2 / 3) / 2), 1)
    power = abs(np.fft.rfft(values)[1 : count + 1]) ** 2
    squares = (values - values.mean()) ** 2
    # A few large values carry the variance, however many frequencies they are spread over.
    carried = 3 * squares.sum() ** 2 / max(squares @ squares, 1e-300)
    return float(power.mean()), min(2.0 * count, carried)
