"""The rows of one target, and what every regression on them shares."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.kernels import lagged
from whichway.core.kernels.lanes import WIDTH, aligned
from whichway.inference.leastsquares import (
    in_turn,
    leverages,
    orthonormal,
    residual,
)
from whichway.inference.nodes import Term, Timeline
from whichway.inference.panel import Lagging

FEWEST_ROWS = 15
"""With fewer, no test has the power to be worth its risk."""
# A clock biases a z by about its columns over √n. An echo is followed for so many steps at most.
_NEGLIGIBLE_CLOCK, _LONGEST_ECHO = 0.1, 100
# Time is taken in stretches that stay in the processor's cache while every block reads them.
_STRETCH = 64 * WIDTH


class Sample(NamedTuple):
    """The rows of one target, as vectors on `timeline`, and what they are always conditioned on.

    Attributes
    ----------
    weights
        The inverse of the spread that the clock and the target's past predict; 0 for unused rows.
    clock, past
        Columns that depend on time alone, the constant among them, and on the target's past.
    levels
        If each trial has a level of its own: those levels, by series and trial, which the series
        on the timeline are measured from.
    clustered
        Whether trials may share their noise at the same position.
    independent
        The share of the rows that are independent, where trials were measured from their mean.
    events
        Whether the target mostly has one value, so that its spread follows from its mean.
    drift
        If the target may be a random walk, the chi-square with which such a walk can seem to
        revert. `past` is then its lags, the latest first.
    """

    timeline: Timeline
    target: int
    weights: Array
    clock: Array
    past: Array
    levels: Array | None = None
    clustered: bool = False
    independent: float = 1.0
    events: bool = False
    drift: float = 0.0

    @property
    def enough(self) -> bool:
        """Whether the rows suffice for a test, with half the fewest to spare for its error."""
        rows = np.count_nonzero(self.weights) * self.independent
        return bool(rows >= max(FEWEST_ROWS, len(self.clock) + len(self.past) + FEWEST_ROWS // 2))


class Design:
    """What all models of some `responses` share. `blocks` are the nodes that they can screen."""

    def __init__(self, sample: Sample, responses: Array, blocks: Sequence[Term]) -> None:
        self.sample, timeline, weights = sample, sample.timeline, sample.weights
        self.timeline, self.responses = timeline, responses
        self.rows = np.flatnonzero(weights)
        fixed = np.concatenate([sample.clock, sample.past], dtype=float)
        fixed *= weights
        self.basis = orthonormal(fixed, overwrite=True)
        self.leverage = leverages(self.basis)
        self.left = residual(responses * weights, self.basis)
        self.free = len(self.rows) * sample.independent - len(self.basis)

        self.blocks = np.array([(*block.nodes[0], block.width, 0) for block in blocks])
        self.blocks[:, 1] = timeline.reach - self.blocks[:, 1]
        self.blocks[1:, 3] = np.cumsum(self.blocks[:-1, 2])
        widths = self.blocks[:, 2]
        self.grams = np.zeros((widths.sum(), widths.max()))
        for stretch in self._stretches:
            squares = weights[stretch] ** 2
            lagged.lagged_grams(timeline.features, self.blocks, stretch.start, squares, self.grams)
        columns = np.arange(len(self.grams))
        places = columns - np.repeat(self.blocks[:, 3], widths)
        self.sizes = self.grams[columns, places]
        along = self.products(self.basis)
        for apart in range(widths.max()):
            later = columns[places >= apart]
            shared = np.einsum("ij,ij->j", along[:, apart:], along[:, : len(columns) - apart])
            self.grams[later, places[later] - apart] -= shared[later - apart]
        self.left_products = self.products(self.left)

    @property
    def _stretches(self) -> list[slice]:
        return [slice(at, at + _STRETCH) for at in range(0, self.timeline.size, _STRETCH)]

    def products(self, vectors: Array) -> Array:
        """The inner products of weighted vectors with every column of the blocks."""
        out, weighted = np.zeros((len(vectors), len(self.grams))), np.empty((0, 0))
        for stretch in self._stretches:
            if (part := vectors[:, stretch]).shape != weighted.shape:
                weighted = aligned(part.shape)
            np.multiply(part, self.sample.weights[stretch], out=weighted)
            lagged.lagged_products(
                self.timeline.features, self.blocks, stretch.start, weighted, out
            )
        return out

    def columns(self, terms: Iterable[Term]) -> Array:
        """The weighted columns of some terms."""
        parts = [self.timeline.columns(term) for term in terms]
        columns = np.concatenate([self.basis[:0], *parts])
        columns *= self.sample.weights
        return columns

    def lagging(self, terms: Iterable[Term]) -> Lagging:
        """The terms' columns on the used rows, where trials have levels.

        A first row's instrument is its value with the level left in, which knows nothing of the
        future (Arellano and Bond 1991). It counts for less the more the levels differ.
        """
        timeline, levels = self.timeline, self.sample.levels
        assert levels is not None
        values, opening = [self.basis[:0, self.rows]], [self.basis[:0, self.rows]]
        for term in terms:
            values.append(timeline.columns(term)[:, self.rows])
            opening.append(np.zeros_like(values[-1]))
            if len(term.nodes) == 1 and (channel := term.nodes[0].channel) < len(levels):
                whole = values[-1][0] + levels[channel][self.labels(timeline.trials)]
                opening[-1][0] = whole * timeline.seen(term.nodes[0])[self.rows] / whole.var()
        return Lagging(np.concatenate(values), np.concatenate(opening))

    def labels(self, of_samples: Array) -> Array:
        """A label for each sample, as one for each used row."""
        return self.timeline.vector(of_samples)[self.rows]

    @cached_property
    def clusters(self) -> Array | None:
        return self.timeline.vector(self.timeline.positions) if self.sample.clustered else None

    @cached_property
    def unit_root(self) -> tuple[Array, float]:
        """The direction of the target's level, and how far its changes go along that."""
        sample = self.sample
        others = np.concatenate([sample.clock, np.diff(sample.past, axis=0)]) * sample.weights
        level = in_turn(sample.past[:1] * sample.weights, orthonormal(others))[0]
        last = np.where(sample.weights > 0, sample.past[0], 0)
        return level, float(level @ ((self.responses[0] - last) * sample.weights))

    @cached_property
    def leak(self) -> Array | None:
        """How much of each later row the clock's fit puts into a row, if that could matter."""
        clock, rows = self.sample.clock, len(self.rows)
        if len(clock) < _NEGLIGIBLE_CLOCK * rows**0.5:
            return None
        basis, reach = orthonormal(clock * self.sample.weights), min(rows // 10, _LONGEST_ECHO)
        size = basis.shape[1] + 16 * (reach // 16 + 1)
        power = sum((abs(np.fft.rfft(column, size)) ** 2 for column in basis), np.zeros(1))
        return np.append(0, np.fft.irfft(power)[1 : reach + 1] / rows)
