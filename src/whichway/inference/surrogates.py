"""Stand-ins for a source series that keep its own structure and lose its tie to the target.

A scheme takes the source, as a list of trials with time on the first axis, and returns a function
that makes surrogate number i. A surrogate depends only on the seed and on i.

Values move, and gaps stay where they are. An index's bias and spread depend on its number of rows,
so a surrogate must leave it the same rows as the source does.
"""

from collections.abc import Callable

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array

Trials = list[Array]
Maker = Callable[[int], Trials]

_IAAFT_ROUNDS = 100


def shifts(source: Trials, count: int, seed: int, min_shift: int | None) -> tuple[Maker, int]:
    """Circular shifts of each trial. Also returns `count`, or the distinct shifts if fewer."""
    closed, reopened = _closed(source)
    lengths = np.array([len(trial) for trial in closed])
    # A shift of a few steps is only another delay of the real source.
    least = (
        np.clip(lengths // 20, 1, 10) if min_shift is None else checks.whole("min_shift", min_shift)
    )
    choices, random = np.maximum(lengths - 2 * least + 1, 0), np.random.default_rng(seed)
    if len(source) == 1:
        steps = least + random.choice(choices[0], (min(count, choices[0]), 1), replace=False)
    else:
        steps = least + random.integers(np.maximum(choices, 1), size=(count, len(source)))

    def make(i: int) -> Trials:
        cuts = zip(closed, steps[i], strict=True)
        return reopened([np.concatenate([trial[-step:], trial[:-step]]) for trial, step in cuts])

    return make, len(steps)


def blocks(source: Trials, seed: int, length: int | None) -> Maker:
    """Each trial rotated, cut into blocks of `length` (an eighth by default), and reordered."""
    closed, reopened = _closed(source)
    if length is not None:
        checks.whole("block", length, most=max(map(len, closed)) // 2)

    def reorder(trial: Array, random: np.random.Generator) -> Array:
        size = length or max(len(trial) // 8, 1)
        times = (
            random.permutation(-(-len(trial) // size))[:, None] * size + np.arange(size)
        ).ravel()
        return trial.take(times[times < len(trial)] + random.integers(len(trial)), 0, mode="wrap")

    make = _each_trial(closed, seed, reorder)
    return lambda i: reopened(make(i))


def trials(source: Trials, seed: int) -> Maker:
    """The source's trials in another order, which keeps whatever is locked to their start."""
    if len(source) < 2 or len({len(trial) for trial in source}) > 1:
        raise ValueError('method="trials" needs two or more trials of equal length')
    joined, count = np.concatenate(source), len(source)
    gaps = missing(joined)
    gapped, times = gaps.any(), np.arange(len(joined)).reshape(count, -1)

    def make(i: int) -> Trials:
        order = np.random.default_rng([seed, i]).permutation(count)
        if not gapped:
            return [source[j] for j in order]
        return np.split(joined[_around(gaps, times[order].ravel())], count)

    return make


def seasonal(source: Trials, seed: int, period: int | None) -> Maker:
    """Whole cycles of `period` steps in another order, which keeps the season in phase."""
    if period is None:
        raise ValueError('method="seasonal" needs period, the length of the season in steps')
    checks.whole("period", period, 2, max(map(len, source)) // 3)

    def reorder(trial: Array, random: np.random.Generator) -> Array:
        cycles, times = len(trial) // period, np.arange(len(trial))
        times[: cycles * period] = (
            random.permutation(cycles)[:, None] * period + times[:period]
        ).ravel()
        return trial[_around(missing(trial), times)]

    return _each_trial(source, seed, reorder)


def iaaft(source: Trials, seed: int) -> Maker:
    """The same values with nearly the same spectrum (Schreiber and Schmitz 1996). Gaps stay put."""
    if source[0].ndim > 1:
        raise ValueError('method="iaaft" takes a source with one channel')

    def scramble(trial: Array, random: np.random.Generator) -> Array:
        seen = np.flatnonzero(~np.isnan(trial))
        if len(seen) < 2:
            return trial
        filled = np.interp(np.arange(len(trial)), seen, trial[seen])
        amplitudes, current, order = abs(np.fft.rfft(filled)), random.permutation(filled), None
        values = np.sort(filled)
        for _ in range(_IAAFT_ROUNDS):
            phases = np.exp(1j * np.angle(np.fft.rfft(current)))
            before, order = order, np.argsort(np.fft.irfft(amplitudes * phases, len(trial)))
            current[order] = values
            if before is not None and np.array_equal(order, before):
                break
        out = trial.copy()
        out[seen[np.argsort(current[seen])]] = np.sort(trial[seen])
        return out

    return _each_trial(source, seed, scramble)


def missing(trial: Array) -> Array:
    """The times at which any channel is NaN."""
    gaps = np.isnan(trial)
    return gaps if trial.ndim == 1 else np.asarray(gaps.any(axis=1))


def with_gaps(surrogate: Trials, source: Trials) -> Trials | None:
    """A user's surrogate with the source's gaps, or None if it lacks a value that those leave."""
    if [trial.shape for trial in surrogate] != [trial.shape for trial in source]:
        return None
    pairs = list(zip(surrogate, source, strict=True))
    if any((missing(made) & ~missing(real)).any() for made, real in pairs):
        return None
    return [np.where(np.isnan(real), np.nan, made) for made, real in pairs]


def _closed(source: Trials) -> tuple[Trials, Callable[[Trials], Trials]]:
    """The trials with their gaps closed, and a function that opens the same gaps in others."""
    seen = [~missing(trial) for trial in source]
    if all(times.all() for times in seen):
        return source, lambda made: made

    def reopened(made: Trials) -> Trials:
        out = [trial.copy() for trial in source]
        for trial, times, values in zip(out, seen, made, strict=True):
            trial[times] = values
        return out

    return [trial[times] for trial, times in zip(source, seen, strict=True)], reopened


def _around(gaps: Array, donors: Array) -> Array:
    """The permutation `donors`, applied again wherever it brings a gap to a time that has none.

    Closing the gaps would put the values out of phase. This keeps whatever phase `donors` keeps.
    """
    if not gaps.any():
        return donors
    out = np.where(gaps, np.arange(len(gaps)), donors)
    waiting = np.flatnonzero(~gaps)
    while len(waiting := waiting[gaps[out[waiting]]]):
        out[waiting] = donors[out[waiting]]
    return out


def _each_trial(
    source: Trials, seed: int, change: Callable[[Array, np.random.Generator], Array]
) -> Maker:
    def make(i: int) -> Trials:
        random = np.random.default_rng([seed, i])
        return [change(trial, random) if len(trial) else trial for trial in source]

    return make


def memory(values: Array) -> int:
    """The first lag at which the autocorrelation is below 1/e."""
    centred = np.nan_to_num(values - np.nanmean(values))
    products = np.fft.irfft(abs(np.fft.rfft(centred, 2 * len(values))) ** 2)[: len(values)]
    return int(np.argmax(products < products[0] / np.e))
