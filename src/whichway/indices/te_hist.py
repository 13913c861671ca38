"""Transfer entropy from a histogram."""

import numpy as np

from whichway import checks
from whichway.embedding import FUTURE, SOURCE, TARGET, Lags, Rows
from whichway.indices._pair import Direction, Pair
from whichway.indices._result import Estimate, Result, need_rows
from whichway.kernels.binning import binned_information
from whichway.kernels.lanes import Array
from whichway.series import SeriesLike

MOST_BINS = 10_000


def te_hist(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    bins: int = 8,
    delay: int = 1,
    source_history: int | None = None,
    target_history: int | None = None,
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> Result:
    """Transfer entropy I(y⁺; X | Y) (Schreiber 2000) in nats, from a histogram.

    Shared options are described in `whichway.indices`.

    Parameters
    ----------
    bins
        Equal cells for each embedded column, from its minimum to its maximum.
    """
    pair = Pair(x, y, standardise, seed, direction)
    lags = Lags.of(m, tau, delay, source_history, target_history)
    bins = checks.whole("bins", bins, 2, MOST_BINS)
    return pair.result(lambda source, target: binned(pair.rows(lags, source, target), bins), "nats")


def block_edges(rows: Rows) -> Array:
    """Where the future, the target's past and the source's past begin, and where the last ends."""
    starts = [rows.blocks[block].start for block in (FUTURE, TARGET, SOURCE)]
    return np.array([*starts, rows.blocks[SOURCE].stop])


def binned(rows: Rows, bins: int) -> Estimate:
    """The estimate for one direction."""
    need_rows(rows.n, 2)
    return Estimate(binned_information(rows.columns, block_edges(rows), bins), rows.n)
