"""95% intervals. Runs are independent, and whatever lies within one run need not be."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from scipy.special import ndtri, stdtrit

_Z = float(ndtri(0.975))


class Score(NamedTuple):
    value: Any
    low: Any
    high: Any


def rate(outcomes: xr.DataArray) -> Score:
    """Each method's mean of outcomes from 0 to 1, with Wilson's interval. NaN is left out.

    The count is lowered by as much as the runs scatter more than independent outcomes would.
    """
    within = [name for name in outcomes.dims if name not in ("method_name", "run")]
    count = outcomes.count([*within, "run"])
    count = count.where(count > 0)
    p, runs = outcomes.sum([*within, "run"]) / count, outcomes.sizes["run"]
    scatter = ((outcomes - p).sum(within) ** 2).sum("run") / count**2 * runs / max(runs - 1, 1)
    n = np.fmin(count, p * (1 - p) / scatter.where(scatter > 1e-20))
    centre = (p + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    reach = _Z * (p * (1 - p) / n + _Z**2 / (4 * n**2)) ** 0.5 / (1 + _Z**2 / n)
    return Score(p, np.minimum(centre - reach, p).clip(0), np.maximum(centre + reach, p).clip(0, 1))


def jackknife(statistic: Callable[[Any], Any], runs: int) -> Score:
    """`statistic(positions of the runs to use)`, with Student's interval from leaving each out."""
    every = np.arange(runs)
    value, others = statistic(every), [statistic(np.delete(every, run)) for run in every]
    mean = sum(others) / runs
    error = (sum((one - mean) ** 2 for one in others) * (runs - 1) / runs) ** 0.5
    reach = stdtrit(runs - 1, 0.975) * error
    return Score(value, value - reach, value + reach)


def clipped(score: Score, least: float | None, most: float | None = None) -> Score:
    """The score, with its interval kept to the values that are possible."""
    return Score(*(part.clip(least, most) for part in score))


def exponential(score: Score) -> Score:
    """A score that was taken in logarithms, in its own units."""
    return Score(*map(np.exp, score))
