"""The embedded rows of one direction, and how they are scaled and dealt into folds."""

from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array

_STRETCHES_PER_FOLD = 8
_TAIL = 5.0


class View(NamedTuple):
    """Rows by columns: what is predicted, what is conditioned on, and the source's past."""

    future: Array
    given: Array
    source: Array

    @property
    def columns(self) -> Array:
        return np.hstack(self)

    @property
    def size(self) -> int:
        return sum(block.shape[1] for block in self)

    @property
    def is_source(self) -> Array:
        return np.arange(self.size) >= self.size - self.source.shape[1]

    def picked(self, wanted: Array) -> list[Array]:
        """The wanted columns of each block."""
        parts = np.split(wanted, np.cumsum([block.shape[1] for block in self])[:-1])
        return [block[:, part] for block, part in zip(self, parts, strict=True)]

    def inputs(self, chained: bool = True) -> Array:
        """Which columns may predict each channel: both pasts and, in a chain, earlier channels."""
        channels, column = self.future.shape[1], np.arange(self.size)
        return (column >= channels) | (column < chained * np.arange(channels)[:, None])


class Split(NamedTuple):
    """Each row's stretch of time, and for each fold whether it trains on the row."""

    stretch: Array
    train: Array

    @classmethod
    def of(cls, n: int, folds: int) -> "Split":
        # Whole stretches keep a row apart from its overlapping neighbours. Several for each fold
        # spread it over the recording, so that a drift does not force it to extrapolate.
        stretch = np.arange(n) * min(folds * _STRETCHES_PER_FOLD, n) // n
        return cls(stretch, stretch % folds != np.arange(folds)[:, None])

    def error(self, values: Array) -> float:
        """The standard error of the mean. Rows may depend on others in their stretch."""
        return standard_error(values, self.stretch)


def standard_error(values: Array, groups: Array) -> float:
    """The standard error of the mean of `values`, whose `groups` are independent."""
    sums, count = np.bincount(groups, values - values.mean()), len(np.unique(groups))
    return float(np.sqrt((sums**2).sum() * count / (count - 1)) / len(values))


def compress_tails(columns: Array) -> Array:
    """Draw far tails in. That loses no information, and one spike cannot then ruin a fit."""
    low, middle, high = np.percentile(columns, [5, 50, 95], axis=0)
    spread = np.where(high > low, (high - low) / 3.29, np.maximum(columns.std(axis=0), 1e-300))
    distance = (columns - middle) / spread
    near = np.clip(distance, -_TAIL, _TAIL)
    # Training would magnify the rounding error of a change of units; a coarser rounding hides it.
    return (near + np.arcsinh(distance - near)).round(6)


def padded(rows: Array, size: int | None = None) -> Array:
    """Append zeros, up to `size` rows or the next power of two: JAX compiles for each shape."""
    size = 1 << (len(rows) - 1).bit_length() if size is None else size
    return np.pad(rows, [(0, size - len(rows))] + [(0, 0)] * (rows.ndim - 1))
