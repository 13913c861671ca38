"""Linear Granger causality and its F test."""

import math
from dataclasses import dataclass

import numpy as np

from whichway.core.arrays import Array
from whichway.core.embedding import CONDITION, FUTURE, SOURCE, Lags, Rows
from whichway.core.kernels.regression import embedded_products, residuals
from whichway.core.results import Direction, Estimate, Result, Undefined, need_rows
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices.abilities import declare


@dataclass(frozen=True)
class FTest:
    """The F test that the source's coefficients are all zero.

    For a target of several channels it is Rao's approximation to Wilks' lambda, whose second
    degrees of freedom need not be whole.
    """

    f: float
    df: tuple[int, float]

    @property
    def p(self) -> float:
        """The p-value, which assumes a linear model with independent Gaussian errors."""
        from scipy.special import fdtrc  # Slow to import, and seldom needed.

        return float(fdtrc(*self.df, self.f)) if self.df[0] else 1.0


@dataclass(frozen=True)
class GrangerResult(Result):
    """A result with the F test for each direction that has a value."""

    test_xy: FTest | None = None
    test_yx: FTest | None = None


@declare(
    "Linear GC",
    "linear Granger causality (Granger 1969)",
    unit="log ratio",
    cost=0.02,
    vectors=True,
)
def granger(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    delay: int = 1,
    source_history: int | None = None,
    target_history: int | None = None,
    condition: SeriesLike | None = None,
    condition_history: int | None = None,
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> GrangerResult:
    """Linear Granger causality (Granger 1969): ln of residual variance without over with X.

    For vector-valued series the variances are determinants of residual covariances (Geweke 1982).
    For Gaussian series it is twice the transfer entropy.

    Parameters
    ----------
    condition, condition_history
        As in `te_ksg`.
    x, y, m, tau, delay, source_history, target_history, standardise, seed, direction
        As in `whichway.indices`.

    Returns
    -------
    GrangerResult
        `xy` and `yx` as a log ratio, with their F tests.

    References
    ----------
    Granger (1969), Econometrica.
    Geweke (1982), Journal of the American Statistical Association.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(1000, 0.4)  # x drives y
    >>> ww.indices.granger(x, y, m=2).net > 0
    True
    """
    pair = Bivariate(x, y, standardise, seed, direction, condition=condition, vectors=True)
    histories = source_history, target_history, condition_history
    lags = Lags.of(m, tau, delay, *histories, conditioned=bool(pair.condition))

    def estimate(source: range, target: range) -> Estimate:
        rows = pair.rows(lags, source, target)
        size = rows.blocks[SOURCE].stop
        need_rows(rows.n, size + 1)
        gram = embedded_products(rows.channels, rows.taps[:size], rows.keep)
        if len(target) > 1:
            return _of_channels(gram, rows)
        fits = residuals(gram, np.array([size, *range(1, size), 0]))
        (without, rank), (with_source, full) = fits[rows.blocks[CONDITION].stop - 1], fits[-1]
        if with_source == 0:
            raise _exact("the target", bool(without), rows.n)
        df = int(full - rank), int(rows.n - full)
        f = (without - with_source) / max(df[0], 1) / (with_source / df[1])
        value = np.log(without / sum(df) / (with_source / df[1]))
        return Estimate(value, rows.n, detail=FTest(float(f), df))

    return pair.result(estimate, "log ratio", GrangerResult)


def _of_channels(gram: Array, rows: Rows) -> Estimate:
    """The index for a target of several channels; the constant is the last column of `gram`."""
    own = [len(gram) - 1, *range(rows.blocks[FUTURE].stop, rows.blocks[CONDITION].stop)]
    # A channel that the target's past and its other channels fix has nothing left to explain.
    free, rank, without = _log_determinant(gram, own, [*rows.blocks[FUTURE]])
    if not free:
        raise _exact("the target", False, rows.n)
    still_free, full, with_source = _log_determinant(gram, [*own, *rows.blocks[SOURCE]], free)
    if still_free != free:
        raise _exact("part of the target", True, rows.n)
    p, q, left = len(free), full - rank, rows.n - full
    value = without - with_source + p * math.log(left / (left + q))
    return Estimate(value, rows.n, detail=_rao(without - with_source, p, q, left))


def _log_determinant(
    gram: Array, given: list[int], future: list[int]
) -> tuple[list[int], int, float]:
    """Regress the columns `future` on `given`.

    Returns those with independent residuals, the rank of `given`, and the log determinant of their
    residual products: by the chain rule, the sum of each one's log residual after those before it.
    """
    order = np.array([*given, *future, future[0]])
    ranks = residuals(gram, order)[len(given) - 1 :, 1]
    free = [column for column, adds in zip(future, np.diff(ranks), strict=True) if adds]
    squares = [residuals(gram, np.array(given + free[: i + 1]))[-1, 0] for i in range(len(free))]
    return free, int(ranks[0]), float(np.log(squares).sum())


def _rao(log_ratio: float, p: int, q: int, left: int) -> FTest:
    """The test for `p` responses, `q` added regressors and `left` residual degrees of freedom."""
    if q == 0:
        return FTest(0.0, (0, left))
    power = math.sqrt((p * p * q * q - 4) / (p * p + q * q - 5)) if p * q > 2 else 1.0
    df = p * q, (left - (p - q + 1) / 2) * power - (p * q - 2) / 2
    return FTest(math.expm1(log_ratio / power) * df[1] / df[0], df)


def _exact(what: str, needs_source: bool, n: int) -> Undefined:
    whose = "the source's past" if needs_source else "its own past"
    return Undefined(f"{what} is an exact linear function of {whose}", n)
