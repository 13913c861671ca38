"""Every series at a row and at the lags before it. Place `lag * count + series` holds each."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

from whichway.analysis.autoregression import known_before
from whichway.analysis.clock import Times
from whichway.core.arrays import Array
from whichway.core.compiled import kernel
from whichway.core.kernels.lanes import WIDTH
from whichway.followup.spectral.deviations import Own
from whichway.inference.leastsquares import orthonormal

# Rows are taken so many at a time, so that no matrix of all the lags is ever made.
_CHUNK = 1024
# Transforms are taken of about this many values at a time.
_BATCH = 1 << 16


class Record:
    """Series with 0 for gaps, and for each row that may be predicted, how many lags it has."""

    def __init__(self, values: Array, times: Times, where: Array | None) -> None:
        total = values.sum(axis=0)
        self.known = known_before(total, times.positions)
        if where is not None:
            self.known[~where] = -1
        self.values = np.nan_to_num(values) if np.isnan(total).any() else values
        self.times = times

    def room(self, most: int) -> Array:
        """How many rows there are with 0, 1, … `most` lags."""
        counts = np.bincount(self.known.clip(-1, most) + 1, minlength=most + 2)[1:]
        return np.cumsum(counts[::-1])[::-1]


class Chunk(NamedTuple):
    """Some successive windows as columns, padded with zeros to a whole number of lanes.

    If trials have parts of their `Own`, each is measured from the later rows of its trial in
    `ahead`, and from the earlier ones in `behind`. Otherwise they are one array.
    """

    start: int
    stop: int
    ahead: Array
    behind: Array


class Windows:
    """The rows of a record that have so many `lags`.

    They are measured from their trials' `levels`, or else from their mean and any `clock` columns.
    A clock that was taken out of a drifting series beforehand is still there in its changes.
    """

    def __init__(
        self, record: Record, lags: int, own: Own | None = None, clock: Array | None = None
    ) -> None:
        self.values, self.lags, self.own = record.values, lags, own
        self.count, self._times = len(record.values), record.times
        self.rows = np.flatnonzero(record.known >= lags)
        self.width = self.count * (lags + 1)
        self._clock = None if own or clock is None else orthonormal(clock[:, self.rows])[1:]

    @cached_property
    def runs(self) -> tuple[Array, Array]:
        """The first and the last row of each unbroken run."""
        breaks = np.flatnonzero(np.diff(self.rows) > 1)
        return self.rows[np.append(0, breaks + 1)], self.rows[np.append(breaks, -1)]

    def _gather(self, rows: Array, centre: Array | None = None, lanes: int = 1) -> Array:
        return gathered(self.values, rows, self.lags, centre, lanes)

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        """The windows' sum, and the sum of their outer products.

        Moving both lags of a product on by one gains a row at the start of each run of rows and
        loses one at its end, so only the first block row needs the whole record.
        """
        count, size, rows, (starts, ends) = self.count, self.lags + 1, self.rows, self.runs
        gram, sums = np.zeros((self.width, self.width)), np.zeros(self.width)
        for first in range(0, len(starts), _CHUNK):
            gained = self._gather(starts[first : first + _CHUNK])[count:]
            lost = self._gather(ends[first : first + _CHUNK])[:-count]
            gram[count:, count:] += gained @ gained.T - lost @ lost.T
            sums[count:] += gained.sum(axis=1) - lost.sum(axis=1)
        mask = np.zeros(self.values.shape[1])
        mask[rows] = 1
        sums[:count] = self.values @ mask
        gram[:count] = _products(self.values, mask, self.lags)
        gram[count:, :count] = gram[:count, count:].T
        for lag in range(1, size):
            at = lag * count
            gram[at : at + count, count:] += gram[at - count : at, :-count]
        return np.cumsum(sums.reshape(size, count), axis=0).ravel(), gram

    def shortened(
        self, record: Record, lags: int, own: Own | None, clock: Array | None
    ) -> "Windows":
        """The windows with so many lags, which reuse these sums if that is quicker."""
        short = Windows(record, lags, own, clock)
        more = short.rows[record.known[short.rows] < self.lags]
        if not own and lags <= self.lags and 4 * len(more) < len(short.rows):
            sums, gram = self._moments
            sums, gram = sums[: short.width].copy(), gram[: short.width, : short.width].copy()
            for first in range(0, len(more), _CHUNK):
                added = short._gather(more[first : first + _CHUNK])
                sums, gram = sums + added.sum(axis=1), gram + added @ added.T
            short._moments = sums, gram
        return short

    @cached_property
    def gram(self) -> Array:
        """The inner products of the windows about their mean and the clock."""
        sums, gram = self._moments
        gram = gram - np.outer(sums, sums / len(self.rows))
        return gram if self._clock is None else gram - self._loadings @ self._loadings.T

    @cached_property
    def _loadings(self) -> Array:
        """The windows' inner products with the clock's orthonormal columns."""
        assert self._clock is not None
        spans = pairwise(self.edges)
        return sum(self._gather(self.rows[a:b]) @ self._clock[:, a:b].T for a, b in spans)  # type: ignore[return-value]

    @cached_property
    def _pieces(self) -> Array:
        """Where the rows of each trial start and end. A long trial is cut into several."""
        edges = np.flatnonzero(np.diff(self._times.trials[self.rows], prepend=-1, append=-1))
        parts = [
            np.linspace(start, stop, -(-(stop - start) // _CHUNK), endpoint=False).astype(int)
            for start, stop in pairwise(edges)
        ]
        return np.append(np.concatenate(parts), len(self.rows))

    @property
    def free(self) -> int:
        """The number of rows, less that of the trials' own parts or the mean."""
        lost = np.minimum(np.diff(self._pieces), self.own.size).sum() if self.own else 1
        return len(self.rows) - int(lost)

    @cached_property
    def edges(self) -> Array:
        """Where the chunks start and end, among the rows."""
        edges = np.append(np.arange(0, len(self.rows), _CHUNK), len(self.rows))
        return np.unique(self._pieces[np.searchsorted(self._pieces, edges)]) if self.own else edges

    def chunks(self, places: range | None = None) -> Iterator[Chunk]:
        centre = None if self.own and self.own.level else self._moments[0] / len(self.rows)
        for place in range(len(self.edges) - 1) if places is None else places:
            start, stop = self.edges[place : place + 2]
            ahead = behind = self._gather(self.rows[start:stop], centre, WIDTH)
            if self._clock is not None:
                ahead[:, : stop - start] -= self._loadings @ self._clock[:, start:stop]
            if self.own:
                pieces = self._pieces[(start <= self._pieces) & (self._pieces <= stop)] - start
                behind = self.own.deviate(
                    ahead, self._times.positions[self.rows[start:stop]], pieces
                )
            yield Chunk(start, stop, ahead, behind)

    @cached_property
    def grams(self) -> tuple[Array, Array]:
        """The inner products of `behind` with `ahead`, and of either with itself."""
        if not self.own:
            return self.gram, self.gram
        across, own = np.zeros((2, self.width, self.width))
        for chunk in self.chunks():
            across += chunk.behind @ chunk.ahead.T
            own += chunk.ahead @ chunk.ahead.T
        return across, own


