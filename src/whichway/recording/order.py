"""Whether a column's values behave like times."""

import numpy as np
import pandas as pd

from whichway.core.arrays import Array


def within(ticks: Array, trials: Array) -> Array:
    """The steps from each row to the next of the same trial."""
    if trials.any():
        order = np.argsort(trials, kind="stable")
        steps = np.diff(ticks[order])[np.diff(trials[order]) == 0]
    else:
        steps = np.diff(ticks)
    return steps[~np.isnan(steps)]


def one_way(steps: Array, share: float = 0.8) -> bool:
    up, down = (steps > 0).sum(), (steps < 0).sum()
    # A coarse part moves so seldom that the restarts of a panel are many of its moves.
    return bool(max(up, down) >= share * (up + down) or min(up, down) <= 0.02 * len(steps))


def repeats(ticks: Array, trials: Array) -> int:
    """How many rows have no time of their own."""
    if (np.diff(ticks) > 0).all():
        return 0
    return int((pd.DataFrame({"a": ticks, "b": trials}).duplicated() | np.isnan(ticks)).sum())


def evenness(ticks: Array) -> float:
    """The share of the intervals between distinct times, in any order, that are the usual one."""
    steps = np.diff(np.unique(ticks[~np.isnan(ticks)]))
    # Months differ by a tenth.
    return float(np.mean(abs(steps / np.median(steps) - 1) < 0.12)) if len(steps) else 0.0


def is_ramp(steps: Array) -> bool:
    return len(steps) > 2 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=1e-6, atol=0)


def counts(steps: Array, ticks: Array) -> bool:
    """Whether a column goes up by one step, but for rounding, gaps and fresh starts."""
    if len(steps) < 3 or np.mean(steps > 0) < 0.7:
        return False
    usual = np.median(steps)
    ratios = (steps / usual).round(4)
    if (abs(ratios - 1) < 0.35).all() and len(np.unique(ratios)) <= 3:
        # A rounded clock stays on its line; a series that rises by chance wanders off it.
        return bool(np.ptp(np.cumsum(steps - steps.mean())) < 0.5 * usual)
    known = ticks[~np.isnan(ticks)]
    restarts = known[1:][np.diff(known) <= 0]
    skips = ratios[ratios > 0]
    fresh = (restarts == known[0]).all() and len(restarts) <= 0.1 * len(known)
    return bool(np.mean(ratios == 1) >= 0.7 and not (skips % 1).any() and fresh)


def mostly_counts(steps: Array) -> bool:
    """Whether nine steps in ten are 1, as in a record number that now and then slips."""
    return len(steps) > 9 and bool(np.mean(steps == 1) >= 0.9 or np.mean(steps == -1) >= 0.9)
