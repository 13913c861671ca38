"""What is new in each source, which is what a target's errors are correlated with.

A driven series carries its driver's innovations. Left in, they would share in the bias of a slow
driver's own fit, and seem to predict it. So a source is measured from its parents as well as from
its own past. That filter's errors bias a correlation too, so the jackknife's halves fit their own.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whichway.analysis.autoregression import Lagged
from whichway.core.arrays import Array
from whichway.followup.compare.models import Column, Laid
from whichway.inference.leastsquares import orthonormal, residual

# Enough lags to take a trend and a rhythm out of a source. What is left need not be quite white.
_FILTER_LAGS = 3


class Innovations(NamedTuple):
    """Laid out as the features are.

    `whole` is each feature less what its own past, its series' parents and the clock predict, and
    `halved` is the same from a fit to each half of the rows. Both are 0 where they are unknown.
    `own` are the values less what their own past alone predicts, and `common` the values under one
    filter for all. Those are NaN where they are unknown.
    """

    whole: Array
    halved: Array
    own: Array
    common: Array


def innovations(laid: Laid, models: Sequence[Sequence[Column]], late: Array) -> Innovations:
    """Filter each series that has a model. `late` marks the samples of the second half."""
    timeline, times, count = laid.timeline, laid.recording.times, len(models)
    order, at = int(np.clip(times.typical // 8, 1, _FILTER_LAGS)), timeline.places + laid.reach
    values = np.where(timeline.observed[:count, None], laid.features[:count], np.nan)[..., at]
    whole, halved = np.zeros((2, *laid.features[:count].shape))
    own, common = np.full((2, *whole[:, 0].shape), np.nan)
    pasts, gram = {}, np.zeros((order + 1, order + 1))
    for series in np.flatnonzero(laid.usable[:count]).tolist():
        rows = Lagged(values[series, 0], times.positions, order, exactly=True).rows
        lags = values[series][:, rows - np.arange(order + 1)[:, None]]
        parents = [
            laid.column(*one)[timeline.places] for one in models[series] if one.series != series
        ]
        given = np.vstack([laid.recording.clock, *parents])[:, rows]
        cut = np.count_nonzero(~late[rows])
        for out, part in ((whole, slice(None)), (halved, slice(cut)), (halved, slice(cut, None))):
            if len(rows[part]):
                out[series][:, at[rows[part]]] = _errors(lags[..., part], given[:, part])
        products = lags[0] @ lags[0].T
        own[series, at[rows]] = _filter(products) @ lags[0]
        pasts[series], gram = (rows, lags[0]), gram + products
    for series, (rows, lags) in pasts.items():
        common[series, at[rows]] = _filter(gram) @ lags
    return Innovations(whole, halved, own, common)


def _errors(lags: Array, given: Array) -> Array:
    """What a regression on its lags and on the columns `given` leaves of each feature."""
    left = residual(lags.reshape(-1, lags.shape[-1]), orthonormal(given)).reshape(lags.shape)
    return (_filter(left @ left.mT)[:, None] @ left)[:, 0]


def _filter(grams: Array) -> Array:
    """The weights of a value and its lags that give an autoregression's error."""
    past = grams[..., 1:, 1:] + 1e-9 * np.eye(grams.shape[-1] - 1)
    weights = np.linalg.solve(past, grams[..., 1:, :1])[..., 0]
    return np.concatenate([np.ones_like(weights[..., :1]), -weights], axis=-1)