def gathered(
    values: Array, rows: Array, lags: int, centre: Array | None = None, lanes: int = 1
) -> Array:
    """The windows at `rows`, none before row `lags`, as columns that fill whole `lanes`."""
    out = np.empty((len(values) * (lags + 1), -(-len(rows) // lanes) * lanes))
    _gather(values, rows, np.zeros(len(out)) if centre is None else centre, out)
    return out


def _products(values: Array, mask: Array, lags: int) -> Array:
    """Sums over the marked rows of each series times each lag of each series, by overlap-save."""
    count, length = values.shape
    size = 1 << int(min(max(3 * lags, 64), length + lags) - 1).bit_length()
    step = size - lags
    batch, total = step * max(_BATCH // (count * size), count), 0
    for start in range(lags, length, batch):
        blocks = -(-min(batch, length - start) // step)
        part = np.zeros((count, blocks * step + lags))
        given = values[:, start - lags : start + blocks * step]
        part[:, : given.shape[1]] = given
        past = fft.rfft(sliding_window_view(part, size, axis=1)[:, ::step])
        part[:, lags : given.shape[1]] *= mask[start : start + blocks * step]
        now = fft.rfft(part[:, lags:].reshape(count, blocks, step), size)
        total += np.conjugate(now.transpose(2, 0, 1), order="C") @ np.ascontiguousarray(past.T)
    return fft.irfft(total, size, axis=0)[lags::-1].transpose(1, 0, 2).reshape(count, -1)


@kernel
def _gather(values: Array, rows: Array, centre: Array, out: Array) -> None:
    count, first = len(values), 0
    out[:, len(rows) :] = 0
    while first < len(rows):
        stop = first + 1
        while stop < len(rows) and rows[stop] == rows[stop - 1] + 1:
            stop += 1
        for place in range(len(out)):
            run, into = values[place % count, rows[first] - place // count :], out[place, first:]
            mean = centre[place]
            for t in range(stop - first):
                into[t] = run[t] - mean
        first = stop
