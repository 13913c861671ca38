"""Effective transfer entropy: the histogram estimate less its small-sample bias."""

import functools
from collections.abc import Iterable, Iterator

import numpy as np

from whichway import checks
from whichway.compiled import kernel
from whichway.embedding import Lags, complete_rows, layout
from whichway.indices._pair import Direction, Pair
from whichway.indices._result import Estimate, Result, Undefined
from whichway.indices.te_hist import Partition, apply_partition, binned, block_edges
from whichway.kernels.binning import binned_information
from whichway.kernels.lanes import Array
from whichway.series import SeriesLike

# Drawing costs more than counting, and a sweep draws the same for every pair: keep small draws.
_KEPT_DRAWS = 2_000_000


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

    def estimate(source: Array, target: Array) -> Estimate:
        rows = pair.rows(lags, source, target)
        observed, edges = binned(rows, bins), block_edges(rows)
        channels, taps, _ = layout(lags.blocks(source, target))
        batches: Iterable[Array]
        batches = [_all_draws(*draws)] if pair.length * shuffles <= _KEPT_DRAWS else _draws(*draws)
        bias = sum(
            _shuffled(source[0], batch, channels, taps, pair.ends, edges, bins) for batch in batches
        )
        if np.isnan(bias):
            raise Undefined("too few complete rows once the source is shuffled", rows.n)
        return Estimate(observed.value - bias / shuffles, rows.n)

    return pair.result(estimate, "nats")


def _draws(length: int, shuffles: int, replace: bool, seed: int) -> Iterator[Array]:
    random = np.random.RandomState(seed)
    for _ in range(shuffles):
        yield (random.randint(length, size=length) if replace else random.permutation(length))[None]


@functools.lru_cache(maxsize=1)
def _all_draws(length: int, shuffles: int, replace: bool, seed: int) -> Array:
    return np.concatenate(list(_draws(length, shuffles, replace, seed)))


@kernel
def _shuffled(
    source: Array, draws: Array, channels: Array, taps: Array, ends: Array, edges: Array, bins: int
) -> float:
    """The sum of the estimates with each draw of the source, which is the last of `channels`."""
    total, shuffled = 0.0, channels[-1]
    for draw in range(len(draws)):
        for t in range(len(source)):
            shuffled[t] = source[np.uintp(draws[draw, t])]
        columns, samples = complete_rows(channels, taps, ends)
        total += binned_information(columns, edges, bins) if len(samples) else np.nan
    return total
