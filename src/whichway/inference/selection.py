"""Choosing a target's parents: add the best term while it is significant, then prune."""

import math
from functools import cached_property

import numpy as np

from whichway.core.arrays import Array
from whichway.core.kernels.lagged import log_tail
from whichway.inference.dictionary import Dictionary, Offers, bar
from whichway.inference.nodes import Node, Term
from whichway.inference.regression import Model

# Beyond these, a model only chases its own misfit.
MOST_TERMS, _ROWS_PER_COLUMN = 40, 4
# How many terms may take the place of a source that is left out.
_STAND_INS = 3
# A model counts as nonlinear if a term that is no line has this corrected p.
_CLEARLY = 1e-3


class Stepwise:
    """A model, with the terms that could join it. A term must beat `log_bars[channel]`."""

    def __init__(
        self, dictionary: Dictionary, model: Model, log_bars: Array, pool: list[Node] | None = None
    ) -> None:
        self.dictionary, self.model, self.log_bars = dictionary, model, log_bars
        self.pool = dictionary.pool(model) if pool is None and dictionary.curved else pool or []

    @cached_property
    def offers(self) -> Offers:
        return Offers(self.dictionary, self.model, self.pool)

    def at(self, model: Model, log_bars: Array | None = None) -> "Stepwise":
        bars = self.log_bars if log_bars is None else log_bars
        return Stepwise(self.dictionary, model, bars, self.pool)

    def terms_of(self, series: int) -> list[Term]:
        """The model's terms that involve a series."""
        return [t for t in self.model.terms if any(node.channel == series for node in t.nodes)]

    def log_p(self, term: Term) -> float:
        """Roughly the log of the corrected p of one of the model's terms, given all the others."""
        chi = self.model.contributions[self.model.terms.index(term)]
        log_p = log_tail(chi.max(), self.dictionary.timeline.count(term))
        return log_p - self.dictionary.log_share(term) + math.log(len(chi))

    def bends(self, series: int | None = None) -> bool:
        """Whether some term, of `series` if that is given, is clearly more than a line."""
        terms = self.model.terms if series is None else self.terms_of(series)
        return any(not term.linear and self.log_p(term) < math.log(_CLEARLY) for term in terms)

    @property
    def cost(self) -> float:
        """Schwarz's criterion for the first response."""
        model = self.model
        rows = len(model.design.rows)
        return rows * math.log(model.squares[0]) + math.log(rows) * len(model.basis)

    def selected(self, most_columns: float = math.inf) -> "Stepwise":
        """Grow and prune until neither changes the model, or it has over `most_columns`."""
        search, seen = self._pruned(), set[frozenset[Term]]()
        while (terms := frozenset(search.model.terms)) not in seen and len(seen) < MOST_TERMS:
            seen.add(terms)
            grown = search._grown(MOST_TERMS, most_columns)
            if (search := grown._pruned()) is grown:
                break
        return search

    def without(self, series: int) -> "Stepwise":
        """The best model that leaves a series out. Others get the chance to stand in for it."""
        if not (own := self.terms_of(series)):
            return self
        bars = self.log_bars.copy()
        bars[series] = -np.inf
        model = self.model.only([term not in own for term in self.model.terms])
        return self.at(model, bars)._grown(_STAND_INS)

    def _grown(self, most: int, most_columns: float = math.inf) -> "Stepwise":
        search = self
        for _ in range(min(most, MOST_TERMS - len(self.model.terms))):
            if len(search.model.basis) > most_columns or (term := search._next()) is None:
                break
            # A wider block of a node takes the place of a narrower one.
            model = search.model.plus(term)
            kept = [old.nodes != term.nodes or old.width >= term.width for old in model.terms]
            search = search.at(model.only(kept))
        return search

    def _next(self) -> Term | None:
        model = self.model
        room = model.design.free / _ROWS_PER_COLUMN - len(model.basis)
        for score, term, log_share, response in self.offers.best(self.log_bars):
            limit = bar(term, self.log_bars)
            if score > limit:
                break
            fits = term.width <= max(room, not model.terms) and term not in model.terms
            if fits and model.p([self._as_tested(term)], response) < math.exp(limit + log_share):
                return term
        return None

    def _as_tested(self, term: Term) -> Term:
        """A source that wanders enters by its probe. Its curves would otherwise fit any trend."""
        for series in {node.channel for node in term.nodes} - {self.dictionary.target}:
            if not self.terms_of(series):
                term = self.dictionary.timeline.probed(term, series)
        return term

    def _pruned(self) -> "Stepwise":
        search = self
        while terms := search.model.terms:
            excess = [search.log_p(term) - bar(term, self.log_bars) for term in terms]
            if max(excess) <= 0:
                break
            search = search.at(search.model.only(np.arange(len(terms)) != np.argmax(excess)))
        return search
