"""Delay embedding: the one place where missing values and trial boundaries are dealt with.

A row belongs to a time t, and each of its columns is some channel at some offset from t. A row is
kept if all those samples exist, are not NaN, and lie in one trial.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from whichway.core import checks
from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.lazy import lazy

_LONGEST_HISTORY = 1000
_LONGEST_STEP = 10**9


Block = tuple[range, Sequence[int]]
"""Some channels, and the offsets at which to take them."""


class Rows:
    """The embedding of `blocks` of `channels`, whose trials end at the samples `ends`.

    Column c of the candidate row i is `channels[taps[c, 0], taps[c, 1] + i]`, and `keep[i]` says
    whether that row is complete. Its t is `back + i`. `blocks` holds each block's columns.
    Without `gaps`, the channels are known to hold no NaN.
    """

    def __init__(
        self, channels: Array, blocks: Sequence[Block], ends: Array, gaps: bool = True
    ) -> None:
        self.channels, self.ends = channels, ends
        self.taps, self.back, span, self.blocks = _layout(*[(c, tuple(at)) for c, at in blocks])
        if gaps or len(ends) > 1:
            self.keep, self.n = complete(channels, self.taps, ends)
        else:
            self.n = max(channels.shape[1] - span, 0)
            self.keep = np.empty(self.n, np.bool_)
            self.keep.fill(True)

    @lazy
    def columns(self) -> Array:
        """The complete rows, as `columns[column, row]`."""
        out = np.empty((len(self.taps), self.n))
        _fill(self.channels, self.taps, self.keep, out)
        return out

    @lazy
    def samples(self) -> Array:
        """Each row's t, counted through the trials end to end."""
        if self.n == len(self.keep):
            return np.arange(self.back, self.back + self.n)
        return np.flatnonzero(self.keep) + self.back

    @property
    def numbers(self) -> Array:
        """Each candidate's place among the complete rows, or -1."""
        if self.n == len(self.keep):
            return np.arange(self.n, dtype=np.int32)
        return np.where(self.keep, self.keep.cumsum(dtype=np.int32) - 1, np.int32(-1))

    @property
    def pattern(self) -> int | bytes:
        """Equal for two embeddings that keep the same candidates."""
        return self.n if self.n == len(self.keep) else self.keep.tobytes()

    @lazy
    def times(self) -> Array:
        """The same, with the trials so far apart that no Theiler window spans two."""
        if len(self.ends) == 1:
            return self.samples
        return self.samples + trial_of(self.samples, self.ends) * (_LONGEST_STEP + 1)

    def block(self, first: int, last: int | None = None) -> Array:
        """The columns of one block, or of the blocks from `first` to `last`."""
        stop = self.blocks[first if last is None else last].stop
        return self.columns[self.blocks[first].start : stop]


def trial_of(samples: Array, ends: Array) -> Array:
    """The number of each sample's trial, where the trials end at the samples `ends`."""
    return np.searchsorted(ends, samples, side="right")


@lru_cache(maxsize=256)
def _layout(*blocks: Block) -> tuple[Array, int, int, list[range]]:
    taps: list[tuple[int, int]] = []
    spans = []
    for channels, offsets in blocks:
        spans.append(range(len(taps), len(taps) + len(channels) * len(offsets)))
        taps += [(channel, offset) for offset in offsets for channel in channels]
    back = -min(offset for _, offset in taps)
    span = back + max(offset for _, offset in taps)
    return np.array([(channel, offset + back) for channel, offset in taps]), back, span, spans


@kernel
def complete(channels: Array, taps: Array, ends: Array) -> tuple[Array, int]:
    """Which candidate rows can be kept, and how many."""
    span = 0
    for tap in range(len(taps)):
        span = max(span, taps[tap, 1])
    size = max(channels.shape[1] - span, 0)
    keep = np.empty(size, np.bool_)
    for i in range(size):
        keep[i] = True
    for end in ends[:-1]:
        for i in range(max(end - span, 0), min(end, size)):
            keep[i] = False
    for tap in range(len(taps)):
        line = channels[taps[tap, 0]][taps[tap, 1] :]
        for i in range(size):
            keep[i] &= line[i] == line[i]
    count = 0
    for i in range(size):
        count += keep[i]
    return keep, count


@kernel
def column(channels: Array, tap: Array, keep: Array, spare: Array) -> Array:
    """One column of the `len(spare)` complete rows: a view if it can be, or else in `spare`."""
    line, row = channels[tap[0]][tap[1] : tap[1] + len(keep)], 0
    if len(spare) == len(keep):
        return line
    for i in range(len(keep)):
        if row < len(spare):
            spare[np.uintp(row)] = line[i]
        row += keep[i]
    return spare


@kernel
def _fill(channels: Array, taps: Array, keep: Array, out: Array) -> None:
    for tap in range(len(taps)):
        values = column(channels, taps[tap], keep, out[tap])
        for row in range(len(values)):
            out[tap, row] = values[row]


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
        conditioned: bool = False,
    ) -> "Lags":
        """Check the options that the predictive indices share. A history of None is `m`.

        A condition may stand in for the target's past, whose length can then be 0.
        """

        def past(name: str, length: int | None, latest: int = 0) -> range:
            return history(*(("m", m) if length is None else (name, length)), tau, latest)

        return cls(
            past("source_history", source_history, 1 - step("delay", delay)),
            range(0)
            if conditioned and target_history == 0
            else past("target_history", target_history),
            past("condition_history", condition_history),
            step("horizon", horizon),
        )

    def blocks(self, source: range, target: range, condition: range) -> list[Block]:
        """The blocks for source → target.

        The source's own future predicts nothing. Asking for it gives both directions the same rows.
        """
        return [
            (target, [self.horizon]),
            (target, self.target),
            (condition, self.condition),
            (source, self.source),
            (source, [self.horizon]),
        ]
