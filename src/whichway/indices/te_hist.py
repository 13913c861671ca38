"""Transfer entropy from a histogram."""

from typing import Literal, TypeAlias

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.embedding import FUTURE, SOURCE, TARGET, Lags, Rows
from whichway.core.kernels.binning import binned_information
from whichway.core.results import Direction, Estimate, Result, need_rows
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices.abilities import declare_transfer_entropy

Partition: TypeAlias = Literal["columns", "series"]

_MOST_BINS = 10_000


@declare_transfer_entropy("TE (H)", "transfer entropy (Schreiber 2000) from a histogram", cost=0.01)
def te_hist(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    bins: int = 8,
    partition: Partition = "columns",
    delay: int = 1,
    source_history: int | None = None,
    target_history: int | None = None,
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> Result:
    """Transfer entropy I(y⁺; X | Y) (Schreiber 2000) in nats, from a histogram.

    Parameters
    ----------
    x, y, m, tau, delay, source_history, target_history, standardise, seed, direction
        As in `whichway.indices`.
    bins
        How many equal cells there are from the minimum to the maximum.
    partition
        "columns" cuts each embedded column apart, and closes its last cell. "series" cuts each
        series once, as `numpy.digitize` would, which leaves the maximum in a cell of its own.

    Returns
    -------
    Result
        `xy` and `yx` in nats.

    References
    ----------
    Schreiber (2000), Physical Review Letters.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(2000, 0.4)
    >>> ww.indices.te_hist(x, y, m=2).net > 0
    True
    """
    pair = Bivariate(x, y, standardise, seed, direction)
    lags = Lags.of(m, tau, delay, source_history, target_history)
    cells = apply_partition(pair, bins, partition)
    return pair.result(lambda *way: binned(pair.rows(lags, *way), cells), "nats")


def apply_partition(pair: Bivariate, bins: int, partition: Partition) -> int:
    """Cut the pair's series now, if that is asked for. Returns the cells that a column needs."""
    bins = checks.whole("bins", bins, 2, _MOST_BINS)
    checks.choice("partition", partition, ("columns", "series"))
    if partition == "columns":
        return bins
    for values in pair.channels:
        seen = ~np.isnan(values)
        if seen.any():
            edges = np.linspace(values[seen].min(), values[seen].max(), bins + 1)
            values[seen] = np.digitize(values[seen], edges)
    # With this many, cutting the columns again keeps every two cell numbers apart.
    return bins + 1


def block_edges(rows: Rows) -> Array:
    """Where the future, the target's past and the source's past begin, and where the last ends."""
    starts = [rows.blocks[block].start for block in (FUTURE, TARGET, SOURCE)]
    return np.array([*starts, rows.blocks[SOURCE].stop])


def binned(rows: Rows, cells: int) -> Estimate:
    """The estimate for one direction."""
    need_rows(rows.n, 2)
    return Estimate(
        binned_information(rows.channels, rows.taps, rows.keep, rows.n, block_edges(rows), cells),
        rows.n,
    )
