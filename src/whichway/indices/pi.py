"""Predictability improvement."""

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.embedding import FUTURE, SOURCE, TARGET, Lags, Rows, step
from whichway.core.kernels.bundles import search_tree
from whichway.core.kernels.metrics import SquaredEuclidean
from whichway.core.kernels.radii import kth_distances
from whichway.core.kernels.within import inclusive, sum_in_window, sum_within
from whichway.core.parallel import spread
from whichway.core.results import Direction, Estimate, Result, Undefined, need_rows
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices.abilities import declare

_ROUNDING = 1e-9


@declare(
    "PI",
    "predictability improvement (Feldmann and Bhattacharya 2004)",
    unit="variance",
    cost=0.8,
    batches=True,
)
def pi(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    neighbours: int = 10,
    horizon: int = 1,
    include_self: bool = False,
    margin: float | None = None,
    delay: int = 1,
    source_history: int | None = None,
    target_history: int | None = None,
    theiler: int = 0,
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> Result:
    """Predictability improvement (Feldmann and Bhattacharya 2004), in squared units of the target.

    The fall in the mean squared error of a nearest-neighbour prediction when the search takes in X
    as well as Y.

    Parameters
    ----------
    neighbours
        How many other rows predict each one. Rows that tie with the last are included.
    horizon
        How many steps ahead to predict.
    include_self
        Let each row take part in its own prediction.
    margin
        How much farther than the last neighbour a row may be and still tie with it. By default, as
        much as rounding errors explain.
    x, y, m, tau, delay, source_history, target_history, theiler, standardise, seed, direction
        As in `whichway.indices`.

    Returns
    -------
    Result
        `xy` and `yx` in squared units of the target.

    References
    ----------
    Feldmann and Bhattacharya (2004), International Journal of Bifurcation and Chaos.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(1000, 0.4)  # x drives y
    >>> ww.indices.pi(x, y, m=2).net > 0
    True
    """
    pair = Bivariate(x, y, standardise, seed, direction)
    lags = Lags.of(m, tau, delay, source_history, target_history, horizon=horizon)
    neighbours, theiler = checks.whole("neighbours", neighbours), step("theiler", theiler, 0)
    checks.flag("include_self", include_self)
    margin = None if margin is None else checks.real("margin", margin, zero=True)

    def error(rows: Rows, space: Array) -> float:
        future = rows.block(FUTURE)[0] - rows.block(FUTURE).mean()
        tree, metric = search_tree(space), SquaredEuclidean()
        squares = kth_distances(tree, metric, neighbours, rows.times, theiler)
        squares = squares * (1 + _ROUNDING) if margin is None else (np.sqrt(squares) + margin) ** 2
        radii = inclusive(squares, 0.0)
        future = future.take(tree.rows)
        counts, sums = sum_within(tree, metric, radii, future)
        if theiler:
            near = sum_in_window(
                metric, space, tree.restore(radii), tree.restore(future), rows.times, theiler
            )
            counts, sums = np.array([counts, sums]) - near.take(tree.rows, axis=1)
        if not include_self:
            counts, sums = counts - 1, sums - future
        if not counts.all():
            raise Undefined("the margin is so small that a row lost all its neighbours", rows.n)
        return float(np.square(sums / counts - future).mean())

    def estimate(source: range, target: range) -> Estimate:
        rows = pair.rows(lags, source, target)
        need_rows(rows.n, neighbours + 1 + 2 * theiler)
        errors = [
            lambda: pair.once(target.start, target, lambda: error(rows, rows.block(TARGET))),
            lambda: error(rows, rows.block(TARGET, SOURCE)),
        ]
        alone, joint = spread(lambda one: one(), errors, rows=rows.n)
        return Estimate(alone - joint, rows.n)

    return pair.result(estimate, "variance")
