"""One target's model on the whole record, as the columns that each window fits anew."""

import math
from collections.abc import Sequence

import numpy as np

from whichway.analysis.preparation import Prepared
from whichway.core.arrays import Array
from whichway.followup.over_time.sources import Sources
from whichway.inference.conditional import Parents
from whichway.inference.leastsquares import orthonormal, residual
from whichway.inference.nodes import Node, Term
from whichway.inference.regression import Model
from whichway.inference.stages import fitted

# A window's model may have a column for so many of its rows, and its clock one for so many more.
_ROWS_PER_COLUMN, _ROWS_PER_CLOCK_COLUMN = 4, 8
# A direction of the clock with less than this share of the usual size in a window is left alone.
_SLIGHT = 0.01


class Whole:
    """`sources` are tested, and `given` allowed for. `rows` are those of a typical window.

    Vectors are on the timeline. They are weighted, and the clock is projected out of them.

    Attributes
    ----------
    delays
        The usual ones, and as many more as reach the target's parents.
    owners
        For each column that every window's regression holds, the series that it is made of.
    response, responses
        The target; and for some sources, another form of it with which they are tested.
    terms, products
        For each source: the columns of its terms; and its products, with their shares.
    innovations
        What the model leaves, and what the target's own past leaves.
    """

    def __init__(
        self, data: Prepared, made: Sources, target: int, sources: Sequence[int],
        given: Sequence[int], rows: int,
    ) -> None:  # fmt: skip
        history, sample = data.settings.history, data.sample(target)
        delays = {target: range(1, history + 1) if history else data.own_delays}
        delays |= dict.fromkeys(given, data.own_delays) | dict.fromkeys(sources, data.delays)
        response = data.timeline.vector(data.backgrounds[target].response)
        levels = sample.levels is not None
        parents = (Parents if levels else fitted)(sample, delays, response, given)
        sample = parents.sample if parents.sample.timeline is sample.timeline else sample
        self.weights, self.independent = sample.weights, sample.independent
        self.nonlinear, self.responses = parents.mean.bends(target), dict[int, Array]()
        chosen = {source: own for source in sources if (own := parents.mean.terms_of(source))}
        nodes = (node for own in chosen.values() for term in own for node in term.nodes)
        longest = max([made.usual[-1], *(node.delay for node in nodes if node.channel in chosen)])
        self.delays = range(made.delays[0], longest + 1)
        self.products = {
            source: [(t, math.exp(parents.dictionary.log_share(t))) for t in own if t.nodes[1:]]
            for source, own in chosen.items()
        }

        timeline = made.timeline if levels else data.timeline
        lags = [Term((Node(target, lag + 1),)) for lag in range(len(sample.past))]
        blocks = {term: timeline.columns(term) for term in (*lags, *parents.mean.model.terms)}
        if levels:
            # Errors are measured from the later rows of their trial, and the columns from the
            # earlier ones. That removes the levels and keeps the two apart (see `inference.panel`).
            response = _errors(parents.mean.model)
            self.weights = self.weights * (response != 0)
            self.responses = {s: _errors(parents.question(s).mean.model) for s in chosen}
        clock = sample.clock * self.weights
        whole, self._rows = orthonormal(orthonormal(clock)), np.count_nonzero(self.weights)
        self.response = residual(response * self.weights, whole)
        blocks = {term: residual(block * self.weights, whole) for term, block in blocks.items()}
        self.terms = {s: np.concatenate([blocks[t] for t in own]) for s, own in chosen.items()}
        every = np.concatenate(list(blocks.values()))
        slopes = np.linalg.lstsq(every @ every.T, every @ self.response)[0]
        alone = residual(self.response, orthonormal(every[: len(lags)]))
        self.innovations = self.response - slopes @ every, alone

        if len(every) * _ROWS_PER_COLUMN > rows and not levels:
            # Each term then keeps its shape, and the older lags theirs, and only sizes are fitted.
            ends = np.cumsum([len(block) for block in blocks.values()])
            pairs = zip(blocks.items(), np.split(slopes, ends[:-1]), strict=True)
            blocks = {term: (own @ block)[None] for (term, block), own in pairs}
            if lags[1:]:
                blocks[lags[1]] = np.sum([blocks.pop(term) for term in lags[1:]], axis=0)
        self._clock, self._columns = whole, np.concatenate([clock[:1], *blocks.values()])
        self.owners = [set[int]()]
        self.owners += [{n.channel for n in t.nodes} for t, block in blocks.items() for _ in block]

    def columns(self, places: Array) -> tuple[Array, list[set[int]]]:
        """What a window's regression holds, and the series that each column is made of.

        The clock is fitted again, in as many of its main directions as the window has room for.
        """
        own = self._columns[:, places]
        if len(self._clock) < 2:
            return own, list(self.owners)
        clock = residual(self._clock[:, places], orthonormal(own[:1]))
        sizes, directions = np.linalg.eigh(clock @ clock.T)
        room = min(len(places) // _ROWS_PER_CLOCK_COLUMN, len(places) // 2 - len(own))
        kept = np.flatnonzero(sizes > _SLIGHT * len(places) / self._rows)[::-1][: max(room, 0)]
        owners = self.owners + [set[int]()] * len(kept)
        return np.concatenate([own, directions.T[kept] @ clock]), owners


def _errors(model: Model) -> Array:
    out = np.zeros(model.design.timeline.size)
    out[model.design.rows[model.deviations.kept]] = model.deviations.left
    return out
