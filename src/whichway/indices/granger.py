"""Linear Granger causality and its F test."""

from dataclasses import dataclass

import numpy as np

from whichway.embedding import CONDITION, SOURCE, Lags
from whichway.indices._pair import Direction, Pair
from whichway.indices._result import Estimate, Result, Undefined, fields, need_rows
from whichway.kernels.regression import embedded_products, residuals
from whichway.series import SeriesLike


@dataclass(frozen=True)
class FTest:
    """The F test that the source's coefficients are all zero."""

    f: float
    df: tuple[int, int]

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

    For Gaussian series it is twice the transfer entropy. Shared options are described in
    `whichway.indices`, and `condition` in `te_ksg`.
    """
    pair = Pair(x, y, standardise, seed, direction, condition=condition)
    lags = Lags.of(
        m,
        tau,
        delay,
        source_history,
        target_history,
        condition_history,
        conditioned=bool(pair.condition),
    )

    def estimate(source: range, target: range) -> Estimate:
        rows = pair.rows(lags, source, target)
        size = rows.blocks[SOURCE].stop
        need_rows(rows.n, size + 1)
        gram = embedded_products(rows.channels, rows.taps[:size], rows.keep)
        fits = residuals(gram, np.array([size, *range(1, size), 0]))
        (without, rank), (with_source, full) = fits[rows.blocks[CONDITION].stop - 1], fits[-1]
        if with_source == 0:
            whose = "the source's past" if without else "its own past"
            raise Undefined(f"the target is an exact linear function of {whose}", rows.n)
        df = int(full - rank), int(rows.n - full)
        f = (without - with_source) / max(df[0], 1) / (with_source / df[1])
        value = np.log(without / sum(df) / (with_source / df[1]))
        return Estimate(value, rows.n, detail=FTest(float(f), df))

    xy, yx = pair.estimates(estimate)
    test_xy, test_yx = (None if one is None else one.detail for one in (xy, yx))
    return GrangerResult(**fields(xy, yx, "log ratio"), test_xy=test_xy, test_yx=test_yx)
