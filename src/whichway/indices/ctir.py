"""The coarse-grained transinformation rate."""

from typing import Literal

import numpy as np

from whichway import checks
from whichway.embedding import Rows, embed
from whichway.indices._pair import Direction, Pair
from whichway.indices._result import Estimate, Result, Undefined, need_rows
from whichway.indices.te_ksg import ksg_settings
from whichway.kernels.ksg import Ksg, Order
from whichway.kernels.lanes import Array
from whichway.kernels.strips import suborder
from whichway.parallel import spread
from whichway.series import SeriesLike

_MOST_LAGS = 10_000


def ctir(
    x: SeriesLike,
    y: SeriesLike,
    *,
    max_lag: int | Literal["auto"] = 5,
    k: int = 4,
    jitter: float = 1e-8,
    margin: float = 0.0,
    lag_limit: int = 20,
    lag_threshold: float = 0.05,
    theiler: int = 0,
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> Result:
    """The coarse-grained transinformation rate of Paluš et al. (2001), in nats.

    The mean over lags τ of I(x_t; y_{t+τ} | y_t) − ½[I(x_t; y_{t+τ}) + I(x_{t+τ}; y_t)].
    Shared options are described in `whichway.indices`, and `k`, `jitter`, `margin` in `te_ksg`.

    Parameters
    ----------
    max_lag
        The largest τ. With "auto", the first lag by which each series' information about its own
        future has fallen below `lag_threshold` nats, and `lag_limit` at the most.
    """
    pair = Pair(x, y, standardise, seed, direction, jitter=jitter)
    terms = _Terms(pair, ksg_settings(k, margin, theiler))
    if max_lag != "auto":
        checks.whole('max_lag (a number, or "auto")', max_lag, most=_MOST_LAGS)
    checks.whole("lag_limit", lag_limit, most=_MOST_LAGS)
    checks.real("lag_threshold", lag_threshold)

    def memory(series: Array, _: Array) -> int:
        lags = range(1, lag_limit)
        faded = (lag for lag in lags if terms.mutual(series, series, lag) < lag_threshold)
        return next(faded, lag_limit)

    def estimate() -> list[Estimate]:
        lags = range(1, 1 + (max(pair.both(memory)) if max_lag == "auto" else max_lag))
        if len(lags) >= pair.length:
            raise Undefined(f"too few samples for a lag of {len(lags)}", 0)

        def one_way(source: Array, target: Array) -> Array:
            return np.array(
                spread(lambda lag: terms.at(source, target, lag), lags, rows=pair.length)
            )

        ways = pair.both(one_way)
        shared = (ways[0][:, 1].mean() + ways[1][:, 1].mean()) / 2
        return [Estimate(way[:, 0].mean() - shared, int(way[:, 2].min())) for way in ways]

    return pair.joint_result(estimate, "nats")


class _Terms:
    """The information terms at any lag. They all share one sort of each series."""

    def __init__(self, pair: Pair, ksg: Ksg) -> None:
        self.ends, self.ksg = pair.ends, ksg
        self.orders = {id(series): np.argsort(series[0]) for series in (pair.x, pair.y)}

    def at(self, source: Array, target: Array, lag: int) -> tuple[float, float, int]:
        """The conditional and the mutual information at one lag, and the former's rows."""
        rows, order = self._rows((target, lag), (target, 0), (source, 0))
        local = self.ksg.conditional(rows.columns, range(1, 2), rows.times, order)
        return local.sum() / rows.n, self.mutual(source, target, lag), rows.n

    def mutual(self, earlier: Array, later: Array, lag: int) -> float:
        """I(earlier_t; later_{t+lag})."""
        rows, order = self._rows((earlier, 0), (later, lag))
        return float(self.ksg.mutual(rows.columns, rows.times, order).sum() / rows.n)

    def _rows(self, *taps: tuple[Array, int]) -> tuple[Rows, Order]:
        rows = embed([(series, [offset]) for series, offset in taps], self.ends)
        need_rows(rows.n, self.ksg.k + 1 + 2 * self.ksg.theiler)
        return rows, lambda i: suborder(self.orders[id(taps[i][0])], rows.samples, taps[i][1])
