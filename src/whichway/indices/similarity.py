"""The similarity indices: how close a series' states are at the times of the other's neighbours."""

from collections.abc import Callable

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.embedding import history
from whichway.core.kernels.lanes import WIDTH, Lanes, load, splat, store, where
from whichway.core.kernels.metrics import distances
from whichway.core.kernels.nearest import Search, find_nearest, keep_nearest, search_in_parts
from whichway.core.kernels.tree import Tree
from whichway.core.results import Direction, Estimate, Result, need_rows
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices._exclusion import Exclude, window
from whichway.indices.abilities import declare_cross_map

_NO_DISTANCE = 1e-15


@declare_cross_map(
    "SI1", "the similarity index H (Arnhold et al. 1999)", unit="log ratio", cost=0.4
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
    of Y_t's `neighbours` nearest rows, and a is that to all other X rows. Shared options are
    described in `whichway.indices`.
    """

    def terms(states: Array, _: Array, crossed: Array, kept: Array) -> Array:
        squares = ((states - states.mean(axis=1, keepdims=True)) ** 2).sum(axis=0)
        overall = (len(squares) * squares + squares.sum()) / (len(squares) - 1)
        return np.log(overall[kept] / crossed[kept])

    pair = Bivariate(x, y, standardise, seed, direction)
    return _similarity(pair, m, tau, neighbours, 1, window(theiler, exclude), terms, "log ratio")


@declare_cross_map("SI2", "the similarity index E (Bhattacharya et al. 2003)", unit="1", cost=0.6)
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
    X_t to its own neighbours R + 1 to 2R. Shared options are described in `whichway.indices`.
    """

    def terms(_: Array, outer: Array, crossed: Array, kept: Array) -> Array:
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
    terms: Callable[[Array, Array, Array, Array], Array],
    unit: str,
) -> Result:
    offsets = history("m", m, tau)
    inner = checks.whole("neighbours", neighbours)
    k = shells * inner

    def search(own: range, other: range) -> tuple[Array, Array, Array]:
        """One search in a series' states gives its own b, and the other series' c."""
        rows = pair.embed((own, offsets), (other, offsets))
        need_rows(rows.n, k + 1 + 2 * max(theiler, 0))
        tree, (outer, crossed) = Tree(rows.block(0)), np.empty((2, rows.n + WIDTH))
        given = tree.arrange(rows.block(1)), k, inner, outer, crossed
        search_in_parts(tree, k, rows.times, theiler, _mean_squares, *given)
        return rows.block(0), tree.restore(outer[: rows.n]), tree.restore(crossed[: rows.n])

    def estimate() -> list[Estimate]:
        found, out = pair.both(search), []
        for (states, outer, _), (_, _, crossed) in zip(found, reversed(found), strict=True):
            value = terms(states, outer, crossed, crossed > _NO_DISTANCE).sum() / len(crossed)
            out.append(Estimate(value, len(crossed)))
        return out

    return pair.joint_result(estimate, unit)


@inline
def _sum_kept(squares: Array, size: int) -> Lanes:
    summed = splat(0.0)
    for c in range(size):
        square = load(squares, (c, 0))
        summed = where(square < np.inf, summed + square, summed)
    return summed


@kernel
def _mean_squares(
    search: Search,
    members: Array,
    squares: Array,
    begin: int,
    end: int,
    others: Array,
    k: int,
    inner: int,
    outer: Array,
    crossed: Array,
) -> None:
    """Fill in two mean squares for each point's k neighbours.

    `outer` is for those beyond the `inner` nearest; `crossed` is in `others`, for those nearest.
    """
    for start in range(begin, end, WIDTH):
        size, beyond, summed = find_nearest(search, members, squares, start), splat(0.0), splat(0.0)
        if k > inner:
            beyond = _sum_kept(squares, size)
            size = keep_nearest(members, squares, size, inner, 0)[0]
            beyond = (beyond - _sum_kept(squares, size)) / (k - inner)
        for c in range(size):
            square = distances(search[0], others, start, others, members[c], len(others))
            summed = where(load(squares, (c, 0)) < np.inf, summed + square, summed)
        store(outer, start, beyond)
        store(crossed, start, summed / inner)
