"""A response whose size, latency or shape changes from trial to trial (Truccolo et al. 2002).

Taking out the mean course leaves those changes. They are shared, so the series that responds first
would seem to drive the others. But trials that follow one autoregression still do so when they are
combined with any weights, so the combinations of trials that hold the changes can be taken out just
as their mean is. They are the principal components of the errors that stand above noise.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import chdtri

from whichway.analysis.clock import Times
from whichway.core.arrays import Array
from whichway.followup.spectral import order as orders
from whichway.followup.spectral.components import Table, components
from whichway.followup.spectral.model import Model
from whichway.followup.spectral.screening import LEVEL
from whichway.followup.spectral.windows import Record, Windows

# The search starts with so many lags, and ends when the errors' variance changes by this share.
_FIRST_LAGS, _MOST_LAGS, _MOST_ROUNDS, _SETTLED = 2, 8, 12, 0.01
_FILLINGS, _COLUMNS_PER_COMPONENT = 4, 8
# The response is wherever its power, averaged over so many rows, is so many times that of noise.
_SMOOTHING, _RAISED = 11, 2
# A response is irregular if its components take this share of the trials. Its rows then go instead,
# if that leaves this share of them.
_IRREGULAR, _LEAST_KEPT = 1 / 4, 1 / 4
# Noise is measured in so many rows at a time, and allowed for where its power grows so much.
_SUCCESSIVE, _LOUDER = 4, 1.5
# A marker's median step is under this share of its root mean square step.
_FLAT = 0.02


class Response(NamedTuple):
    """A series' mean course, and whether it only marks a stimulus."""

    course: Array
    marker: bool


class Variation(NamedTuple):
    """Each trial's departure from the course, which is made of so many components, or `ways`.

    The departure is NaN at so many positions as are `left_out`.
    """

    parts: Array
    ways: int = 0
    left_out: int = 0


def is_marker(values: Array) -> bool:
    """Whether a series is flat but for events. What follows those is its effect, so must stay."""
    steps = abs(np.diff(values))
    steps = steps[~np.isnan(steps)]
    flat = steps**2 * len(steps) < _FLAT**2 * (steps @ steps)
    return bool(2 * flat.sum() > len(steps))


def variation(
    values: Array, errors: Array, responses: list[Response], times: Times, where: Array | None
) -> Variation:
    """How the response varies. `values` are less their courses, and have these own `errors`."""
    search = _Search(values, errors, responses, times)
    if search.count > _IRREGULAR * search.trials and not search.markers.any():
        loud = np.append(search.raised, False).take(times.positions, mode="clip")
        if loud.any() and 1 - (loud if where is None else loud[where]).mean() >= _LEAST_KEPT:
            rest = _Search(np.where(loud, np.nan, values), errors, responses, times)
            return Variation(np.where(loud, np.nan, rest.parts), rest.count, search.raised.sum())
    return Variation(search.parts, search.count)


