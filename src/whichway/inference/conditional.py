"""The one question behind every link: do a source's nodes tell about a target, given other nodes
and the clock?

`Parents` chooses the other nodes and makes a `Question`. A `ConditionalTest` answers it with
`Evidence`: `regression_test` here, or any index through `permutation.IndexTest`.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from whichway.core.arrays import Array
from whichway.inference.design import FEWEST_ROWS, Design, Sample
from whichway.inference.dictionary import LINEAR_SHARES, SHARES, Dictionary, Proposal
from whichway.inference.leastsquares import null_log_ratios
from whichway.inference.nodes import LINE, Node, Term
from whichway.inference.pvalues import SMALLEST_P
from whichway.inference.regression import Model
from whichway.inference.selection import Stepwise
from whichway.inference.shape import shape_of

# The target's own past and the conditions are nuisances, so they enter on slight evidence.
_NUISANCE_BAR = 0.5
# A source enters at this p, or at a lower one that lets in half a false source in all.
_SOURCE_BAR, _FALSE_SOURCES = 0.05, 0.5
# The share of a source's error rate that goes to the shape of the target's distribution.
_SHAPE_SHARE = 0.1
# Only sources this certain are taken out of the residual whose shape is tested. One that entered
# by chance would print its own pattern on the residual of a target with few values.
_CERTAIN = 1e-7
# A gap in a parent is filled, unless that hides this much of its chi-square. Then the row goes.
_HIDDEN = 4.0
LONG_HISTORY = 3
"""A history of more lags than this can mimic a source's terms."""


class Evidence(NamedTuple):
    """One test's answer. `p` allows for every delay and term that it tried.

    `values` has the statistic at each of `delays`, and `null` a sample of it with no link.
    `in_mean` says whether the evidence lies in the target's mean. A regression gives its best
    `term`, and an index the `options` that it was called with.
    """

    p: float = np.nan
    delay: int = 0
    value: float = np.nan
    unit: str = ""
    n: int = 0
    delays: Array = np.empty(0, int)
    values: Array = np.empty(0)
    null: Array = np.empty(0)
    note: str = ""
    in_mean: bool = False
    term: Term | None = None
    options: Mapping[str, Any] = MappingProxyType({})


class Start(NamedTuple):
    """Terms to search from, the series whose terms were sought with a short history too, and the
    columns beyond which a search gives up."""

    mean: tuple[Term, ...] = ()
    shape: tuple[Term, ...] = ()
    restarted: frozenset[int] = frozenset()
    most_columns: float = math.inf


