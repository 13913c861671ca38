"""Effective transfer entropy: the histogram estimate less its small-sample bias."""

import functools

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.embedding import Lags, complete
from whichway.core.kernels.binning import binned_information
from whichway.core.kernels.shuffle import shuffle
from whichway.core.results import Direction, Estimate, Result, Undefined
from whichway.core.series import SeriesLike
from whichway.indices._bivariate import Bivariate
from whichway.indices.abilities import declare_transfer_entropy
from whichway.indices.te_hist import Partition, apply_partition, binned, block_edges


@declare_transfer_entropy(
    "ETE (H)", "effective transfer entropy (Marschinski and Kantz 2002)", cost=0.2
)
def ete_hist(
    x: SeriesLike,
    y: SeriesLike,
    *,
    m: int = 1,
    tau: int = 1,
    bins: int = 8,
    partition: Partition = "columns",
    shuffles: int = 10,
    replace: bool = False,
    delay: int = 1,
    source_history: int | None = None,
    target_history: int | None = None,
    standardise: bool = True,
    seed: int = 0,
    direction: Direction = "both",
) -> Result:
    """Effective transfer entropy (Marschinski and Kantz 2002), in nats.

    `te_hist` less its mean over reorderings of the source.

    Parameters
    ----------
    shuffles
        The number of reorderings. The same ones serve both directions.
    replace
        Draw the source's samples with replacement, instead of permuting them.
    bins, partition
        As in `te_hist`.
    x, y, m, tau, delay, source_history, target_history, standardise, seed, direction
        As in `whichway.indices`.

    Returns
    -------
    Result
        `xy` and `yx` in nats.

    References
    ----------
    Marschinski and Kantz (2002), European Physical Journal B.

    Examples
    --------
    >>> import whichway as ww
    >>> x, y = ww.systems.henon_uni(1000, 0.4)  # x drives y
    >>> ww.indices.ete_hist(x, y).net > 0
    True
    """
    pair = Bivariate(x, y, standardise, seed, direction)
    lags = Lags.of(m, tau, delay, source_history, target_history)
    bins = apply_partition(pair, bins, partition)
    checks.whole("shuffles", shuffles)
    if checks.flag("replace", replace):
        draws, keys = _resamples(pair.length, shuffles, seed), np.empty(0, np.int64)
    else:
        draws, keys = (
            np.empty((0, 0), np.uint32),
            np.random.default_rng(seed).integers(2**63, size=shuffles),
        )

    def estimate(source: range, target: range) -> Estimate:
        rows = pair.rows(lags, source, target)
        observed, channels = binned(rows, bins), pair.channels.copy()
        given = channels, source.start, rows.taps, pair.ends, block_edges(rows), bins
        bias = _shuffled(pair.values(source)[0], draws, keys, *given) / shuffles
        if np.isnan(bias):
            raise Undefined("too few complete rows once the source is shuffled", rows.n)
        return Estimate(observed.value - bias, rows.n)

    return pair.result(estimate, "nats")


@functools.lru_cache(maxsize=1)
def _resamples(length: int, shuffles: int, seed: int) -> Array:
    # These cost more to draw than to use, and a sweep draws the same for every pair.
    return np.random.RandomState(seed).randint(
        max(length, 1), size=(shuffles, length), dtype=np.uint32
    )


@kernel
def _shuffled(
    source: Array,
    draws: Array,
    keys: Array,
    channels: Array,
    channel: int,
    taps: Array,
    ends: Array,
    edges: Array,
    bins: int,
) -> float:
    """Sum the estimates with the source's `channel` resampled by `draws`, or permuted by `keys`."""
    total, shuffled = 0.0, channels[channel]
    for turn in range(max(len(draws), len(keys))):
        if len(keys):
            shuffle(source, keys[turn], shuffled)
        else:
            for t in range(len(source)):
                shuffled[t] = source[draws[turn, t]]
        keep, rows = complete(channels, taps, ends)
        total += binned_information(channels, taps, keep, rows, edges, bins) if rows else np.nan
    return total
