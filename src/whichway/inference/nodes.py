"""Series at delays, and the regression terms that are made of them."""

import copy
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.core.embedding import trial_of
from whichway.core.kernels.lanes import WIDTH
from whichway.inference.leastsquares import in_turn

LINE, CHANGE, PARABOLA, CURVE, WAVE = 1, 2, 3, 7, 11
"""The widths of a node's nested blocks of features.

They add in turn: its value; its last change, if it is slow; its square; four cosines of its rank;
and four more.
"""
VARYING = 4
"""The width of a slope that varies with another node: with its value, square and first cosine."""

# Above this autocorrelation, a value says so little of its change that both are needed.
_SLOW = 0.8
# Squares and products clip their factors here, in standard deviations, or one row would rule them.
CLIP = 4.0


class Node(NamedTuple):
    """A channel of a `Timeline`, `delay` steps before the target."""

    channel: int
    delay: int


class Term(NamedTuple):
    """A block of columns.

    For one node, its first `width` features. For several, their product or, if `width` is
    `VARYING`, the first node with a slope that depends on the second.
    """

    nodes: tuple[Node, ...]
    width: int = LINE

    @property
    def linear(self) -> bool:
        return len(self.nodes) == 1 and self.width <= CHANGE


class Timeline:
    """Standardised series, laid out so that any delay up to `reach` is a slice.

    A vector on the timeline has `size` entries, of which `places` are the `samples`, out of
    `length`; the others lie before each trial. There, and in gaps, `observed` is False and the
    trial's first or last known sample is repeated, which tells no row of its future.

    Channel i is series i. A series in `forgetting` has a further channel, `probes[i]`: its changes,
    summed with that factor for each step back. Unless `changes`, a node is one sample and no more.
    """

    def __init__(
        self,
        series: Array,
        ends: Array,
        reach: int,
        curved: bool,
        forgetting: Mapping[int, float],
        changes: bool = True,
    ) -> None:
        self.length, self.samples = int(ends[-1]), (samples := np.arange(ends[-1]))
        self.trials = trial_of(samples, ends)
        self.places = samples + reach * self.trials
        self.reach, self.size = reach, -(-(self.places[-1] + 1) // WIDTH) * WIDTH
        self.positions = samples - np.append(0, ends)[self.trials]
        self.owners = np.array([*range(len(series)), *forgetting])
        self.probes = np.arange(len(series))
        self.probes[list(forgetting)] = range(len(series), len(self.owners))

        shape = len(self.owners), reach + self.size
        self.observed = np.zeros(shape, bool)
        self.curved, self.features = (
            curved,
            np.empty((shape[0], WAVE if curved else CHANGE, shape[1])),
        )
        for channel, owner in enumerate(self.owners):
            values = series[owner]
            if channel != owner:
                values = self._high_passed(values, forgetting[owner])
            seen = ~np.isnan(values)
            self.observed[channel, self.places + reach] = seen
            # The features end with a neutral sample, for a trial that starts with a gap.
            number = np.where(seen, np.cumsum(seen) - 1, -1)
            anchors = np.flatnonzero(seen | (self.positions == 0))
            starts = self.places[anchors] + reach * (self.positions[anchors] > 0)
            taken = np.repeat(number[anchors], np.diff(starts, append=shape[1]))
            steps = np.nan_to_num(self._changes(values)[seen]) * changes
            self.features[channel] = _features(values[seen], steps, curved).take(taken, axis=1)
        self._counts = np.cumsum(self.features.any(axis=2), axis=1).tolist()

    def part(self, kept: Array) -> tuple["Timeline", Array]:
        """The timeline of the entries that are marked, and which entry each of its own was.

        The first `reach` entries after a cut have a wrong past, and the last is repeated.
        """
        entries = np.flatnonzero(kept)
        entries = np.pad(entries, (0, -len(entries) % WIDTH), mode="edge")
        times = np.append(entries[0] + np.arange(self.reach), entries + self.reach)
        part, inside = copy.copy(self), kept[self.places]
        part.size, part.places = len(entries), np.searchsorted(entries, self.places[inside])
        part.samples, part.trials = self.samples[inside], self.trials[inside]
        part.positions = self.positions[inside]
        part.features, part.observed = self.features.take(times, 2), self.observed.take(times, 1)
        return part, entries

    def vector(self, values: Array) -> Array:
        """Values of the samples, or rows of them, on the timeline, with 0 elsewhere."""
        out = np.zeros((*values.shape[:-1], self.size), values.dtype)
        out[..., self.places] = values
        return out

    def _span(self, node: Node) -> slice:
        return slice(self.reach - node.delay, self.reach - node.delay + self.size)

    def seen(self, node: Node) -> Array:
        """Where the node was observed."""
        return self.observed[node.channel, self._span(node)]

    def values(self, node: Node, width: int = LINE) -> Array:
        """The node's first features, as rows. They are a view."""
        return self.features[node.channel, :width, self._span(node)]

    def factor(self, node: Node) -> Array:
        """The node's value as it enters a product."""
        values = self.values(node)[0]
        return np.minimum(np.maximum(values, -CLIP), CLIP)

    def state(self, node: Node, stretch: slice = slice(None)) -> Array:
        """The features with which a slope may vary."""
        return self.values(node, WAVE)[[0, CHANGE, PARABOLA], stretch]

    def probed(self, term: Term, series: int) -> Term:
        """The term as it is tested: with the series' probe in the place of the series."""
        probe = int(self.probes[series])
        nodes = (
            Node(probe if channel == series else channel, delay) for channel, delay in term.nodes
        )
        return Term(tuple(nodes), term.width)

    def count(self, term: Term) -> int:
        """About how many of the term's columns are distinct. A binary series has only a line."""
        (channel, _), *others = term.nodes
        return term.width if others else max(self._counts[channel][term.width - 1], 1)

    def columns(self, term: Term) -> Array:
        """The term's columns, as rows."""
        first, *others = term.nodes
        if not others:
            return self.values(first, term.width)
        product = self.factor(first)[None]
        if term.width > LINE:
            return np.concatenate([product, product * self.state(others[0])])
        for node in others:
            product = product * self.factor(node)
        return product

    def _changes(self, values: Array) -> Array:
        return np.where(self.positions > 0, np.diff(values, prepend=np.nan), np.nan)

    def _high_passed(self, values: Array, factor: float) -> Array:
        changes = self._changes(values)
        drift = np.nansum(changes) / max(np.isfinite(changes).sum(), 1)
        summed = fading_sum(np.nan_to_num(changes - drift), factor, self.positions)
        return np.where(np.isnan(changes), np.nan, summed)


def fading_sum(values: Array, factor: float, positions: Array) -> Array:
    """The sum of each value and those before it in its trial, times `factor` for each step back."""
    out, step = values.copy(), 1
    while factor > 1e-9 and step < len(out):
        out[step:] += factor * out[:-step] * (positions[step:] >= step)
        factor, step = factor * factor, 2 * step
    return out


def ranks(values: Array) -> Array:
    """The share of the values that lie below each, with half of those that equal it."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ((np.cumsum(counts) - counts / 2) / len(values))[places]


def _features(values: Array, changes: Array, curved: bool) -> Array:
    """Uncorrelated features of mean 0 and variance 1, and after them a neutral sample of zeros."""
    out = np.zeros((WAVE if curved else CHANGE, len(values) + 1))
    if len(values) < 2 or not (deviation := values.std()):
        return out
    raw = out[:, :-1]
    raw[0] = (values - values.mean()) / deviation
    if changes @ changes < 2 * (1 - _SLOW) * len(values) * deviation**2:
        raw[LINE] = changes / deviation
    if curved:
        raw[CHANGE] = raw[0].clip(-CLIP, CLIP) ** 2
        before, first = np.ones(len(values)), np.cos(np.pi * ranks(values))
        raw[PARABOLA] = first
        for row in range(PARABOLA + 1, WAVE):
            raw[row], before = 2 * first * raw[row - 1] - before, raw[row - 1]
    raw[:] = in_turn(raw, np.full((1, len(values)), len(values) ** -0.5)) * len(values) ** 0.5
    return out
