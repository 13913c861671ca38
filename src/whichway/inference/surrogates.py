"""Stand-ins for a source series that keep its own structure and lose its tie to the target.

A scheme takes the source, as a list of trials with time on the first axis, and returns a function
that makes surrogate number i. A surrogate depends only on the seed and on i.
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
    lengths = np.array([len(trial) for trial in source])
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
        cuts = zip(source, steps[i], strict=True)
        return [np.concatenate([trial[-step:], trial[:-step]]) for trial, step in cuts]

    return make, len(steps)


def blocks(source: Trials, seed: int, length: int | None) -> Maker:
    """Each trial rotated, cut into blocks of `length` (an eighth by default), and reordered."""
    if length is not None:
        checks.whole("block", length, most=max(map(len, source)) // 2)

    def reorder(trial: Array, random: np.random.Generator) -> Array:
        size = length or max(len(trial) // 8, 1)
        times = (
            random.permutation(-(-len(trial) // size))[:, None] * size + np.arange(size)
        ).ravel()
        return trial.take(times[times < len(trial)] + random.integers(len(trial)), 0, mode="wrap")

    return _each_trial(source, seed, reorder)


def trials(source: Trials, seed: int) -> Maker:
    """The source's trials in another order, which keeps whatever is locked to their start."""
    if len(source) < 2 or len({len(trial) for trial in source}) > 1:
        raise ValueError('method="trials" needs two or more trials of equal length')
    return lambda i: [source[j] for j in np.random.default_rng([seed, i]).permutation(len(source))]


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
        return trial[times]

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
