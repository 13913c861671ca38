"""Delay embedding: the one place where missing values and trial boundaries are dealt with.

A row belongs to a time t, and each of its columns is some channel at some offset from t. A row is
kept if all those samples exist, are not NaN, and lie in one trial.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whichway import checks
from whichway.compiled import kernel
from whichway.kernels.lanes import Array

_LONGEST_HISTORY = 1000
_LONGEST_STEP = 10**9


class Rows(NamedTuple):
    """Embedded rows, as `columns[column, row]`, with each block's columns in `blocks`."""

    columns: Array
    samples: Array
    """Each row's t, counted through the trials end to end."""
    times: Array
    """The same, with the trials so far apart that no Theiler window spans two."""
    blocks: list[range]

    @property
    def n(self) -> int:
        return len(self.samples)

    def block(self, first: int, last: int | None = None) -> Array:
        """The columns of one block, or of the blocks from `first` to `last`."""
        stop = self.blocks[first if last is None else last].stop
        return self.columns[self.blocks[first].start : stop]


Block = tuple[Array, Sequence[int]]
"""Channels by time, and the offsets at which to take them."""


def layout(blocks: Sequence[Block]) -> tuple[Array, Array, list[range]]:
    """Return all distinct channels, each column's (channel, offset), and each block's columns."""
    starts: dict[int, int] = {}
    arrays: list[Array] = []
    taps: list[tuple[int, int]] = []
    spans = []
    for values, offsets in blocks:
        if id(values) not in starts:
            starts[id(values)] = sum(map(len, arrays))
            arrays.append(values)
        base, before = starts[id(values)], len(taps)
        taps += [(base + channel, offset) for offset in offsets for channel in range(len(values))]
        spans.append(range(before, len(taps)))
    return np.concatenate(arrays), np.array(taps), spans


def embed(blocks: Sequence[Block], ends: Array) -> Rows:
    """Embed `blocks`, whose trials end at the samples `ends`."""
    channels, taps, spans = layout(blocks)
    columns, samples = complete_rows(channels, taps, ends)
    trials = np.searchsorted(ends, samples, side="right") if len(ends) > 1 else None
    times = samples if trials is None else samples + trials * (_LONGEST_STEP + 1)
    return Rows(columns, samples, times, spans)


@kernel
def complete_rows(channels: Array, taps: Array, ends: Array) -> tuple[Array, Array]:
    """The columns and times of the rows that can be kept."""
    back = ahead = 0
    for column in range(len(taps)):
        back, ahead = max(back, -taps[column, 1]), max(ahead, taps[column, 1])
    size = max(channels.shape[1] - back - ahead, 0)
    keep = np.empty(size, np.uint8)
    for i in range(size):
        keep[i] = 1
    for end in ends[:-1]:
        for i in range(max(end - back - ahead, 0), min(end, size)):
            keep[i] = 0
    for column in range(len(taps)):
        line = channels[taps[column, 0]][back + taps[column, 1] :]
        for i in range(size):
            keep[i] &= line[i] == line[i]
    count = 0
    for i in range(size):
        count += keep[i]
    columns, samples = np.empty((len(taps), count)), np.empty(count, np.intp)
    for row in range(count):
        samples[row] = back + row
    if count < size:
        row = 0
        for i in range(size):
            if keep[i]:
                samples[row] = back + i
                row += 1
    for column in range(len(taps)):
        line = channels[taps[column, 0]][back + taps[column, 1] :]
        if count == size:
            for row in range(count):
                columns[column, row] = line[row]
        else:
            for row in range(count):
                columns[column, row] = line[samples[row] - back]
    return columns, samples


def history(name: str, length: int, tau: int, latest: int = 0) -> range:
    """The offsets of `length` samples `tau` apart, oldest first, that end at offset `latest`."""
    length = checks.whole(name, length, most=_LONGEST_HISTORY)
    return range(latest - (length - 1) * step("tau", tau), latest + 1, tau)


def step(name: str, value: int, least: int = 1) -> int:
    """Check a distance in time."""
    return checks.whole(name, value, least, _LONGEST_STEP)


# The blocks of `Lags.blocks`. In this order, each space that an index searches is one slice.
FUTURE, TARGET, CONDITION, SOURCE, SOURCE_FUTURE = range(5)


@dataclass(frozen=True)
class Lags:
    """Which samples predict which: the offsets of the pasts, and of the predicted value."""

    source: range
    target: range
    condition: range
    horizon: int

    @classmethod
    def of(
        cls,
        m: int,
        tau: int,
        delay: int,
        source_history: int | None,
        target_history: int | None,
        condition_history: int | None = None,
        horizon: int = 1,
    ) -> "Lags":
        """Check the options that the predictive indices share. A history of None is `m`."""

        def past(name: str, length: int | None, latest: int = 0) -> range:
            return history(*(("m", m) if length is None else (name, length)), tau, latest)

        return cls(
            past("source_history", source_history, 1 - step("delay", delay)),
            past("target_history", target_history),
            past("condition_history", condition_history),
            step("horizon", horizon),
        )

    def blocks(self, source: Array, target: Array, condition: Array | None = None) -> list[Block]:
        """The blocks for source → target.

        The source's own future predicts nothing. Asking for it gives both directions the same rows.
        """
        return [
            (target, [self.horizon]),
            (target, self.target),
            (target, []) if condition is None else (condition, self.condition),
            (source, self.source),
            (source, [self.horizon]),
        ]
