"""Which rows belong to the same trial."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.reading import names
from whichway.recording.values import numeric

SHORTEST = 5


def codes(*keys: pd.Series | Array) -> Array:
    """Number the combinations of labels as they first appear. A blank continues the label above."""
    combined = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        own, labels = pd.factorize(pd.Series(key).ffill())
        combined = pd.factorize(combined * (len(labels) + 1) + own + 1)[0]
    return combined


def blocks(trials: Array) -> Array:
    """Number the runs of equal labels."""
    return np.cumsum(np.diff(trials, prepend=trials[:1]) != 0)


def recognised(columns: Mapping[Hashable, pd.Series]) -> list[Hashable]:
    """The columns named like trials, and those named like subjects or runs that come in blocks."""
    found = []
    for name, column in columns.items():
        if names.is_trial(name):
            # With one row for each trial, the trials are the time steps.
            if column.nunique() < len(column):
                found.append(name)
        elif names.is_group(name) and _could_label(column):
            runs = blocks(codes(column))[-1] + 1
            if runs * SHORTEST <= len(column):
                found.append(name)
    return found


def telling_apart(
    columns: Mapping[Hashable, pd.Series], rows: Array, trials: Array, ticks: Array
) -> Hashable:
    """A column of labels within each of which no time repeats, if there is one."""
    moments = codes(trials, ticks)
    most = np.bincount(moments).max()
    for name, column in columns.items():
        if _could_label(column) and column.nunique() <= 2 * most:
            labels = codes(column)[rows]
            long_enough = (labels.max() + 1) * SHORTEST <= len(rows)
            if long_enough and codes(moments, labels).max() + 1 == len(rows):
                return name
    return None


def _could_label(column: pd.Series) -> bool:
    numbers = numeric(column)
    return numbers is None or not (numbers[np.isfinite(numbers)] % 1).any()
