"""A series beside its own past: the yardstick for every choice that is made from it alone."""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.series import standardised
from whichway.inference.leastsquares import in_turn, orthonormal, residual

LONGEST_HISTORY = 24
# The lags that a pattern has to beat. More would let an autoregression mimic a short season.
SHORT_HISTORY = 5
# A history may use one coefficient for this many rows, and must keep this share of the rows.
_ROWS_PER_COEFFICIENT, _KEPT = 10, 0.6


def z_scores(values: Array) -> Array:
    """`standardised` for a series with gaps, in units so large or small that squares overflow."""
    seen = ~np.isnan(values)
    return standardised(values / (abs(values[seen]).max(initial=0) or 1), seen, flat=0)


def known_before(values: Array, positions: Array) -> Array:
    """For each sample, how many just before it in its trial are known; −1 if it is missing."""
    times = np.arange(len(values))
    gaps = np.maximum.accumulate(np.where(np.isnan(values), times, -1))
    return np.minimum(times - gaps - 1, positions)


class Lagged:
    """The `rows` of a series that have their last `order` values, `past`, the latest first.

    Unless `exactly`, the order is lowered to what gaps, trials and the length leave room for.
    """

    def __init__(self, values: Array, positions: Array, order: int, exactly: bool = False) -> None:
        known = known_before(values, positions)
        if not exactly:
            having = np.cumsum(np.bincount(known.clip(0, order), minlength=order + 1)[::-1])[-2::-1]
            room = np.count_nonzero(having >= _KEPT * having[0])
            order = int(max(min(room, having[0] // _ROWS_PER_COEFFICIENT), 1))
        self.order, self.rows = order, np.flatnonzero(known >= order)
        self.future = values[self.rows]
        self.past = np.empty((order, len(self.rows)))
        for lag, line in enumerate(self.past, 1):
            values.take(self.rows - lag, out=line, mode="clip")

    def basis(self, *others: Array) -> Array:
        """An orthonormal basis of the constant, the past and other columns."""
        columns = np.concatenate([np.ones((1, len(self.rows))), self.past, *others])
        return orthonormal(columns, overwrite=True)

    def left(self) -> Array:
        """The errors of the linear autoregression."""
        return residual(self.future, self.basis())

    def error(self) -> float:
        """Their mean square, and never 0."""
        return float(np.square(self.left()).sum() / max(len(self.rows), 1)) + 1e-20

    def best_order(self, clock: Array) -> int:
        """The order by Hannan and Quinn's criterion, given the orthonormal columns `clock`."""
        left = residual(self.future, clock)
        squares = left @ left - np.cumsum((in_turn(self.past, clock) @ left) ** 2)
        orders = np.arange(1, self.order + 1)
        floor = 1e-12 * (left @ left) + 1e-300
        return (
            int(
                np.argmin(
                    len(left) * np.log(np.maximum(squares, floor))
                    + 2 * np.log(np.log(len(left))) * orders
                )
            )
            + 1
        )
