"""The similarity indices: how close a series' states are at the times of the other's neighbours."""

from collections.abc import Callable

import numpy as np

from whichway import checks
from whichway.compiled import kernel
from whichway.embedding import embed, history, step
from whichway.indices._pair import Direction, Pair
from whichway.indices._result import Estimate, Result, need_rows
from whichway.kernels.lanes import WIDTH, Array, first, load, splat, total, where
from whichway.kernels.nearest import keep_nearest, with_neighbours
from whichway.kernels.selection import scratch_size
from whichway.kernels.tree import Tree
from whichway.series import SeriesLike

_NO_DISTANCE = 1e-15


def si1(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    neighbours: int = 20,
    theiler: int = 0,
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

    pair = Pair(x, y, standardise, seed, direction)
    return _similarity(pair, m, tau, neighbours, 1, theiler, terms, "log ratio")


def si2(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    neighbours: int = 20,
    theiler: int = 0,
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

    pair = Pair(x, y, standardise, seed, direction)
    return _similarity(pair, m, tau, neighbours, 2, theiler, terms, "1")


def _similarity(
    pair: Pair,
    m: int,
    tau: int,
    neighbours: int,
    shells: int,
    theiler: int,
    terms: Callable[[Array, Array, Array, Array], Array],
    unit: str,
) -> Result:
    offsets, theiler = history("m", m, tau), step("theiler", theiler, 0)
    inner = checks.whole("neighbours", neighbours)
    k = shells * inner

    def search(own: Array, other: Array) -> tuple[Array, Array, Array]:
        """One search in a series' states gives its own b, and the other series' c."""
        rows = embed([(own, offsets), (other, offsets)], pair.ends)
        need_rows(rows.n, k + 1 + 2 * theiler)
        tree, others, (outer, crossed) = Tree(rows.block(0)), rows.block(1), np.empty((2, rows.n))
        with_neighbours(
            tree, tree, k, rows.times, theiler,
            lambda *found: _mean_squares(*found, k, inner, others, outer, crossed),
        )  # fmt: skip
        return rows.block(0), outer, crossed

    def estimate() -> list[Estimate]:
        found, out = pair.both(search), []
        for (states, outer, _), (_, _, crossed) in zip(found, reversed(found), strict=True):
            value = terms(states, outer, crossed, crossed > _NO_DISTANCE).sum() / len(crossed)
            out.append(Estimate(value, len(crossed)))
        return out

    return pair.joint_result(estimate, unit)


@kernel
def _mean_squares(
    rows: Array,
    neighbours: Array,
    squares: Array,
    k: int,
    inner: int,
    others: Array,
    outer: Array,
    crossed: Array,
) -> None:
    """For each row, over its k neighbours: the mean square of those beyond the `inner` nearest,
    and the mean squared distance in `others` at the times of those nearest."""
    scratch = np.empty(scratch_size(k))
    for i in range(len(rows)):
        row, near, square = rows[i], neighbours[i], squares[i]
        if k > inner:
            beyond = splat(0.0)
            for j in range(0, k, WIDTH):
                beyond = beyond + where(first(k - j), load(square, j), 0.0)
            keep_nearest(near, square, 0, k, inner, scratch)
            for j in range(0, inner, WIDTH):
                beyond = beyond - where(first(inner - j), load(square, j), 0.0)
            outer[row] = total(beyond) / (k - inner)
        summed = 0.0
        for axis in range(len(others)):
            line, centre = others[axis], others[axis, row]
            for j in range(inner):
                summed += (line[np.uintp(near[j])] - centre) ** 2
        crossed[row] = summed / inner
