"""The coarse-grained transinformation rate."""

from collections.abc import Hashable
from typing import Literal

import numpy as np

from whichway.core import checks
from whichway.core.kernels.axis import Axis
from whichway.core.parallel import spread
from whichway.core.results import Direction, Estimate, Result, Undefined
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices._information import Information
from whichway.indices.abilities import declare

Taps = list[tuple[range, int]]
"""Series, each at an offset."""

_MOST_LAGS = 10_000


@declare(
    "CTIR",
    "the coarse-grained transinformation rate (Paluš et al. 2001)",
    unit="nats",
    cost=5,
    batches=True,
    estimand="transinformation rate",
)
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

    Parameters
    ----------
    max_lag
        The largest τ. With "auto", the first lag by which each series' information about its own
        future has fallen below `lag_threshold` nats, and `lag_limit` at the most.
    k, jitter, margin
        As in `te_ksg`.
    lag_limit, lag_threshold
        See `max_lag`.
    x, y, theiler, standardise, seed, direction
        As in `whichway.indices`.

    Returns
    -------
    Result
        `xy` and `yx` in nats.

    References
    ----------
    Paluš et al. (2001), Physical Review E.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(1000, 0.4)  # x drives y
    >>> ww.indices.ctir(x, y).net > 0
    True
    """
    pair = Bivariate(x, y, standardise, seed, direction, jitter=jitter)
    information = Information(pair, k, margin, theiler)
    if max_lag != "auto":
        checks.whole('max_lag (a number, or "auto")', max_lag, most=_MOST_LAGS)
    checks.whole("lag_limit", lag_limit, most=_MOST_LAGS)
    checks.real("lag_threshold", lag_threshold)

    def term(taps: Taps, axes: dict[Hashable, Axis]) -> tuple[float, int]:
        """I(first; last | any between) for series at offsets, and the number of rows."""
        rows = pair.embed(*[(series, [offset]) for series, offset in taps])
        local, _ = information.local(rows, range(1, len(taps) - 1), len(taps), axes)
        return local.sum() / rows.n, rows.n

    def memory(series: range, _: range) -> int:
        lags = range(1, lag_limit)
        faded = (lag for lag in lags if term([(series, 0), (series, lag)], {})[0] < lag_threshold)
        return next(faded, lag_limit)

    def estimate() -> list[Estimate]:
        lags = range(1, 1 + (max(pair.both(memory)) if max_lag == "auto" else max_lag))
        if len(lags) >= pair.length:
            raise Undefined(f"too few samples for a lag of {len(lags)}", 0)

        def at(lag: int) -> list[list[tuple[float, int]]]:
            """For each direction, the conditional and then the mutual information."""
            axes: dict[Hashable, Axis] = {}

            def one_way(source: range, target: range) -> list[tuple[float, int]]:
                conditional = [(target, lag), (target, 0), (source, 0)]
                return [term(conditional, axes), term([(source, 0), (target, lag)], axes)]

            return pair.both(one_way)

        # By direction, term, value or rows, and lag.
        ways = np.moveaxis(np.array(spread(at, lags, rows=pair.length)), 0, -1)
        shared = ways[:, 1, 0].mean()
        return [Estimate(way[0, 0].mean() - shared, int(way[0, 1].min())) for way in ways]

    return pair.joint_result(estimate, "nats")
