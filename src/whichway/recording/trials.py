"""Which rows belong to the same trial."""

import itertools
from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from whichway.core.arrays import Array
from whichway.reading import names
from whichway.recording.values import numeric

SHORTEST = 5
_MOST_TRIED = 8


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
    """The columns named like trials, and those named like subjects that come in blocks or turns."""
    found = []
    for name, column in columns.items():
        if names.is_trial(name):
            # With one row for each trial, the trials are the time steps.
            if column.nunique() < len(column):
                found.append(name)
        elif names.is_group(name) and _is_whole(column):
            own = codes(column)
            runs, count = blocks(own)[-1] + 1, own.max() + 1
            in_turn = (own == np.arange(len(own)) % count).all()
            if runs * SHORTEST <= len(own) or (
                (runs == count or in_turn) and 2 * count <= len(own)
            ):
                found.append(name)
    return found


def in_blocks(columns: Mapping[Hashable, pd.Series]) -> list[Hashable]:
    """The first column of text in which each label has one long block of rows, if there is one."""
    for name, column in columns.items():
        if column.dtype.kind == "O" and numeric(column) is None and column.notna().all():
            own = codes(column)
            if 0 < blocks(own)[-1] == own.max() and np.bincount(own).min() >= SHORTEST:
                return [name]
    return []


def restarts_with_a_label(ticks: Array, columns: Mapping[Hashable, pd.Series]) -> bool:
    """Whether `ticks` count up in even steps, and start again just where a label changes."""
    steps = np.diff(ticks)
    back = steps <= 0
    if not 0 < back.sum() <= len(steps) / 2 or back.all() or np.isnan(steps).any():
        return False
    if np.mean(np.isclose(steps[~back], steps[~back].min())) < 0.7:
        return False
    for column in columns.values():
        changes = column.ne(column.shift()).to_numpy(bool, na_value=True)[1:]
        # A short trial may end before the next one starts.
        if changes[back].all() and back[changes].mean() > 0.8:
            return True
    return False


def telling_apart(
    columns: Mapping[Hashable, pd.Series], rows: Array, trials: Array, ticks: Array
) -> list[Hashable]:
    """One or two columns of labels within each of which no time repeats, if there are such."""
    moments = codes(trials, ticks)
    # In a panel whose members come and go, there are more labels than rows at any one time.
    most = min(10 * np.bincount(moments).max(), len(rows) / 2)
    few = [name for name, column in columns.items() if 1 < column.nunique() <= most]
    few.sort(key=lambda name: (numeric(columns[name]) is not None, not _is_whole(columns[name])))
    labels = {name: codes(columns[name])[rows] for name in few[:_MOST_TRIED]}
    for size in (1, 2):
        for chosen in itertools.combinations(labels, size):
            own = codes(*(labels[name] for name in chosen))
            if own.max() >= most or codes(moments, own).max() + 1 < len(rows):
                continue
            # A series may differ at each time by chance, but then fills its panel only thinly.
            full = (own.max() + 1) <= 1.5 * np.bincount(moments).max()
            text = all(numeric(columns[name]) is None for name in chosen)
            if full or text or blocks(own)[-1] == own.max():
                return list(chosen)
    return []


def is_fixed(column: pd.Series, trials: Array) -> bool:
    """Whether a column has one value in each trial."""
    return bool(column.groupby(trials).nunique().max() <= 1)


def _is_whole(column: pd.Series) -> bool:
    numbers = numeric(column)
    return numbers is None or not (numbers[np.isfinite(numbers)] % 1).any()
