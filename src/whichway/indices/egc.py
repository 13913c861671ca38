"""Extended Granger causality: linear fits in small neighbourhoods."""

import functools

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.embedding import FUTURE, SOURCE, TARGET, Lags
from whichway.core.kernels.bundles import search_tree
from whichway.core.kernels.lanes import WIDTH, aligned, load, store
from whichway.core.kernels.metrics import Manhattan
from whichway.core.kernels.regression import add_products, residuals
from whichway.core.kernels.tree import STACK_SIZE
from whichway.core.kernels.within import collect_within, count_within
from whichway.core.parallel import spread
from whichway.core.results import Direction, Estimate, Result, Undefined, need_rows
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices.abilities import declare

_NO_VARIANCE = 1e-15
# A neighbourhood holds a share of all rows, so many centres take their turns on a branch of the
# tree while that is in the cache. The limit on their products keeps each call short.
_BRANCH_ROWS, _PRODUCTS_FOR_A_CALL = 16384, 1 << 15
_BATCH = 49 * WIDTH


@declare("EGC", "extended Granger causality (Chen et al. 2004)", unit="1", cost=0.4, batches=True)
def egc(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    neighbourhoods: int = 100,
    radius: float = 0.5,
    min_neighbours: int = 20,
    delay: int = 1,
    source_history: int | None = None,
    target_history: int | None = None,
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> Result:
    """Extended Granger causality (Chen et al. 2004).

    One less the mean, over neighbourhoods, of the residual variance with X over that without.

    Parameters
    ----------
    neighbourhoods
        How many centres to draw, with replacement, from the eligible rows.
    radius
        The size of a neighbourhood, in the ℓ₁ metric on both pasts.
    min_neighbours
        How many other rows must lie within `radius` for a row to be eligible.
    x, y, m, tau, delay, source_history, target_history, standardise, seed, direction
        As in `whichway.indices`.

    Returns
    -------
    Result
        `xy` and `yx` as the share of the residual variance that the source removes.

    References
    ----------
    Chen et al. (2004), Physics Letters A.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(1000, 0.4)  # x drives y
    >>> ww.indices.egc(x, y, m=2, radius=1.0).xy > 0
    True
    """
    pair = Bivariate(x, y, standardise, seed, direction)
    lags = Lags.of(m, tau, delay, source_history, target_history)
    neighbourhoods = checks.whole("neighbourhoods", neighbourhoods)
    radius = checks.real("radius", radius)
    min_neighbours = checks.whole("min_neighbours", min_neighbours)

    def estimate(source: range, target: range) -> Estimate:
        rows = pair.rows(lags, source, target)
        need_rows(rows.n, max(neighbourhoods, min_neighbours + 1))
        tree = search_tree(rows.block(TARGET, SOURCE))
        counts = count_within(tree, Manhattan(), np.full(rows.n, radius), min_neighbours + 1)
        eligible = np.flatnonzero(tree.restore(counts > min_neighbours))
        if len(eligible) < neighbourhoods:
            reason = (
                f"fewer than {neighbourhoods} rows have {min_neighbours} neighbours in the radius"
            )
            raise Undefined(reason, rows.n)
        variables = rows.block(FUTURE, SOURCE)
        centres = variables.take(eligible[_draw(len(eligible), neighbourhoods, seed)], axis=1)
        given = np.nextafter(radius, np.inf), tree.points, tree.boxes, tree.nodes
        future = tree.arrange(variables[0])

        def around(first: int) -> Array:
            some = np.ascontiguousarray(centres[:, first : first + batch])
            products = functools.partial(_products, Manhattan(), some, *given, future)
            grams = functools.reduce(np.add, spread(products, branches, rows=rows.n))
            return _variance_ratios(grams, len(lags.target))

        branches = tree.branches(_BRANCH_ROWS)
        batch = _PRODUCTS_FOR_A_CALL // (tree.axes + 2) ** 2 + 1
        ratios = np.concatenate(spread(around, range(0, neighbourhoods, batch), rows=rows.n))
        if not len(ratios):
            raise Undefined("every neighbourhood is fitted without error", rows.n)
        return Estimate(1 - ratios.mean(), rows.n)

    return pair.result(estimate, "1")


@functools.lru_cache(maxsize=8)
def _draw(population: int, size: int, seed: int) -> Array:
    # Seeding a RandomState takes as long as a small estimate, and both directions draw the same.
    return np.random.RandomState(seed).randint(population, size=size)


@kernel
def _products(
    metric: Manhattan,
    centres: Array,
    radius: float,
    points: Array,
    boxes: Array,
    nodes: Array,
    future: Array,
    branch: int,
) -> Array:
    """Around each centre (future first), inner products over the rows of one branch.

    The variables are the pasts, the future and the intercept.
    """
    axes, tree = boxes.shape[1], (points, boxes, nodes)
    stack, centre = np.empty(STACK_SIZE, np.int64), np.empty((axes, WIDTH))
    near, places = aligned((axes + 2, _BATCH)), np.arange(axes + 2)
    grams = np.zeros((centres.shape[1], axes + 2, axes + 2))
    for which in range(centres.shape[1]):
        for axis in range(axes):
            store(centre, (axis, 0), centres[axis + 1, which])
        stack[0], depth = branch, 1
        while depth:
            found, depth = collect_within(metric, centre, radius, tree, stack, depth, future, near)
            for start in range(0, found, WIDTH):
                store(near, (axes + 1, start), 1.0)
                for axis in range(axes + 1):
                    origin = centres[(axis + 1) % (axes + 1), which]
                    store(near, (axis, start), load(near, (axis, start)) - origin)
            if found:
                add_products(near, found, places, grams[which])
    return grams


@kernel
def _variance_ratios(grams: Array, target_axes: int) -> Array:
    """The residual variance of the full over the reduced fit, where neither is exact."""
    axes, ratios, kept = grams.shape[1] - 2, np.empty(len(grams)), 0
    # The intercept is fitted first.
    order = np.arange(-1, axes + 1)
    order[0] = axes + 1
    for which in range(len(grams)):
        fits, count = residuals(grams[which], order), grams[which, -1, -1]
        if count > fits[axes, 1]:
            reduced = fits[target_axes, 0] / (count - fits[target_axes, 1])
            full = fits[axes, 0] / (count - fits[axes, 1])
            if min(reduced, full) >= _NO_VARIANCE:
                ratios[kept] = full / reduced
                kept += 1
    return ratios[:kept]