class _Search:
    """Fits in turn a model to the series less their `parts`, and the parts to its errors.

    `raised` marks the positions at which any series' errors are larger than noise.
    """

    def __init__(
        self, values: Array, errors: Array, responses: list[Response], times: Times
    ) -> None:
        self.trials, self._times, self._span = len(times.ends), times, int(np.median(times.lengths))
        self.markers = np.array([one.marker for one in responses])
        # Where most series are events, as spike trains are, they are the responses.
        self.markers &= self.markers.mean() <= 0.5
        # A trial that is merely louder than the others is no component.
        steps = abs(np.diff(errors[~self.markers], prepend=0))
        sizes = (steps / (steps.mean(axis=1, keepdims=True) + 1e-30)).sum(axis=0)
        counts = np.bincount(times.trials, np.count_nonzero(steps, axis=0))
        scales = ((np.bincount(times.trials, sizes) + 1) / (counts + 1))[times.trials]
        self._values, self._inside = values / scales, times.positions < self._span
        self._record, self._data = (
            Record(self._values, times, None),
            Table(self._laid(self._values)),
        )
        courses = np.array([one.course[: self._span] for one in responses])
        self._courses = Record(courses, Times(np.array([self._span]), None), None)
        self._errors: Table | None = None
        self._noise: Array | None = None
        self.parts, self.count, self._misfit = np.zeros(values.shape), 0, np.inf
        self.raised = np.zeros(self._span, bool)
        if self._roomy(self._record):
            self._start()
            self._settle()
            self.parts *= scales

    def _start(self) -> None:
        """A model that is fitted to a response learns to predict it, and so hides it.

        So the first ones get the quieter half of the positions, and of the trials' combinations.
        """
        power = self._power(self._data)
        power = (power / (np.median(power, axis=1, keepdims=True) + 1e-30)).max(axis=0)
        middle = np.median(power[self._data.known.reshape(-1, self._span).all(axis=0)])
        quiet = (power <= middle).take(self._times.positions, mode="clip")
        usable = not self.markers.any() and self._roomy(Record(self._values, self._times, quiet))
        half = min((self.trials - 1) // 2, len(self._data.known) // _COLUMNS_PER_COMPONENT)
        for count in (None,) if self.markers.any() else (half, half, None, None):
            errors = self._round(count, quiet if usable else None)
        power, df = self._power(errors), (self.trials - 1) * _SMOOTHING
        noise = np.maximum(np.quantile(power, 0.25, axis=1, keepdims=True), 1)
        bar = chdtri(df, LEVEL * min(_SMOOTHING / power.size, 1)) / df
        self.raised = (power > noise * bar).any(axis=0)

    def _settle(self) -> None:
        for _ in range(_MOST_ROUNDS):
            misfit, count = self._misfit, self.count
            if count:
                self._round(None, None)
            if self.count == count and abs(self._misfit - misfit) < _SETTLED:
                return

    def _roomy(self, record: Record) -> bool:
        """Whether half of the rows would do for a first model."""
        needed = orders.rows_needed(len(self._values), _FIRST_LAGS)
        return bool(self._span > _FIRST_LAGS and record.room(_FIRST_LAGS)[-1] > 3 * needed)

    def _power(self, table: Table) -> Array:
        return _smoothed(np.square(table.values).mean(axis=0).reshape(-1, self._span))

    def _laid(self, values: Array) -> Array:
        """Trials by series and positions, as far as half of the trials reach."""
        times, inside = self._times, self._inside
        out = np.full((self.trials, len(values), self._span), np.nan)
        out[times.trials[inside], :, times.positions[inside]] = values.T[inside]
        return out.reshape(self.trials, -1)

    def _whitening(self, first: bool, where: Array | None) -> Array:
        """What turns a window into uncorrelated errors of variance 1."""
        record = Record(self._values - self.parts, self._times, where)
        order, spent = _FIRST_LAGS, (self.count + 1) / self.trials
        if self.markers.any():
            order = orders.choose(record, None, False, spent).lags
        elif not first:
            order = max(orders.choose(record, _MOST_LAGS, False, spent).sure, order)
        windows = Windows(record, min(order, self._span - 1))
        spare = len(windows.rows) - orders.rows_needed(windows.count, windows.lags)
        model = Model(windows, windows.lags, int(min(len(windows.rows) * spent, spare)))
        variances, axes = np.linalg.eigh(model.covariance)
        variances = variances.clip(1e-9 * variances[-1])
        self._misfit = float(np.log(variances).mean())
        return (axes / np.sqrt(variances)) @ axes.T @ model.filter

    def _round(self, count: int | None, where: Array | None) -> Table:
        """Fit to the rows `where`, and take `count` components or all that show."""
        whitening, free = self._whitening(count is not None, where), self.trials - 1
        left, response = (_filtered(one, whitening) for one in (self._record, self._courses))
        left[self.markers] = response[self.markers] = np.nan
        left = self._laid(left)
        if count is None:
            self._noise = _noise(left, self._span) if self._noise is None else self._noise
            left /= self._noise
        self._errors = errors = Table(left, self._errors)
        response = np.nan_to_num(response).ravel() * self.trials**0.5
        for _ in range(_FILLINGS if errors.gaps.any() else 1):
            squares, weights = components(errors.values, free, errors.known, count)
            if count is None:
                # Fainter ones stand out among the columns where the others are, with less noise.
                shapes = np.vstack([response, weights.T @ errors.values])
                power = _smoothed(np.square(shapes).mean(axis=0).reshape(-1, self._span))
                near = power.ravel() > _RAISED
                rest = errors.values[:, near] - weights @ shapes[1:, near]
                more = components(rest, free - len(squares), errors.known[near], None)
                squares, weights = np.append(squares, more[0]), np.hstack([weights, more[1]])
            self.count = len(squares)
            # Each keeps what noise would give it, since a bare hole would be a structure too.
            shares = 1 - np.sqrt((free - self.count) / squares).clip(max=1)
            errors.fit(weights, shares)
            fitted = self._data.fit(weights, shares).reshape(self.trials, -1, self._span)
        times, inside = self._times, self._inside
        self.parts[:, inside] = fitted[times.trials[inside], :, times.positions[inside]].T
        return errors


def _noise(errors: Array, span: int) -> Array:
    """The spread of the white part of each column, which a stimulus may raise without harm.

    Over a few successive rows a response has fewer shapes than there are rows, so the least
    eigenvalue of their covariance is that of noise (Pisarenko 1973).
    """
    if len(errors) < _SUCCESSIVE**2 or span < 2 * _SMOOTHING:
        return np.ones(errors.shape[1])
    least = np.empty((errors.shape[1] // span, span - _SUCCESSIVE + 1))
    for i, series in enumerate(np.split(errors, len(least), axis=1)):
        rows = sliding_window_view(series, _SUCCESSIVE, axis=1).swapaxes(0, 1)
        whole = ~np.isnan(rows).any(axis=-1, keepdims=True)
        rows = np.where(whole, rows, 0)
        least[i] = np.linalg.eigvalsh(rows.mT @ rows / whole.sum(axis=1, keepdims=True).clip(1))[
            :, 0
        ]
    least = _smoothed(np.pad(least, [(0, 0), ((_SUCCESSIVE - 1) // 2, _SUCCESSIVE // 2)], "edge"))
    usual = np.quantile(least, 1 / 3, axis=1, keepdims=True)
    ratios = np.divide(least, usual, out=np.ones_like(least), where=usual > 1e-6)
    return np.sqrt(np.where(ratios > _LOUDER, ratios, 1)).ravel()


def _smoothed(rows: Array) -> Array:
    padded = np.pad(rows, [(0, 0), (_SMOOTHING // 2,) * 2], "symmetric")
    return sliding_window_view(padded, _SMOOTHING, axis=1).mean(axis=-1)


def _filtered(record: Record, weights: Array) -> Array:
    """The `weights` times each window, with NaN where there is none."""
    windows = Windows(record, weights.shape[1] // len(weights) - 1)
    out = np.full(record.values.shape, np.nan)
    for start, stop, ahead, _ in windows.chunks():
        out[:, windows.rows[start:stop]] = weights @ ahead[:, : stop - start]
    return out
