"""Cross-map skill against the lag between the two series."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from whichway.core.arrays import Array
from whichway.core.parallel import spread
from whichway.core.results import Direction, Estimate, Undefined, fields
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices._crossmap import CrossMap, Shape, signed_step
from whichway.indices._dimension import Dimensions, dimension_of
from whichway.indices._exclusion import window

_MOST_DELAYS = 10_001


@dataclass(frozen=True)
class LagCurve:
    """Cross-map skill at each delay.

    Attributes
    ----------
    delays, xy, yx
        `xy[i]` is the signed ρ of x, `delays[i]` steps before the state of y that estimates it.
        It is NaN where too few rows are left.
    best_xy, best_yx
        The delay with the most skill. None for a direction that is undefined or not asked for.
    m_xy, m_yx
        The dimensions of y's and of x's states.
    n
        The fewest rows behind any value.
    note
        Why a direction has no value at all; empty otherwise.
    """

    delays: Array
    xy: Array
    yx: Array
    best_xy: int | None
    best_yx: int | None
    m_xy: int | None
    m_yx: int | None
    n: int
    note: str


def ccm_lags(
    x: SeriesLike,
    y: SeriesLike,
    *,
    delays: Iterable[int] = range(-10, 11),
    m: Dimensions = "auto",
    tau: int = 1,
    theiler: int = 0,
    standardise: bool = True,
    direction: Direction = "both",
) -> LagCurve:
    """The skill ρ of `ccm` at delays of both signs (Ye et al. 2015), with all rows as the library.

    A cause comes before its trace, so if x drives y then `xy` peaks at a delay of 0 or more. A
    peak at a negative delay means that y's states foretell x, as they do if y drives x. A state
    spans (m − 1)·tau steps, and a peak can be as broad.

    Parameters
    ----------
    x, y, tau, theiler, standardise, direction
        As in `whichway.indices`.
    delays
        Steps by which the estimated sample comes before the state's latest. Ye et al. plot the
        lag, which is −delay.
    m
        As in `ccm`. "auto" gives each series the dimension that `simplex` finds for it.

    Returns
    -------
    LagCurve
        The correlations `xy` and `yx` at each of `delays`, which are in steps, and their peaks.

    References
    ----------
    Ye et al. (2015), Scientific Reports.

    Examples
    --------
    >>> import numpy as np, whichway as ww
    >>> x = np.random.default_rng(0).normal(size=503)
    >>> curve = ww.indices.ccm_lags(x[3:], x[:-3], m=1)  # y repeats x three steps later
    >>> curve.best_xy, curve.best_yx
    (3, -3)
    """
    pair = Bivariate(x, y, standardise, 0, direction)
    theiler, steps = window(theiler, "self"), checked_delays(delays)
    dimension = dimension_of(pair, m, tau, theiler)

    def trace(source: range, target: range) -> Estimate:
        size = dimension(target)

        def at(delay: int) -> Estimate:
            try:
                cross = CrossMap(pair, Shape(size, tau, delay, theiler), source, target)
            except Undefined as undefined:
                return undefined.estimate
            return Estimate(cross.skill(), cross.n, "the source or its estimate is constant")

        found = spread(at, steps.tolist(), rows=pair.length * len(steps))
        skills = np.array([one.value for one in found])
        if np.isnan(skills).all():
            return found[np.argmin(abs(steps))]
        rows = min(one.n for one in found if one.value == one.value)
        return Estimate(0.0, rows, "", (skills, int(steps[np.nanargmax(skills)]), size))

    ways = pair.estimates(trace)
    blank = [(np.full(len(steps), np.nan), None, None) for _ in ways]
    (xy, best_xy, m_xy), (yx, best_yx, m_yx) = (
        way.detail if way and way.detail else none for way, none in zip(ways, blank, strict=True)
    )
    common = fields(ways[0], ways[1], "correlation")
    return LagCurve(steps, xy, yx, best_xy, best_yx, m_xy, m_yx, common["n"], common["note"])


def checked_delays(delays: Iterable[int]) -> Array:
    """The distinct delays, in order."""
    given = list(islice(delays, _MOST_DELAYS + 1)) if isinstance(delays, Iterable) else []
    if not 0 < len(given) <= _MOST_DELAYS:
        raise ValueError(f"delays must list 1 to {_MOST_DELAYS:,} numbers, such as range(-8, 9)")
    return np.unique([signed_step("delays", delay) for delay in given])