class Parents:
    """The nodes that predict a sample's target: in its mean, and in the shape of what that leaves.

    `delays` has the delays to try for every series, the target's own included. Those in `given`
    are conditions, and the others sources.
    """

    def __init__(
        self, sample: Sample, delays: Mapping[int, Sequence[int]], response: Array,
        given: Collection[int] = (), required: Collection[int] = (), start: Start | None = None,
    ) -> None:  # fmt: skip
        timeline, target, self._start = sample.timeline, sample.target, start or Start()
        self.target, self.delays, self.response = target, delays, response
        self.sources = [series for series in delays if series != target and series not in given]
        self.dictionary = Dictionary(timeline, target, delays)
        self._bars = np.full(len(timeline.owners), -np.inf)
        self._bars[self.sources] = math.log(
            min(_SOURCE_BAR, _FALSE_SOURCES / max(len(self.sources), 1))
        )
        self._bars[[target, *given, *required]] = math.log(_NUISANCE_BAR)
        self._fit_mean(sample)
        if (complete := self._complete(sample)) is not None:
            self._fit_mean(sample._replace(weights=complete))
        self.sample = self.mean.model.design.sample
        self._joined: tuple[Model, tuple[Term, ...], Model] = self.mean.model, (), self.mean.model
        self._questions: dict[int, Question] = {}

    def _fit_mean(self, sample: Sample) -> None:
        self.alone = self._begin(sample, self.response[None])
        """The model of the clock and the target's own lags."""
        self.mean = self._resumed(self.alone, self._start.mean)
        within = len(self.mean.model.basis) <= self._start.most_columns
        if within and self._mimicked(self.mean) - self._start.restarted:
            # A history mimics the true terms so well that no one of them gains much alone. So the
            # search also starts from the terms that a single lag leaves room for.
            short = self._begin(sample._replace(past=sample.past[:1]), self.response[None])
            terms = self._resumed(short, ()).model.terms
            del short
            other = self._resumed(self.alone, terms)
            self.mean = min(self.mean, other, key=lambda search: search.cost)

    def _mimicked(self, search: Stepwise) -> frozenset[int]:
        """The series whose terms the target's history could stand in for."""
        lags = len(search.model.design.sample.past)
        driving = [one for one in self.sources if lags > LONG_HISTORY and search.terms_of(one)]
        return frozenset(driving + [self.target] * (lags > 1 and search.bends()))

    def _resumed(self, empty: Stepwise, terms: tuple[Term, ...]) -> Stepwise:
        search = empty.at(empty.model.plus(*terms)) if terms else empty
        return search.selected(self._start.most_columns)

    def _begin(self, sample: Sample, responses: Array) -> Stepwise:
        design = Design(sample, responses, self.dictionary.blocks)
        return Stepwise(self.dictionary, Model.empty(design), self._bars)

    def _complete(self, sample: Sample) -> Array | None:
        """Weights without the rows that lack a strong parent, if there are such and enough stay."""
        model, used = self.mean.model, sample.weights > 0
        kept, least = used, max(used.sum() / 4, FEWEST_ROWS + len(sample.clock) + len(sample.past))
        strengths = model.contributions[:, 0] if model.terms else np.empty(0)
        for place in np.argsort(-strengths):
            nodes = model.terms[place].nodes
            left = np.logical_and.reduce([kept, *map(sample.timeline.seen, nodes)])
            if strengths[place] * (1 - left.sum() / kept.sum()) > _HIDDEN and left.sum() >= least:
                kept = left
        return None if kept is used else sample.weights * kept

    def joined(self, model: Model, terms: tuple[Term, ...]) -> Model:
        """A model with further terms. Most questions ask for the same one."""
        if terms and self._joined[:2] != (model, terms):
            self._joined = model, terms, model.plus(*terms)
        return self._joined[2] if terms else model

    def question(self, source: int) -> "Question":
        if source not in self._questions:
            self._questions[source] = Question(self, source)
        return self._questions[source]

    @cached_property
    def certain(self) -> list[int]:
        """The sources that move the target's mean beyond doubt."""
        chosen = [source for source in self.sources if self.mean.terms_of(source)]
        return [source for source in chosen if self.question(source).in_mean[0] < _CERTAIN]

    @cached_property
    def shape(self) -> Stepwise | None:
        """The model of the standardised residual's cosines and sines."""
        if not self.dictionary.curved:
            return None
        model = self.mean.model
        doubtful = set(self.sources) - set(self.certain)
        model = model.only([not doubtful & {n.channel for n in t.nodes} for t in model.terms])
        return self._resumed(self._begin(*shape_of(model)), self._start.shape)

    @property
    def columns(self) -> int:
        """The columns of the larger model's terms."""
        mean = len(self.mean.model.basis)
        if mean > self._start.most_columns or self.shape is None:
            return mean
        return max(mean, len(self.shape.model.basis))

    def as_start(self) -> Start:
        """What was found, for a search on more rows."""
        shape = self.shape.model.terms if self.shape else ()
        return Start(self.mean.model.terms, shape, self._mimicked(self.mean))


