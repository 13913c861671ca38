"""Predictability improvement."""

import numpy as np

from whichway import checks
from whichway.compiled import kernel
from whichway.embedding import FUTURE, SOURCE, TARGET, Lags, Rows, step
from whichway.indices._pair import Direction, Pair
from whichway.indices._result import Estimate, Result, Undefined, need_rows
from whichway.kernels.lanes import Array
from whichway.kernels.metrics import SquaredEuclidean
from whichway.kernels.radii import kth_distances
from whichway.kernels.tree import Tree
from whichway.kernels.within import inclusive, sum_within
from whichway.parallel import spread
from whichway.series import SeriesLike

_ROUNDING = 1e-9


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
    as well as Y. Shared options are described in `whichway.indices`.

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
    """
    pair = Pair(x, y, standardise, seed, direction)
    lags = Lags.of(m, tau, delay, source_history, target_history, horizon=horizon)
    neighbours, theiler = checks.whole("neighbours", neighbours), step("theiler", theiler, 0)
    checks.flag("include_self", include_self)
    margin = None if margin is None else checks.real("margin", margin, zero=True)

    def error(rows: Rows, space: Array) -> float:
        future = rows.block(FUTURE)[0] - rows.block(FUTURE).mean()
        tree, metric = Tree(space), SquaredEuclidean()
        squares = kth_distances(tree, metric, neighbours, rows.times, theiler)
        squares = squares * (1 + _ROUNDING) if margin is None else (np.sqrt(squares) + margin) ** 2
        radii = inclusive(squares, 0.0)
        counts, sums = sum_within(tree, metric, radii, future)
        return _error(space, future, radii, counts, sums, rows.times, theiler, bool(include_self))

    def estimate(source: Array, target: Array) -> Estimate:
        rows = pair.rows(lags, source, target)
        need_rows(rows.n, neighbours + 1 + 2 * theiler)
        spaces = rows.block(TARGET), rows.block(TARGET, SOURCE)
        alone, joint = spread(lambda space: error(rows, space), spaces, rows=rows.n)
        if not np.isfinite(alone - joint):
            raise Undefined("the margin is so small that a row lost all its neighbours", rows.n)
        return Estimate(alone - joint, rows.n)

    return pair.result(estimate, "variance")


@kernel
def _error(
    space: Array,
    future: Array,
    radii: Array,
    counts: Array,
    sums: Array,
    times: Array,
    theiler: int,
    include_self: bool,
) -> float:
    """The mean squared error, once the rows that may not predict are taken out of the sums."""
    total, begin = 0.0, 0
    for i in range(len(future)):
        while times[i] - times[begin] > theiler:
            begin += 1
        count, summed, j = counts[i], sums[i], begin
        while j < len(future) and times[j] - times[i] <= theiler:
            square = 0.0
            for axis in range(len(space)):
                square += (space[axis, i] - space[axis, j]) ** 2
            if square < radii[i] and not (include_self and i == j):
                count, summed = count - 1, summed - future[j]
            j += 1
        total += (summed / count - future[i]) ** 2
    return total / len(future)
