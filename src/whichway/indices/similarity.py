"""The similarity indices: how close a series' states are at the times of the other's neighbours."""

from collections.abc import Callable, Iterator

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.embedding import history
from whichway.core.kernels.lanes import WIDTH, Lanes, load, splat, store, where
from whichway.core.kernels.metrics import four_distances
from whichway.core.kernels.nearest import Pool, Search, find_nearest, narrow, search_in_parts
from whichway.core.kernels.tree import Tree
from whichway.core.results import Direction, Estimate, Result, need_rows
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices._exclusion import Exclude, window
from whichway.indices.abilities import declare_cross_map

_NO_DISTANCE = 1e-15


@declare_cross_map(
    "SI1", "the similarity index H (Arnhold et al. 1999)", unit="log ratio", cost=0.6, batches=True
)
def si1(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    neighbours: int = 20,
    theiler: int = 0,
    exclude: Exclude = "self",
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> Result:
    """The similarity index H of Arnhold et al. (1999).

    The mean of ln(a / c). Here c is the mean squared distance from X_t to the X rows at the times
    of Y_t's `neighbours` nearest rows, and a is that to all other X rows.

    Parameters
    ----------
    neighbours
        How many nearest rows are taken.
    x, y, m, tau, theiler, exclude, standardise, seed, direction
        As in `whichway.indices`.

    Returns
    -------
    Result
        `xy` and `yx` as a log ratio.

    References
    ----------
    Arnhold et al. (1999), Physica D.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(1000, 0.6)  # x drives y
    >>> ww.indices.si1(x, y, m=2).net > 0
    True
    """

    def terms(states: Array, _: Array, crossed: Array, kept: Array | slice) -> Array:
        squares = ((states - states.mean(axis=1, keepdims=True)) ** 2).sum(axis=0)
        overall = (len(squares) * squares + squares.sum()) / (len(squares) - 1)
        return np.log(overall[kept] / crossed[kept])

    pair = Bivariate(x, y, standardise, seed, direction)
    return _similarity(pair, m, tau, neighbours, 1, window(theiler, exclude), terms, "log ratio")


@declare_cross_map(
    "SI2", "the similarity index E (Bhattacharya et al. 2003)", unit="1", cost=0.8, batches=True
)
def si2(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    neighbours: int = 20,
    theiler: int = 0,
    exclude: Exclude = "self",
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> Result:
    """The similarity index E of Bhattacharya et al. (2003).

    The mean of b / c, with c as in `si1`. For R `neighbours`, b is the mean squared distance from
    X_t to its own neighbours R + 1 to 2R.

    Parameters
    ----------
    neighbours
        How many nearest rows are taken.
    x, y, m, tau, theiler, exclude, standardise, seed, direction
        As in `whichway.indices`.

    Returns
    -------
    Result
        `xy` and `yx` as a ratio, with no unit.

    References
    ----------
    Bhattacharya et al. (2003), IEEE Transactions on Systems, Man, and Cybernetics B.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(1000, 0.6)  # x drives y
    >>> ww.indices.si2(x, y, m=2).net > 0
    True
    """

    def terms(_: Array, outer: Array, crossed: Array, kept: Array | slice) -> Array:
        return outer[kept] / crossed[kept]

    pair = Bivariate(x, y, standardise, seed, direction)
    return _similarity(pair, m, tau, neighbours, 2, window(theiler, exclude), terms, "1")


def _similarity(
    pair: Bivariate,
    m: int,
    tau: int,
    neighbours: int,
    shells: int,
    theiler: int,
    terms: Callable[[Array, Array, Array, Array | slice], Array],
    unit: str,
) -> Result:
    offsets = history("m", m, tau)
    inner = checks.whole("neighbours", neighbours)
    k = shells * inner

    def search(own: range, other: range) -> tuple[Array, Array, Iterator[Array]]:
        """One search in a series' states gives its own b, and the other's c for each surrogate."""
        rows = pair.embed((own, offsets), (other, offsets))
        need_rows(rows.n, k + 1 + 2 * max(theiler, 0))
        others = pair.for_each_x(rows, 1) if other == pair.x else rows.block(1)[None]
        tree, means = Tree(rows.block(0)), np.empty((1 + len(others), rows.n + WIDTH))
        search_in_parts(
            tree, k, rows.times, theiler, _mean_squares, tree.arrange(others), k, inner, means
        )
        outer, *crossed = (tree.restore(line[: rows.n]) for line in means)
        return rows.block(0), outer, iter(crossed)

    def value(states: Array, outer: Array, crossed: Array) -> Estimate:
        kept = crossed > _NO_DISTANCE
        summed = terms(states, outer, crossed, slice(None) if kept.all() else kept).sum()
        return Estimate(summed / len(crossed), len(crossed))

    def one_way(source: range, target: range) -> Estimate:
        crossed = next(pair.once(target.start, "search", lambda: search(target, source))[2])
        if shells > 1:
            return value(*search(source, target)[:2], crossed)
        return value(pair.embed((source, offsets), (target, offsets)).block(0), crossed, crossed)

    def estimate() -> list[Estimate]:
        found = pair.both(search)
        crossed = [next(one[2]) for one in (found if found[0] is not found[1] else found[:1])]
        return [value(*found[0][:2], crossed[-1]), value(*found[1][:2], crossed[0])]

    if pair.direction != "both":
        return pair.result(one_way, unit)
    return pair.joint_result(estimate, unit)


@inline
def _sum_up_to(squares: Array, size: int, bound: Lanes) -> Lanes:
    summed = splat(0.0)
    for c in range(size):
        square = load(squares, (c, 0))
        summed = where(square <= bound, summed + square, summed)
    return summed


@kernel
def _mean_squares(
    search: Search,
    pool: Pool,
    begin: int,
    end: int,
    others: Array,
    k: int,
    inner: int,
    means: Array,
) -> None:
    """Fill in mean squares for each point's k neighbours.

    `means[0]` is for those beyond the `inner` nearest. The other lines are for those nearest, in
    each of `others`.
    """
    members, squares, _ = pool
    for start in range(begin, end, WIDTH):
        (size, bound), beyond = find_nearest(search, pool, start), splat(0.0)
        if k > inner:
            beyond = _sum_up_to(squares, size, bound)
            size, bound = narrow(pool, size, inner, bound, True)
            beyond = (beyond - _sum_up_to(squares, size, bound)) / (k - inner)
        for c in range(size, size + 4):
            members[c] = start
            store(squares, (c, 0), np.nan)
        store(means, (0, start), beyond)
        for line in range(len(others)):
            other, summed = others[line], splat(0.0)
            for c in range(0, size, 4):
                places = members[c], members[c + 1], members[c + 2], members[c + 3]
                four = four_distances(search[0], other, start, other, places, len(other))
                summed = where(load(squares, (c, 0)) <= bound, summed + four[0], summed)
                summed = where(load(squares, (c + 1, 0)) <= bound, summed + four[1], summed)
                summed = where(load(squares, (c + 2, 0)) <= bound, summed + four[2], summed)
                summed = where(load(squares, (c + 3, 0)) <= bound, summed + four[3], summed)
            store(means, (1 + line, start), summed / inner)
