"""Effective transfer entropy: the histogram estimate less its small-sample bias."""

import functools
from collections.abc import Iterator

import numpy as np

from whichway import checks
from whichway.compiled import kernel
from whichway.embedding import Lags, complete
from whichway.indices._pair import Direction, Pair
from whichway.indices._result import Estimate, Result, Undefined
from whichway.indices.te_hist import Partition, apply_partition, binned, block_edges
from whichway.kernels.binning import binned_information
from whichway.kernels.lanes import Array
from whichway.series import SeriesLike

# Drawing costs more than counting, and a sweep draws the same for every pair: keep the last,
# up to this many.
_KEPT_DRAWS = 10_000_000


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

    `te_hist` less its mean over reorderings of the source. Shared options are described in
    `whichway.indices`, and `bins` and `partition` in `te_hist`.

    Parameters
    ----------
    shuffles
        The number of reorderings. The same ones serve both directions.
    replace
        Draw the source's samples with replacement, instead of permuting them.
    """
    pair = Pair(x, y, standardise, seed, direction)
    lags = Lags.of(m, tau, delay, source_history, target_history)
    bins = apply_partition(pair, bins, partition)
    draws = pair.length, checks.whole("shuffles", shuffles), checks.flag("replace", replace), seed
    kept = _all_draws(*draws) if pair.length * shuffles <= _KEPT_DRAWS else None

    def estimate(source: range, target: range) -> Estimate:
        rows = pair.rows(lags, source, target)
        observed, channels = binned(rows, bins), pair.channels.copy()
        given = channels, source.start, rows.taps, pair.ends, block_edges(rows), bins
        batches = _draws(*draws) if kept is None else [kept]
        bias = sum(_shuffled(pair.values(source)[0], batch, *given) for batch in batches)
        if np.isnan(bias):
            raise Undefined("too few complete rows once the source is shuffled", rows.n)
        return Estimate(observed.value - bias / shuffles, rows.n)

    return pair.result(estimate, "nats")


def _draws(length: int, shuffles: int, replace: bool, seed: int) -> Iterator[Array]:
    random = np.random.RandomState(seed)
    for _ in range(shuffles):
        draw = random.randint(length, size=length) if replace else random.permutation(length)
        yield draw.astype(np.uint32)[None]


@functools.lru_cache(maxsize=1)
def _all_draws(length: int, shuffles: int, replace: bool, seed: int) -> Array:
    return np.concatenate(list(_draws(length, shuffles, replace, seed)))


@kernel
def _shuffled(
    source: Array,
    draws: Array,
    channels: Array,
    channel: int,
    taps: Array,
    ends: Array,
    edges: Array,
    bins: int,
) -> float:
    """The sum of the estimates with each draw of the source, written over its `channel`."""
    total, shuffled = 0.0, channels[channel]
    for draw in range(len(draws)):
        for t in range(len(source)):
            shuffled[t] = source[draws[draw, t]]
        keep, rows = complete(channels, taps, ends)
        total += binned_information(channels, taps, keep, rows, edges, bins) if rows else np.nan
    return total
