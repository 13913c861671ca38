"""The embedding dimension of a series, chosen by simplex projection."""

from dataclasses import dataclass

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.embedding import step, trial_of
from whichway.core.kernels.crossmap import correlation
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices._crossmap import CrossMap, Shape

MAX_M = 10
_HIGHEST_M = 100
# Up to here, comparing all pairs once for every m is quicker than a tree for each.
_MOST_PAIRED_ROWS = 20_000


@dataclass(frozen=True)
class Simplex:
    """How well a series predicts itself in each embedding dimension.

    Attributes
    ----------
    m
        The dimension with the most skill, or 0 if none has any that is defined.
    dimensions, skill, rows
        For each dimension from 1 up: the correlation of forecast and truth, and the rows used.
    note
        Why no dimension was chosen; empty otherwise.
    """

    m: int
    dimensions: Array
    skill: Array
    rows: Array
    note: str = ""


def simplex(
    x: SeriesLike, *, max_m: int = MAX_M, tau: int = 1, horizon: int = 1, theiler: int = 0
) -> Simplex:
    """Choose the embedding dimension by simplex projection (Sugihara and May 1990).

    Each row's future is estimated from those of its m + 1 nearest other rows, with weights
    exp(−d / d₁). Each dimension uses all the rows that it can. One that keeps under half of the
    first's is not chosen, as a few rows can show any skill by chance.

    Parameters
    ----------
    x
        A series, with NaN for missing samples, or a list of trials.
    max_m
        The highest dimension to try, at most 100.
    tau, horizon
        Steps between the samples of a state, and from its latest sample to the predicted one.
    theiler
        Rows this few steps apart, or fewer, are never neighbours.

    Returns
    -------
    Simplex
        The chosen `m`, and each dimension's `skill` as a correlation.

    References
    ----------
    Sugihara and May (1990), Nature.

    Examples
    --------
    >>> import whichway as ww
    >>> x, _ = ww.systems.henon_uni(500, 0.0)
    >>> found = ww.indices.simplex(x)
    >>> found.m, found.skill.round(1)[:2]
    (2, array([0.9, 1. ]))
    """
    pair = Bivariate(x, x, True, 0, "both")
    return by_dimension(pair, pair.x, max_m, tau, horizon, theiler)


def by_dimension(
    pair: Bivariate,
    series: range,
    max_m: int,
    tau: int,
    horizon: int,
    theiler: int,
    trees: bool = False,
) -> Simplex:
    """`simplex` for one series of a pair. With `trees`, it compiles nothing that `ccm` does not."""
    dimensions = np.arange(1, checks.whole("max_m", max_m, most=_HIGHEST_M) + 1)
    tau, horizon, theiler = step("tau", tau), step("horizon", horizon), step("theiler", theiler, 0)
    rows = pair.embed((series, [0, horizon]))
    values, truth = pair.values(series)[0], rows.columns[1]

    samples = rows.samples - tau * (dimensions[:, None] - 1)
    starts = np.append(0, pair.ends)[trial_of(rows.samples, pair.ends)]
    states = values[np.maximum(samples, 0)]
    complete = np.logical_and.accumulate((samples >= starts) & (states == states))
    counts = complete.sum(axis=1)
    usable = int(np.count_nonzero(counts >= dimensions + 2 + 2 * theiler))

    skill = np.full(len(dimensions), np.nan)
    if usable and rows.n <= _MOST_PAIRED_ROWS and not trees:
        from whichway.core.kernels.simplex import forecasts

        known = np.where(complete[:usable], states[:usable], np.inf)
        for i, guesses in enumerate(forecasts(known, rows.times, truth, theiler)):
            skill[i] = correlation(guesses[complete[i]], truth[complete[i]])
    else:
        for i in range(usable):
            shape = Shape(i + 1, tau, -horizon, theiler, whole_source=False)
            skill[i] = CrossMap(pair, shape, series, series).skill()

    eligible = (2 * counts >= rows.n) & (skill == skill)
    if not eligible.any():
        few = f"too few complete rows: at least {3 + 2 * theiler} are needed"
        note = "the series or its forecast is constant" if usable else few
        return Simplex(0, dimensions, skill, counts, note)
    # Of skills that differ by rounding alone, as a cycle's do, the lowest dimension has it.
    best = eligible & (skill >= skill[eligible].max() - 1e-12)
    return Simplex(int(best.argmax()) + 1, dimensions, skill, counts)
