"""Transfer entropy between ordinal patterns."""

from collections.abc import Sequence

import numpy as np

from whichway.core import checks
from whichway.core.embedding import Lags
from whichway.core.results import Direction, Estimate, Result, need_rows
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices.abilities import declare

# The number of patterns, 12!, must fit in 32 bits.
_HIGHEST_ORDER = 12


# It has no estimand: the patterns' transfer entropy is not that of the series.
@declare(
    "TE (ordinal)",
    "symbolic transfer entropy (Staniek and Lehnertz 2008)",
    unit="nats",
    cost=0.02,
    vectors=True,
)
def te_ordinal(
    x: SeriesLike,
    y: SeriesLike,
    *,
    order: int = 3,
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
) -> Result:
    """Symbolic transfer entropy (Staniek and Lehnertz 2008), in nats.

    Each sample is replaced by the order of the `order` samples that end with it, so no increasing
    change of scale alters the result. Of equal samples, the earlier counts as the lower. The
    series may be vector-valued.

    Parameters
    ----------
    x, y, tau, delay, standardise, seed, direction
        As in `whichway.indices`.
    order
        Samples in a pattern, from 2 to 12. They are `tau` steps apart. The predicted pattern is
        that of the target's next value and its latest `order` − 1 samples.
    m, source_history, target_history
        These count patterns, which are `tau` steps apart too.
    condition, condition_history
        Further series whose past patterns are given, along with the target's.

    Returns
    -------
    Result
        `xy` and `yx` in nats.

    References
    ----------
    Staniek and Lehnertz (2008), Physical Review Letters.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(2000, 0.4)
    >>> ww.indices.te_ordinal(x, y, order=3).net > 0
    True
    """
    from whichway.core.kernels.ordinal import ordinal_information

    pair = Bivariate(x, y, standardise, seed, direction, condition=condition, vectors=True)
    order = checks.whole("order", order, 2, _HIGHEST_ORDER)
    histories = source_history, target_history, condition_history
    lags = Lags.of(m, tau, delay, *histories, conditioned=bool(pair.condition))
    predicted = [*range(-(order - 2) * tau, 1, tau), 1]

    def ending_at(offsets: Sequence[int]) -> list[Sequence[int]]:
        return [range(last - (order - 1) * tau, last + 1, tau) for last in offsets]

    def estimate(source: range, target: range) -> Estimate:
        patterns = [
            (part, range(channel, channel + 1), offsets)
            for part, series, spans in (
                (0, target, [predicted]),
                (1, target, ending_at(lags.target)),
                (1, pair.condition, ending_at(lags.condition)),
                (2, source, ending_at(lags.source)),
            )
            for offsets in spans
            for channel in series
        ]
        # As in every index, the source's next value must be there too.
        rows = pair.embed(*(pattern[1:] for pattern in patterns), (source, [1]))
        need_rows(rows.n, 2)
        taps = rows.taps[: len(patterns) * order].reshape(-1, order, 2)
        parts = np.array([pattern[0] for pattern in patterns])
        return Estimate(ordinal_information(rows.channels, taps, parts, rows.keep, rows.n), rows.n)

    return pair.result(estimate, "nats")
