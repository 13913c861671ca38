"""Nonlinear Granger causality: one global fit on radial basis features."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.embedding import FUTURE, SOURCE, SOURCE_FUTURE, TARGET, Lags
from whichway.core.kernels.kmeans import kmeans
from whichway.core.kernels.radial import feature_products
from whichway.core.kernels.regression import residuals
from whichway.core.kernels.tree import Tree
from whichway.core.parallel import spread
from whichway.core.results import Direction, Estimate, Result, need_rows
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices.abilities import declare

_MOST_CENTRES = 2000


@declare(
    "NLGC",
    "nonlinear Granger causality (Ancona et al. 2004)",
    unit="variance",
    cost=0.4,
    batches=True,
)
def nlgc(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    centres: int = 20,
    width: float = 0.5,
    delay: int = 1,
    source_history: int | None = None,
    target_history: int | None = None,
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> Result:
    """Nonlinear Granger causality (Ancona et al. 2004), in squared units of the target.

    The fall in residual variance when features of X join those of Y.

    Parameters
    ----------
    centres
        Gaussian features for each past, placed by k-means.
    width
        Their standard deviation.
    x, y, m, tau, delay, source_history, target_history, standardise, seed, direction
        As in `whichway.indices`.

    Returns
    -------
    Result
        `xy` and `yx` in squared units of the target.

    References
    ----------
    Ancona et al. (2004), Physical Review E.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(1000, 0.4)  # x drives y
    >>> ww.indices.nlgc(x, y, m=2).net > 0
    True
    """
    pair = Bivariate(x, y, standardise, seed, direction)
    lags = Lags.of(m, tau, delay, source_history, target_history)
    centres, width = (
        checks.whole("centres", centres, most=_MOST_CENTRES),
        checks.real("width", width),
    )

    def estimate(source: range, target: range) -> list[Estimate]:
        """For source → target, and for the reverse if it has the same two pasts."""
        rows = pair.rows(lags, source, target)
        need_rows(rows.n, 2 * centres + 2)
        pasts = [rows.block(TARGET), rows.block(SOURCE)]
        if np.array_equal(pasts[0][:, :16], pasts[1][:, :16]) and np.array_equal(
            pasts[0], pasts[1]
        ):
            return [Estimate(0.0, rows.n)] * 2

        def place(own: int) -> Array:
            channel, offsets = ((target.start, lags.target), (source.start, lags.source))[own]
            key = channel, offsets, rows.pattern, len(rows.keep), rows.back
            return pair.once(channel, key, lambda: kmeans(pasts[own], centres, seed))

        def lay_out() -> tuple[Tree, Array]:
            futures = np.concatenate([rows.block(FUTURE), rows.block(SOURCE_FUTURE)])
            futures -= np.array([[rows.block(FUTURE).mean()], [rows.block(SOURCE_FUTURE).mean()]])
            return Tree(rows.block(TARGET, SOURCE)), futures

        # Threads begin at the two ends. The tree, which they can share, fills the time left.
        tasks: list[Callable[[], Any]] = [partial(place, 0), lay_out, partial(place, 1)]
        first, (tree, futures), second = spread(lambda task: task(), tasks, rows=rows.n)
        gram = feature_products(tree, [first, second], width, futures)
        features = [range(1, 1 + centres), range(1 + centres, 1 + 2 * centres)]

        def gain(own: int) -> Estimate:
            order = np.array([0, *features[own], *features[1 - own], 1 + 2 * centres + own])
            squares, ranks = residuals(gram, order)[[centres, -1]].T
            without, with_source = squares / (rows.n - ranks)
            return Estimate(without - with_source, rows.n)

        return [gain(0), gain(1)]

    if lags.source == lags.target:
        return pair.joint_result(lambda: estimate(pair.x, pair.y), "variance")
    return pair.result(lambda source, target: estimate(source, target)[0], "variance")