@dataclass(frozen=True, eq=False)
class Question:
    """Does `source` tell about the target of `parents`, beyond the best model without it?"""

    parents: Parents
    source: int

    @property
    def delays(self) -> Array:
        return np.array(self.parents.delays[self.source])

    @property
    def probe(self) -> int:
        """The channel that is tested. For a source that wanders, it is not the one modelled."""
        return int(self.parents.sample.timeline.probes[self.source])

    @cached_property
    def mean(self) -> Stepwise:
        """The best model of the target's mean without the source."""
        return self.parents.mean.without(self.source)

    @cached_property
    def conditions(self) -> Model:
        """That model, with the terms that tell of the target's shape without the source."""
        return self.parents.joined(self.mean.model, self.shape.model.terms if self.shape else ())

    @cached_property
    def shape(self) -> Stepwise | None:
        """The best model of the target's shape without the source."""
        shape = self.parents.shape
        return shape if shape is None else shape.without(self.source)

    @cached_property
    def in_mean(self) -> tuple[float, Term | None]:
        """The corrected p of the source's best term in the mean, and that term."""
        return self.best(self.mean, self.parents.mean.terms_of(self.source))

    def stand_ins(self, level: float) -> set[int]:
        """The other sources that take this one's place, if it was chosen with a p below `level`."""
        chosen = self.parents.mean
        if not any(chosen.log_p(term) < math.log(level) for term in chosen.terms_of(self.source)):
            return set()
        added = set(self.mean.model.terms) - set(chosen.model.terms)
        return {node.channel for term in added for node in term.nodes} & {*self.parents.sources}

    def best(
        self, null: Stepwise, chosen: list[Term], history: int = 1
    ) -> tuple[float, Term | None]:
        """The least corrected p among the source's terms, of which `chosen` were selected."""
        dictionary, responses = null.dictionary, len(null.model.squares)
        bars = np.where(np.isfinite(self.parents._bars), 0.0, -np.inf)
        bars[self.source], bars[self.probe] = -np.inf, 0.0
        proposals = null.offers.best(bars, self.probe)
        for term in (term for term in chosen if len(term.nodes) > 1 and responses == 1):
            term = dictionary.timeline.probed(term, self.source)
            proposals.append(Proposal(-np.inf, term, dictionary.log_share(term), 0))
        least, best = np.inf, None
        for score, term, log_share, response in proposals:
            # A term's p is at least about what the screen says, so most need no closer look.
            if least < SMALLEST_P or (best and score > math.log(min(least, 0.5))):
                continue
            p = math.exp(min(score, 5))
            if p < 0.5:
                p = null.model.p(_with_history(term, history), response) / math.exp(log_share)
            least, best = min((least, best), (p, term), key=lambda pair: pair[0])
        return least, best


ConditionalTest = Callable[[Question], Evidence]


def regression_test(question: Question, history: int = 1) -> Evidence:
    """Granger causality in the mean and in the distribution, on terms of `history` samples."""
    parents, source, null = question.parents, question.source, question.mean
    chosen = parents.mean.terms_of(source)
    p, term = question.in_mean if history == 1 else question.best(null, chosen, history)
    in_mean = True
    if parents.shape is not None:
        p /= 1 - _SHAPE_SHARE
        if source not in parents.certain:
            shaped, terms = question.shape or parents.shape, parents.shape.terms_of(source)
            other, its_term = question.best(shaped, terms, history)
            if other / _SHAPE_SHARE < min(p, 0.5):
                p, term, null, chosen, in_mean = (
                    other / _SHAPE_SHARE,
                    its_term,
                    shaped,
                    terms,
                    False,
                )
    delays, n = question.delays, len(null.model.design.rows)
    values = null.offers.log_ratios[null.dictionary.channels == question.probe]
    if term is None:
        return Evidence(n=n, note="the source has nothing to add")
    delay = min(node.delay for node in term.nodes if node.channel == question.probe)
    if p >= 1 and not chosen:
        delay = int(delays[values.argmax()])
        term = Term((Node(question.probe, delay),))
    value = values[delays == delay][0]
    if chosen or len(term.nodes) > 1 or history > 1:
        value = null.model.log_ratio(chosen or _with_history(term, history))
    quantiles = null_log_ratios(
        null.dictionary.timeline.count(term) + history - 1, round(null.model.free)
    )
    p = min(max(p, SMALLEST_P), 1.0)
    return Evidence(p, delay, value, "log ratio", n, delays, values, quantiles, "", in_mean, term)


def line_share(curved: bool) -> float:
    """The share of a source's error rate that goes to straight lines in the mean."""
    return SHARES[LINE] * (1 - _SHAPE_SHARE) if curved else LINEAR_SHARES[LINE]


def _with_history(term: Term, history: int) -> list[Term]:
    if len(term.nodes) > 1:
        return [term]
    (channel, delay), = term.nodes  # fmt: skip
    return [term, *(Term((Node(channel, delay + back),), LINE) for back in range(1, history))]
