"""Transfer entropy between ordinal patterns."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.embedding import Block, Lags
from whichway.core.kernels.counting import SMALL_TABLE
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
    from whichway.core.kernels import ordinal

    pair = Bivariate(x, y, standardise, seed, direction, condition=condition, vectors=True)
    order = checks.whole("order", order, 2, _HIGHEST_ORDER)
    histories = source_history, target_history, condition_history
    lags = Lags.of(m, tau, delay, *histories, conditioned=bool(pair.condition))

    def estimate(source: range, target: range) -> Estimate:
        blocks, patterns, parts, shape = _layout(lags, order, tau, source, target, pair.condition)
        rows = pair.embed(*blocks)
        need_rows(rows.n, 2)
        given = rows.channels, rows.taps[patterns], rows.keep, rows.n
        if math.prod(shape) <= max(rows.n, SMALL_TABLE):
            return Estimate(ordinal.tabled_information(*given, shape), rows.n)
        return Estimate(ordinal.joined_information(*given, parts), rows.n)

    return pair.result(estimate, "nats")


@lru_cache(maxsize=64)
def _layout(
    lags: Lags, order: int, tau: int, source: range, target: range, condition: range
) -> tuple[list[Block], Array, Array, tuple[int, int, int]]:
    """The samples of a row, each pattern's places among them and its part, and the parts' sizes."""

    def ending_at(offsets: range) -> list[Sequence[int]]:
        return [range(last - (order - 1) * tau, last + 1, tau) for last in offsets]

    patterns = [
        (part, [(channel, offset) for offset in offsets])
        for part, series, spans in (
            (0, source, ending_at(lags.source)),
            (1, target, [[*range(-(order - 2) * tau, 1, tau), 1]]),
            (2, target, ending_at(lags.target)),
            (2, condition, ending_at(lags.condition)),
        )
        for offsets in spans
        for channel in series
    ]
    # As in every index, the source's next value must be there too.
    needed = [*(sample for _, one in patterns for sample in one), *((c, 1) for c in source)]
    samples = {sample: place for place, sample in enumerate(sorted(set(needed)))}
    blocks: list[Block] = [
        (range(channel, channel + 1), tuple(offset for _, offset in own))
        for channel, own in groupby(samples, key=lambda sample: sample[0])
    ]
    places = np.array([[samples[sample] for sample in one] for _, one in patterns])
    parts = np.array([part for part, _ in patterns])
    of_source, predicted, given = (math.factorial(order) ** int(n) for n in np.bincount(parts))
    return blocks, places, parts, (given, predicted, of_source)
