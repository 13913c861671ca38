"""Convergent cross mapping."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.results import Direction, Estimate, Result, Undefined, fields
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices._crossmap import CrossMap, Shape, signed_step
from whichway.indices._dimension import Dimensions, dimension_of
from whichway.indices._exclusion import Exclude, window
from whichway.indices.abilities import declare_cross_map

_CURVE_SIZES = 20


@dataclass(frozen=True)
class ChosenResult(Result):
    """A result with the dimension of each direction: y's own for `xy`, and x's for `yx`."""

    m_xy: int | None = None
    m_yx: int | None = None


@declare_cross_map(
    "CCM",
    "convergent cross mapping (Sugihara et al. 2012)",
    unit="correlation",
    cost=0.5,
    batches=True,
)
def ccm(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: Dimensions = 2,
    tau: int = 1,
    tolerance: float = 0.05,
    segments: int = 40,
    limit: Literal["full", "fit"] = "full",
    delay: int = 0,
    theiler: int = 0,
    exclude: Exclude = "self",
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> Result:
    """Convergent cross mapping (Sugihara et al. 2012).

    `xy` is the correlation ρ between x and its estimate from the neighbours of y's states, for a
    driver leaves its trace in what it drives. It is 0 unless ρ is positive and has converged.

    `xy` is no evidence of direction where the series are noisy, one follows the other closely, or
    both follow a season. If y is a noisy copy of white noise x three steps later, m = 5 gives an
    `xy` near 0 and a large `yx`: x's states hold y's value, and y's are too old to hold x's.
    `ccm_lags` shows which series comes first.

    Parameters
    ----------
    x, y, tau, theiler, exclude, standardise, seed, direction
        As in `whichway.indices`.
    m
        The embedding dimension, or a pair of x's and y's. "auto" gives each series the one that
        `simplex` finds for it, and adds `m_xy` (that of y) and `m_yx` to the result.
    tolerance, segments
        ρ has converged if it exceeds by `tolerance` its mean within `segments` random stretches of
        m + 2 rows.
    limit
        "full" takes ρ from the whole library. "fit" takes ρ∞ from a least-squares fit of
        ρ∞ − a·exp(−γL) to `ccm_curve` with `segments` draws (Mønster et al. 2017).
    delay
        Estimate the source this many steps before the target's latest sample; after it, if
        negative. The lag of Ye et al. (2015) is −`delay`.

    Returns
    -------
    Result
        `xy` and `yx` as correlations.

    References
    ----------
    Sugihara et al. (2012), Science.

    Ye et al. (2015), Scientific Reports.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(1000, 0.4)
    >>> found = ww.indices.ccm(x, y, m="auto", delay=1)
    >>> found.xy > found.yx, found.m_yx
    (True, 2)
    """
    pair = Bivariate(x, y, standardise, seed, direction)
    theiler, delay = window(theiler, exclude), signed_step("delay", delay)
    dimension = dimension_of(pair, m, tau, theiler)
    checks.real("tolerance", tolerance, zero=True)
    checks.whole("segments", segments)
    checks.choice("limit", limit, ("full", "fit"))
    if limit == "fit" and exclude == "first":
        raise ValueError('limit="fit" needs exclude="self": a row may be absent from a library')

    def estimate(source: range, target: range) -> Estimate:
        shape = Shape(dimension(target), tau, delay, theiler)
        cross = CrossMap(pair, shape, source, target)
        skill = cross.skill()
        if np.isnan(skill):
            raise Undefined("the source or its estimate is constant", cross.n)
        if limit == "fit":
            sizes = _default_sizes(shape.least_rows, cross.n)
            skill = _fitted_limit(sizes, _mean_skill(cross.curve(sizes, segments, seed)))
        converged = skill > 0 and skill - cross.shortest_skill(segments, seed) > tolerance
        return Estimate(skill if converged else 0.0, cross.n, detail=dimension(target))

    return pair.result(estimate, "correlation", ChosenResult if isinstance(m, str) else Result)


@dataclass(frozen=True)
class Curve:
    """Cross-map skill against library size: its mean and standard deviation over the draws.

    `m_xy` and `m_yx` are the dimensions of y's and of x's states.
    """

    sizes: Array
    xy: Array
    yx: Array
    xy_sd: Array
    yx_sd: Array
    n: int
    note: str
    m_xy: int | None = None
    m_yx: int | None = None


def ccm_curve(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: Dimensions = 2,
    tau: int = 1,
    sizes: Sequence[int] | None = None,
    draws: int = 40,
    delay: int = 0,
    theiler: int = 0,
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> Curve:
    """The signed skill ρ of `ccm` as its library grows.

    Parameters
    ----------
    x, y, m, tau, delay, theiler, standardise, seed, direction
        As in `ccm`.
    sizes
        Library sizes in rows; one above the rows there are stands for all of them. By default,
        twenty in geometric steps from the smallest possible to all.
    draws
        Random libraries for each size, drawn without replacement. Every row is estimated.

    Returns
    -------
    Curve
        The correlations `xy` and `yx` at each of `sizes`, which are in rows.

    References
    ----------
    Sugihara et al. (2012), Science.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(500, 0.4)
    >>> curve = ww.indices.ccm_curve(x, y, m="auto", sizes=[20, 400], draws=10)
    >>> bool(curve.xy[1] > curve.xy[0])
    True
    """
    pair = Bivariate(x, y, standardise, seed, direction)
    theiler, delay = window(theiler, "self"), signed_step("delay", delay)
    dimension = dimension_of(pair, m, tau, theiler)
    checks.whole("draws", draws)
    least = Shape(int(m) if isinstance(m, int | np.integer) else 1, tau, delay, theiler).least_rows
    asked = None if sizes is None else [checks.whole("sizes", size, least) for size in sizes]

    def laid_out(source: range, target: range) -> Estimate:
        cross = CrossMap(pair, Shape(dimension(target), tau, delay, theiler), source, target)
        return Estimate(0.0, cross.n, "", cross)

    maps = pair.estimates(laid_out)
    shapes = [way and way.detail and way.detail.shape for way in maps]
    least = max([least, *(shape.least_rows for shape in shapes if shape)])
    common = fields(maps[0], maps[1], "correlation")
    if common["note"]:
        used = np.array(asked or [], int)
    elif asked is None:
        used = _default_sizes(least, max(common["n"], least))
    else:
        used = np.clip(asked, least, max(common["n"], least)).astype(int)

    def trace(way: Estimate | None) -> tuple[Array, Array]:
        if way is None or common["note"]:
            return np.full(len(used), np.nan), np.full(len(used), np.nan)
        skills = way.detail.curve(np.where(used == common["n"], way.n, used), draws, seed)
        mean = _mean_skill(skills)
        return mean, np.sqrt(_mean_skill((skills - mean[:, None]) ** 2))

    (xy, xy_sd), (yx, yx_sd) = map(trace, maps)
    dimensions = (shape and len(shape.target) for shape in shapes)
    return Curve(used, xy, yx, xy_sd, yx_sd, common["n"], common["note"], *dimensions)


def _default_sizes(least: int, rows: int) -> Array:
    return np.unique(np.geomspace(least, rows, _CURVE_SIZES).round().astype(int))


def _mean_skill(skills: Array) -> Array:
    """The mean over draws. A library that gives a constant estimate has no skill."""
    return np.nan_to_num(skills).mean(axis=1)


def _fitted_limit(sizes: Array, skills: Array) -> float:
    """ρ∞ of the best fit, at most 1. For a given γ the fit is linear, so only γ is searched."""
    if len(sizes) < 3:
        return float(skills[-1])
    # A slower decay than this is a straight line over the data, whose limit could be anything.
    rates = np.geomspace(1 / sizes[-1], 2 / sizes[0], 2000)
    decays = np.exp(-rates[:, None] * sizes)
    centred = decays - decays.mean(axis=1, keepdims=True)
    products, squares = (centred * skills).sum(axis=1), (centred**2).sum(axis=1)
    best = np.argmax(products**2 / squares)
    return float(min(skills.mean() - products[best] / squares[best] * decays[best].mean(), 1.0))
